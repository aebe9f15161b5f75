use crate::support::Folder;

const PARTICLES: &str = "#version 430
layout(local_size_x = 2) in;
struct Particle { vec3 place; int age; float mass; };
layout(std430) buffer State { uint steps; Particle particles[]; } state;
layout(std430) buffer Places { vec3 places[]; };
layout(std140) uniform Settings { float scales[2]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    atomicAdd(state.steps, 1u);
    state.particles[i].age -= 1;
    places[i] += state.particles[i].place * scales[i];
}";
const STATE: &str = r#"{"particles": [{"place": [1, 2, 3], "mass": 0.1}, [4, 5, 6, 30, 2]]}"#;
const RUN: &str = "run a.comp --set scales=1,10 --buffer state=state.json";

#[test]
fn numbers_follow_the_layout_through_every_format() {
    let folder = Folder::with(&[("a.comp", PARTICLES), ("state.json", STATE)]);
    let state = folder
        .succeed(&format!("{RUN} --buffer places=zeros:2 --save State=- --save places=p.npy --save places=p.bin"));
    let particles =
        r#"[{"place": [1.0,2.0,3.0], "age": -1, "mass": 0.1}, {"place": [4.0,5.0,6.0], "age": 29, "mass": 2.0}]"#;
    assert_eq!(state, format!("{{\"steps\": 2, \"particles\": {particles}}}\n"));

    assert_eq!(folder.read("p.bin"), [1f32, 2., 3., 0., 40., 50., 60., 0.].map(f32::to_le_bytes).as_flattened());
    let npy = folder.read("p.npy");
    let array = npyz::NpyFile::new(&npy[..]).unwrap();
    assert_eq!(array.shape(), [2, 3]);
    assert_eq!(array.into_vec::<f32>().unwrap(), [1., 2., 3., 40., 50., 60.]);
    for file in ["p.npy", "p.bin"] {
        let doubled = folder.succeed(&format!("{RUN} --buffer Places={file} --save Places=-"));
        assert_eq!(doubled, "{\"places\": [[2.0,4.0,6.0], [80.0,100.0,120.0]]}\n");
    }
}

#[test]
fn images_are_made_and_saved() {
    let shader = "#version 430\nlayout(local_size_x = 2, local_size_y = 2) in;\nlayout(rgba8) writeonly uniform image2D o;\n\
        void main() { imageStore(o, ivec2(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID.xy, 0, 1)); }";
    let folder = Folder::with(&[("a.comp", shader)]);
    folder.succeed("run a.comp --image o=2x2 --save o=o.png");
    assert_eq!(folder.picture("o.png")[(0, 0)].0, [0, 255, 0, 255]);
    folder.write("a.comp", shader.replace("image2D", "image3D").replace("ivec2", "ivec3"));
    folder.succeed("run a.comp --image o=2x2x2 --groups 1,1,2 --save o=o.png");
    assert_eq!(folder.picture("o.png")[(1, 1)].0, [255, 0, 0, 255]);
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::with(&[
        ("a.comp", PARTICLES),
        ("state.json", STATE),
        ("four.json", "[1, 2, 3, 4]"),
        ("half.json", "[0.5]"),
        ("nan.json", "[NaN]"),
    ]);
    folder.fail(RUN, 2, "the block `Places` is used but has no buffer");
    folder.fail(&format!("{RUN} --buffer Plaices=zeros:2"), 2, "the shader has `Places`, `Settings`, `State`");
    folder.fail(&format!("{RUN} --save places=-"), 2, "add --buffer Places=zeros:N");
    folder.fail(&format!("{RUN} --buffer places=four.json"), 2, "3 for each element of its array, not 4");
    folder.fail("run a.comp --buffer state=half.json", 2, "0.5 cannot be stored in the integer at byte 0");
    folder.fail("run a.comp --buffer state=nan.json", 2, "NaN and Infinity need quotes");
    folder.fail("run a.comp --buffer places=state.json", 2, "there is no member `particles`");
    folder.fail("run a.comp --buffer places=zeros:999999999999", 2, "at most 2 GiB");
}

#[test]
fn a_buffer_comes_from_standard_input_but_not_from_a_table() {
    let folder = Folder::with(&[("a.comp", PARTICLES), ("state.json", STATE), ("p.csv", "1,2,3,4,5,6,7,8\n")]);
    let outcome = folder.run_with_input(&format!("{RUN} --buffer places=- --save places=-"), "[1, 1, 1, 2, 2, 2]");
    assert_eq!(outcome.stdout, "{\"places\": [[2.0,3.0,4.0], [42.0,52.0,62.0]]}\n");
    folder.fail(&format!("{RUN} --buffer places=p.csv"), 2, "not .csv");
    folder.fail(&format!("{RUN} --buffer places=zeros:2 --save places=p.csv"), 2, "not .csv");
}

#[test]
fn a_dispatch_may_be_longer_along_x() {
    let shader = "#version 430\nlayout(local_size_x = 1) in; buffer B { uint last; };
void main() { atomicMax(last, gl_WorkGroupID.x); }";
    let folder = Folder::with(&[("a.comp", shader)]);
    assert_eq!(folder.succeed("run a.comp --groups 70000 --save last=-"), "{\"last\": 69999}\n");
    folder.fail("run a.comp --groups 1,70000 --save last=-", 2, "more than 65535");
}
