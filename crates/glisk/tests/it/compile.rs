//! `glisk compile`, and standing in for other compilers.

use crate::support::Folder;

const MAGIC: [u8; 4] = [3, 2, 0x23, 7];

fn project() -> Folder {
    Folder::with(&[
        (
            "src/a.frag",
            "#version 450\n#include \"my tint.glsl\"\nlayout(location = 0) out vec4 c;\nvoid main() { c = TINT; }",
        ),
        ("src/my tint.glsl", "#ifndef TINT\n#define TINT vec4(1)\n#endif\n"),
        ("src/deep/b.vert", "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex); }"),
        ("bad.frag", "#version 450\n\nvoid main() { nothing = 1; }"),
    ])
}

#[test]
fn a_folder_is_compiled_with_a_depfile() {
    let folder = project();
    folder.succeed("compile src -o out --depfile rules.d --target-env vulkan1.3");
    assert_eq!(folder.read("out/deep/b.vert.spv")[..8], [3, 2, 0x23, 7, 0, 6, 1, 0]);
    assert!(folder.read("rules.d").starts_with(b"out/a.frag.spv: src/a.frag src/my\\ tint.glsl\n"));
    folder.succeed("compile src/a.frag --target-env vulkan1.3");
    assert_eq!(folder.read("src/a.frag.spv"), folder.read("out/a.frag.spv"));
    folder.fail("compile bad.frag", 1, "`nothing`");
    folder.fail("compile src/a.frag -o src/deep/../a.frag", 2, "would replace");
    folder.fail("glslc src/a.frag -o src/a.frag", 1, "would replace");
    folder.fail("reflect src/a.frag -o src/a.frag", 2, "would replace");
    folder.write("loose.frag", "#version 330\nuniform float t; void main() {}");
    folder.fail("compile loose.frag", 1, "`--target-env opengl --auto-locations`");
    folder.succeed("compile loose.frag --target-env opengl --auto-locations");
    folder.fail("compile src -o -", 2, "only one shader");
    assert!(!folder.path("bad.frag.spv").exists());
}

#[test]
fn as_glslang() {
    let folder = project();
    assert_eq!(folder.succeed("glslangValidator -V src/a.frag -DTINT=vec4(2)"), "src/a.frag\n");
    assert_eq!(folder.read("frag.spv")[..4], MAGIC);
    let failed = folder.run("glslangValidator -V bad.frag");
    assert!(failed.status == 2 && failed.stdout.contains("ERROR: bad.frag:3: "), "{}", failed.stdout);
    folder.fail("glslangValidator -V --hlsl-offsets src/a.frag", 1, "`--hlsl-offsets`");
}

#[test]
fn as_glslc() {
    let folder = project();
    folder.succeed("glslc -c -O -MD src/a.frag src/deep/b.vert --target-env=vulkan1.1");
    assert_eq!(folder.read("b.vert.spv")[..4], MAGIC);
    assert!(folder.read("a.frag.spv.d").starts_with(b"a.frag.spv: src/a.frag"));
    assert!(folder.succeed("glslc src/a.frag -mfmt=c -o -").starts_with("{0x07230203,"));
    folder.fail("glslc bad.frag", 1, "bad.frag:3: error: ");
    assert!(folder.succeed("glslc --help").contains("-fshader-stage"));
    folder.fail("glslc -x hlsl src/a.frag", 1, "`-x hlsl`");
}
