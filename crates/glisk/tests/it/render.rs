use image::AnimationDecoder;

use crate::support::Folder;

const GRADIENT: &str =
    "#version 330\nin vec2 uv;\nout vec4 c;\nuniform vec2 extra;\nvoid main() { c = vec4(uv, extra); }";
const TEXTURED: &str =
    "#version 330\nin vec2 uv;\nout vec4 c;\nuniform sampler2D t;\nvoid main() { c = texture(t, uv); }";
const CLOCK: &str = "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, iFrame, iResolution.x, 0) / 255.0; }";

#[test]
fn the_top_row_is_v_1_and_alpha_is_kept() {
    let folder = Folder::with(&[("a.frag", GRADIENT)]);
    folder.succeed("render a.frag --size 2x2 --set extra=1,0.2");
    let picture = folder.picture("a.png");
    assert_eq!([picture[(0, 0)].0, picture[(1, 1)].0], [[64, 191, 255, 51], [191, 64, 255, 51]]);
}

#[test]
fn exr_keeps_floats_and_jpeg_is_close() {
    let folder = Folder::with(&[("a.frag", GRADIENT)]);
    folder.succeed("render a.frag --size 2x2 --set extra=-3.5,100 -o a.exr");
    assert_eq!(image::open(folder.path("a.exr")).unwrap().into_rgba32f()[(0, 0)].0, [0.25, 0.75, -3.5, 100.0]);
    folder.succeed("render a.frag --size 64x64 -o a.JPG");
    let [red, green, ..] = image::load_from_memory(&folder.read("a.JPG")).unwrap().into_rgba8()[(16, 16)].0;
    assert!(red.abs_diff(66) < 6 && green.abs_diff(189) < 6);
}

#[test]
fn shadertoy_and_book_of_shaders_files_get_their_uniforms() {
    let book = "uniform vec2 u_resolution; uniform float u_time;\nvoid main() { gl_FragColor = vec4(u_resolution, u_time, 255) / 255; }";
    let folder = Folder::with(&[("toy.glsl", CLOCK), ("book.frag", book)]);
    folder.succeed("render toy.glsl --size 9x4 --time 7 --frames 4 --fps 0.5");
    assert_eq!(folder.picture("toy.png")[(0, 0)].0, [13, 3, 9, 255]);
    folder.succeed("render book.frag --size 9x4 --time 7");
    assert_eq!(folder.picture("book.png")[(0, 0)].0, [9, 4, 7, 255]);
    folder.succeed("render book.frag --size 9x4 --time 7 --set u_time=20");
    assert_eq!(folder.picture("book.png")[(0, 0)].0, [9, 4, 20, 255]);
}

#[test]
fn a_texture_comes_back_as_it_went_in() {
    let folder = Folder::with(&[("a.frag", TEXTURED)]);
    let original = image::RgbaImage::from_fn(5, 3, |x, y| [50 * x as u8, 100 * y as u8, 7, 200].into());
    original.save(folder.path("in.png")).unwrap();
    folder.succeed("render a.frag --size 5x3 --texture t=in.png");
    assert_eq!(folder.picture("a.png"), original);
    folder.succeed("render a.frag --size 10x6 --texture t=in.png:nearest:clamp");
    assert_eq!(folder.picture("a.png")[(3, 3)], original[(1, 1)]);
}

#[test]
fn frames_go_to_numbered_files_and_animations() {
    let folder = Folder::with(&[("a.glsl", CLOCK)]);
    folder.succeed("render a.glsl --size 4x4 --frames 9..11 -o f-%03d.png");
    assert_eq!(["f-009.png", "f-010.png"].map(|name| folder.picture(name)[(0, 0)][1]), [9, 10]);
    assert!(!folder.path("f-008.png").exists());

    let greens = |frames: image::Frames| frames.map(|frame| frame.unwrap().buffer()[(0, 0)][1]).collect::<Vec<_>>();
    let open = |name| std::io::Cursor::new(folder.read(name));
    folder.succeed("render a.glsl --size 4x4 --frames 2..5 -o a.gif");
    assert_eq!(greens(image::codecs::gif::GifDecoder::new(open("a.gif")).unwrap().into_frames()), [2, 3, 4]);
    folder.succeed("render a.glsl --size 4x4 --frames 3 -o a.apng");
    assert_eq!(
        greens(image::codecs::png::PngDecoder::new(open("a.apng")).unwrap().apng().unwrap().into_frames()),
        [0, 1, 2]
    );
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::with(&[("a.frag", GRADIENT), ("t.frag", TEXTURED), ("bad.frag", "void main() { x; }")]);
    folder.fail("render a.frag --set exrta=1,2", 2, "there is no uniform `exrta`; the shader has `extra`");
    folder.fail("render a.frag --set extra=1", 2, "`extra` is a `vec2`, which takes 2 values, not 1");
    folder.fail("render t.frag", 2, "the sampler `t` is used but has no texture; the shader has `t`");
    folder.fail("render t.frag --texture s=noise", 2, "there is no sampler `s`; the shader has `t`");
    folder.fail("render t.frag --texture t=a.frag", 2, "a.frag: ");
    folder.fail("render a.frag -o a.tiff", 2, "the suffix must be");
    folder.fail("render a.frag -o nowhere/a.png", 2, "its folder does not exist");
    folder.fail("render a.frag --size 0x5", 2, "1280x720");
    folder.fail("render bad.frag", 1, "bad.frag:1:15");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn an_endless_loop_is_shown_and_leaves_the_old_picture() {
    let endless = "void mainImage(out vec4 c, vec2 p) {\n  while (p.x > 0.0) p.y += 1.0;\n  c = p.yyyy;\n}";
    let folder = Folder::with(&[("a.glsl", endless), ("a.gif", "old")]);
    folder.fail("render a.glsl --size 8x8 --timeout 0.05 -o a.gif", 1, "a.glsl:2:3");
    assert_eq!(folder.read("a.gif"), b"old");
}

#[test]
fn help_begins_with_the_summary() {
    assert!(Folder::with(&[]).succeed("render --help").starts_with("Draws a shader"));
}

#[test]
fn bench_prints_its_times() {
    let folder = Folder::with(&[("a.frag", GRADIENT)]);
    let times: serde_json::Value =
        serde_json::from_str(&folder.succeed("bench a.frag --size 8x8 --frames 3 --format json")).unwrap();
    let [compile, least, median] =
        ["compile_ms", "frame_ms_min", "frame_ms_median"].map(|key| times[key].as_f64().unwrap());
    assert!(compile > 0.0 && least <= median);
}

#[test]
fn the_default_name_never_replaces_a_texture() {
    let folder = Folder::with(&[("a.frag", GRADIENT), ("wood.frag", TEXTURED)]);
    folder.succeed("render a.frag --size 2x2 --set extra=vec2(1,0.2) -o wood.png");
    folder.fail("render wood.frag --texture t=./wood.png", 2, "would replace this texture");
    assert_eq!(folder.picture("wood.png")[(0, 0)].0, [64, 191, 255, 51]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_an_interrupted_animation_leaves_nothing() {
    use std::process::Command;

    let folder = Folder::with(&[("a.frag", CLOCK)]);
    let glisk = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glisk"));
        command.current_dir(folder.path(".")).args(arguments.split(' '));
        command
    };
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_eq!(glisk("check a.frag --format sarif").stdout(full).output().unwrap().status.code(), Some(2));

    let mut child = glisk("render a.frag --size 64x64 --frames 1000000 -o a.gif").spawn().unwrap();
    let (open, real) = (format!("/proc/{}/fd", child.id()), folder.path(".").canonicalize().unwrap());
    let is_draft = |path: std::path::PathBuf| path.starts_with(&real) && !path.ends_with("a.frag");
    while !std::fs::read_dir(&open).unwrap().flatten().any(|it| it.path().read_link().is_ok_and(is_draft)) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(std::fs::read_dir(real).unwrap().count(), 1);
}

#[test]
fn findings_come_with_the_uniforms_that_were_left_at_zero() {
    let shader = "#version 330\nuniform float size, gain, time, unused; out vec4 c;\nvoid main() { c = vec4(gain / size + time); }";
    Folder::with(&[("a.frag", shader)]).fail("render a.frag --size 1x1 --sanitize --set gain=1", 1, "values: `size`\n");
}

#[test]
fn a_misspelled_member_lists_its_uniform() {
    let shader =
        "struct Light { float gain, range; }; uniform Light lights[4]; void main() { gl_FragColor = vec4(1); }";
    let message = "the shader has `lights[0..3].gain`, `lights[0..3].range`";
    Folder::with(&[("a.frag", shader)]).fail("render a.frag --set lights[1].gian=1", 2, message);
}
