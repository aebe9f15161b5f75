//! Files that are cut short, huge, unusual or unwritable.

use serde_json::{Value, json};

use crate::support::Folder;

const TEXTURED: &str = "#version 330\nuniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0.5)); }";
const KEEP: &str = "#version 430\nlayout(local_size_x = 1) in; buffer B { vec3 v[]; }; void main() { v[0] += 0.0; }";
const VERTEX: &str = "#version 330\nin vec3 position, normal; out vec3 n;
void main() { n = normal; gl_Position = vec4(position.xy, 0, 1); }";
const NORMALS: &str = "#version 330\nin vec3 n; out vec4 c; void main() { c = vec4(abs(n), 1); }";

#[test]
fn a_picture_that_is_cut_short_or_huge_is_refused() {
    let folder = Folder::with(&[("a.frag", TEXTURED), ("text.png", "hello")]);
    for name in ["t.png", "t.jpg", "t.gif", "t.exr"] {
        folder.succeed(&format!("render a.frag --texture t=noise --size 64x64 -o {name}"));
        folder.succeed(&format!("render a.frag --texture t={name} --size 1x1"));
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() - 30]);
        folder.fail(&format!("render a.frag --texture t={name}"), 2, name);
    }
    image::GrayImage::new(16385, 1).save(folder.path("wide.png")).unwrap();
    folder.fail("render a.frag --texture t=wide.png", 2, "it is 16385x1; a picture has at most 16384");
    folder.fail("render a.frag --texture t=text.png", 2, "it is not a PNG, JPEG, GIF, BMP, TGA, HDR or EXR picture");
}

#[test]
fn each_format_is_read_and_may_be_srgb() {
    let folder = Folder::with(&[("a.frag", TEXTURED)]);
    let picture = image::DynamicImage::from(image::RgbImage::from_pixel(2, 2, image::Rgb([255, 188, 0])));
    ["t.bmp", "t.tga"].iter().for_each(|name| picture.save(folder.path(name)).unwrap());
    image::Rgb32FImage::from_pixel(2, 2, image::Rgb([4.0, 0.25, 0.0])).save(folder.path("t.hdr")).unwrap();
    for (source, green) in [("t.bmp", 188), ("t.tga", 188), ("t.hdr", 64), ("t.bmp:srgb:nearest", 128)] {
        folder.succeed(&format!("render a.frag --texture t={source} --size 1x1"));
        assert_eq!(folder.picture("a.png")[(0, 0)].0, [255, green, 0, 255], "{source}");
    }
}

#[test]
fn an_integer_sampler_reads_the_stored_numbers() {
    let shader = "#version 330\nuniform usampler2D u; uniform isampler2D i; out vec4 c;
void main() { c = vec4(texture(u, vec2(0)).rg, texture(i, vec2(0)).b - 900, 255) / 255.0; }";
    let folder = Folder::with(&[("a.frag", shader)]);
    image::RgbImage::from_pixel(2, 2, image::Rgb([7, 200, 0])).save(folder.path("u.png")).unwrap();
    image::ImageBuffer::from_pixel(2, 2, image::Rgb([0u16, 0, 1000])).save(folder.path("i.png")).unwrap();
    folder.succeed("render a.frag --texture u=u.png --texture i=i.png --size 1x1");
    assert_eq!(folder.picture("a.png")[(0, 0)].0, [7, 200, 100, 255]);
    folder.fail("render a.frag --texture u=u.png:nearst", 2, "can end in :nearest");
}

#[test]
fn a_pattern_fits_every_sampler() {
    let shapes = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray";
    for (shape, prefix) in shapes.split(' ').flat_map(|shape| [(shape, ""), (shape, "u")]) {
        let level = if ["2DRect", "Buffer", "2DMS", "2DMSArray"].contains(&shape) { "" } else { ", 0" };
        let shader = format!(
            "#version 450\nuniform {prefix}sampler{shape} t; out vec4 c; void main() {{ c = vec4(textureSize(t{level}).x > 1); }}"
        );
        let folder = Folder::with(&[("a.frag", &shader)]);
        folder.succeed("render a.frag --missing-textures noise --size 1x1");
        assert_eq!(folder.picture("a.png")[(0, 0)].0, [255; 4], "{prefix}sampler{shape}");
    }
}

#[test]
fn a_cube_map_is_read_from_a_folder() {
    let shader =
        "#version 330\nuniform samplerCube t; uniform vec3 ray; out vec4 c; void main() { c = texture(t, ray); }";
    let folder = Folder::with(&[("a.frag", shader), ("sky/README", "")]);
    for (name, red) in ["right", "sky_nx", "Top", "neg-y", "front", "back"].into_iter().zip(1..) {
        let face = image::RgbImage::from_fn(2, 2, |_, y| image::Rgb([red, y as u8, 0]));
        face.save(folder.path(&format!("sky/{name}.png"))).unwrap();
    }
    for (ray, texel) in [("1,0.5,0", [1, 0]), ("-1,-0.5,0", [2, 1]), ("0,-1,0.5", [4, 0]), ("0,0.5,-1", [6, 0])] {
        folder.succeed(&format!("render a.frag --texture t=sky:nearest --size 1x1 --set ray={ray}"));
        assert_eq!(folder.picture("a.png")[(0, 0)].0[..2], texel, "{ray}");
    }
    std::fs::remove_file(folder.path("sky/back.png")).unwrap();
    folder.fail("render a.frag --texture t=sky", 2, "one file whose name ends in `back`, `nz` or `negz`, not 0");
}

#[test]
fn sixteen_bit_pictures_keep_their_bits() {
    let folder = Folder::with(&[("a.frag", &TEXTURED.replace("0.5))", "0.5)) * 257.0"))]);
    image::ImageBuffer::from_pixel(2, 2, image::Rgb([1u16, 20, 200])).save(folder.path("t.png")).unwrap();
    folder.succeed("render a.frag --texture t=t.png --size 1x1");
    assert_eq!(folder.picture("a.png")[(0, 0)].0, [1, 20, 200, 255]);
}

fn npy(ty: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{ty}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn arrays_are_read_in_any_order_and_type() {
    let folder = Folder::with(&[("a.comp", KEEP)]);
    let numbers = [1i8, -2, 3, 4, 5, 6];
    let halves = numbers.map(|number| half::f16::from(number).to_le_bytes());
    for array in [
        npy(">i4", "False", "2, 3", numbers.map(|number| i32::from(number).to_be_bytes()).as_flattened()),
        npy("<f2", "False", "6,", halves.as_flattened()),
        npy("|i1", "True", "2, 3", &[1, 4, 254, 5, 3, 6]),
    ] {
        folder.write("in.npy", array);
        let printed = folder.succeed("run a.comp --buffer v=in.npy --save v=-");
        assert_eq!(printed, "{\"v\": [[1.0,-2.0,3.0], [4.0,5.0,6.0]]}\n");
    }
    for array in [
        npy("<f4", "False", "2, 3", &[0; 23]),
        npy("<f4", "False", "3, 1000000000000", &[]),
        b"\x93NUMPY\x01\x00\x40".into(),
    ] {
        folder.write("in.npy", array);
        folder.fail("run a.comp --buffer v=in.npy", 2, "in.npy: the file is shorter than its header says");
    }
}

#[test]
fn a_long_array_comes_back_unchanged() {
    let folder = Folder::with(&[("a.comp", KEEP)]);
    let numbers = Vec::from_iter((0..30_000).map(|index| index as f32));
    folder.write("in.npy", npy("<f4", "False", "30000,", bytemuck::cast_slice(&numbers)));
    folder.succeed("run a.comp --buffer v=in.npy --save v=out.npy");
    let saved = folder.read("out.npy");
    let array = npyz::NpyFile::new(&saved[..]).unwrap();
    assert_eq!((array.shape(), saved.len() % 64), (&[10_000, 3][..], 120_000 % 64));
    assert_eq!(array.into_vec::<f32>().unwrap(), numbers);
}

/// Two triangles that share an edge: the lower left one faces +z, and the other is folded back.
fn folded_square() -> (Folder, Value) {
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", NORMALS)]);
    let corners = [-1f32, -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., -9.].map(f32::to_le_bytes);
    folder.write("a b.bin", [corners.as_flattened(), &[0, 1, 2, 2, 1, 3]].concat());
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, -9], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 54 }],
        "buffers": [{ "uri": "a%20b.bin", "byteLength": 54 }],
    });
    (folder, gltf)
}

#[test]
fn a_gltf_mesh_with_no_normals_is_flat() {
    let (folder, gltf) = folded_square();
    folder.write("a.gltf", format!("\u{feff}{gltf}"));
    folder.succeed("render a.vert a.frag --mesh a.gltf --size 8x8");
    assert_eq!(folder.picture("a.png")[(2, 5)].0, [0, 0, 255, 255]);
}

#[test]
fn a_broken_gltf_file_is_refused() {
    let (folder, gltf) = folded_square();
    for (place, value, message) in [
        ("/accessors/1/count", json!(9), "accessor 1 does not fit"),
        ("/accessors/0/count", json!(1u64 << 40), "accessor 0 must have from 1 to"),
        ("/bufferViews/0/byteLength", json!(99), "accessor 0 does not fit"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "there is no accessor 7"),
        ("/buffers/0/uri", json!("%ff.bin"), "`%ff.bin` is not a file"),
    ] {
        let mut broken = gltf.clone();
        *broken.pointer_mut(place).unwrap() = value;
        folder.write("a.gltf", broken.to_string());
        folder.fail("render a.vert a.frag --mesh a.gltf", 2, message);
    }
    for length in [0, 200] {
        folder.write("a.glb", [b"glTF", &[2, 0, 0, 0], &[length, 0, 0, 0]].map(|word| *word).as_flattened());
        folder.fail("render a.vert a.frag --mesh a.glb", 2, "it has 12 bytes, but its header says");
    }
}

#[test]
fn sources_and_read_only_files_are_left_alone() {
    let fixable = "#version 330\nvoid main() {};\n";
    let folder = Folder::with(&[("a.comp", KEEP), ("a.frag", fixable)]);
    folder.fail("run a.comp --buffer v=zeros:1 --save v=./a.comp", 2, "would replace this shader");
    folder.fail("run a.comp --buffer v=zeros:1 --save v=first.bin --save v=no/v.bin", 2, "its folder does not exist");
    let mut permissions = folder.path("a.frag").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("a.frag"), permissions).unwrap();
    folder.fail("check a.frag --fix", 2, "a.frag: it is read-only");
    assert_eq!([folder.read("a.comp"), folder.read("a.frag")], [KEEP.as_bytes(), fixable.as_bytes()]);
    assert_eq!(std::fs::read_dir(folder.path(".")).unwrap().count(), 2);
}

#[test]
fn a_run_writes_one_sarif_log() {
    let shader = "#version 330\nout vec4 c; void main() { c = vec4(sqrt(-gl_FragCoord.x)); };";
    let folder = Folder::with(&[("a b.frag", "#error {0}"), ("a.frag", shader)]);
    let log = |arguments: &[&str]| {
        let arguments = arguments.iter().copied().chain(["--format", "sarif"]);
        serde_json::from_str::<Value>(&crate::support::glisk(&folder.path("."), arguments, "").stdout).unwrap()
    };
    let rendered = log(&["render", "a.frag", "--sanitize", "--size", "2x2"]);
    assert_eq!(rendered["runs"][0]["results"].as_array().unwrap().len(), 2);

    let checked = log(&["check", folder.path("a b.frag").to_str().unwrap(), "missing.frag"]);
    let (run, result) = (&checked["runs"][0], &checked["runs"][0]["results"][0]);
    let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(uri.starts_with("file:///") && uri.ends_with("/a%20b.frag"), "{uri}");
    assert!(result["message"]["text"].as_str().unwrap().contains("{{0}}"));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}
