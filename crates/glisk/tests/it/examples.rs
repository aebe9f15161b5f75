//! Runs the commands of `docs/examples.md`, and compares what they give with what that page shows.

use std::path::Path;

use image::RgbaImage;

use crate::support::{Folder, glisk};

#[expect(dead_code, reason = "its `main` only saves the picture")]
#[path = "../../examples/shared_camera.rs"]
mod shared_camera;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A change to how a built-in rounds may move a few pixels without making the page wrong.
#[track_caller]
fn assert_shown(name: &str, picture: &RgbaImage) {
    let shown = image::open(Path::new(ROOT).join("docs/images").join(name)).unwrap().into_rgba8();
    assert_eq!(shown.dimensions(), picture.dimensions());
    let different = shown.iter().zip(picture.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
    assert!(different < shown.len() / 1000, "{name}: {different} values differ");
}

#[test]
fn the_commands_give_what_the_page_shows() {
    let (page, scratch) =
        (std::fs::read_to_string(Path::new(ROOT).join("docs/examples.md")).unwrap(), Folder::with(&[]));
    let commands: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("glisk ")).collect();
    assert!(commands.len() >= 7);
    for command in commands {
        let (command, picture) =
            command.split_once(" -o ").map_or((command, None), |(start, name)| (start, Some(name)));
        let path = scratch.path("out.png");
        let output = picture.into_iter().flat_map(|_| ["-o", path.to_str().unwrap()]);
        let outcome = glisk(ROOT.as_ref(), command.split(' ').chain(output), "");
        assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{command}");
        match picture {
            Some(name) => assert_shown(name, &scratch.picture("out.png")),
            None => assert!(page.lines().any(|line| line == outcome.stdout.trim_end() && !line.is_empty())),
        }
    }
}

#[test]
fn two_programs_share_a_camera() {
    let picture = RgbaImage::from_raw(640, 360, shared_camera::draw(640, 360).unwrap().read_rgba8()).unwrap();
    assert_shown("shared-camera.png", &image::imageops::flip_vertical(&picture));
}

/// Each `$ glisk` line of these pages is run beside copies of the examples, and must print what follows it.
#[test]
fn the_debugging_pages_show_real_output() {
    let scratch = Folder::with(&[]);
    for name in ["dome.frag", "ripples.frag"] {
        scratch.write(name, std::fs::read(Path::new(ROOT).join("examples/debugging").join(name)).unwrap());
    }
    for page in ["sanitizer", "debugging", "precision"] {
        let page = std::fs::read_to_string(format!("{ROOT}/docs/{page}.md")).unwrap().replace('\r', "");
        assert!(page.contains("$ glisk "));
        for session in page.split("$ glisk ").skip(1) {
            let (command, shown) = session.split("```").next().unwrap().split_once('\n').unwrap();
            let outcome = scratch.run(command);
            assert_eq!((outcome.stdout + &outcome.stderr).trim_end(), shown.trim_end(), "{command}");
        }
    }
    for name in ["dome-marks.png", "dome-watch.png", "ripples-mobile.png", "ripples-difference.png"] {
        assert_shown(name, &scratch.picture(name));
    }
}

#[test]
fn the_example_tests_pass() {
    let outcome = glisk(ROOT.as_ref(), ["test", "examples/tests", "--sanitize"].into_iter(), "");
    assert!(outcome.stdout.starts_with("3 passed, 0 failed"), "{}", outcome.stdout);
}
