//! Shaders go in, and the instructions that come out are read back.

use std::collections::HashSet;
use std::path::Path;

use glisk_sema::{CheckOptions, LinkOptions, Program};
use glisk_spirv::{Environment, Options};
use glisk_syntax::{Diagnostic, NoIncludes, Sources, Stage, Target};
use spirv::{Capability, Decoration, Op};

const VULKAN: Environment = Environment::Vulkan(2);

struct Code(Vec<u32>);

impl Code {
    fn instructions(&self) -> impl Iterator<Item = (Op, &[u32])> {
        let mut rest = &self.0[5..];
        std::iter::from_fn(move || {
            let first = *rest.first()?;
            Some((Op::from_u32(first & 0xffff).unwrap(), &rest.split_off(..first as usize >> 16).unwrap()[1..]))
        })
    }

    fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.instructions().filter(move |found| found.0 == op).map(|found| found.1)
    }

    /// The operand of each decoration of this kind, on anything, in order.
    fn decorations(&self, kind: Decoration) -> Vec<u32> {
        let both = self.all(Op::Decorate).map(|it| &it[1..]).chain(self.all(Op::MemberDecorate).map(|it| &it[2..]));
        both.filter(|it| it[0] == kind as u32).map(|it| it.get(1).copied().unwrap_or(0)).collect()
    }

    fn has(&self, capability: Capability) -> bool {
        self.all(Op::Capability).any(|it| it == [capability as u32])
    }

    /// Each block ends exactly once, and each branch leads to a block.
    fn assert_structured(&self) {
        use Op::*;
        let labels: HashSet<_> = self.all(Label).map(|it| it[0]).collect();
        let mut open = false;
        for (op, _) in self.instructions() {
            let ends = matches!(
                op,
                Branch
                    | BranchConditional
                    | Switch
                    | Return
                    | ReturnValue
                    | Kill
                    | EmitMeshTasksEXT
                    | IgnoreIntersectionKHR
                    | TerminateRayKHR
            );
            assert!(if matches!(op, Label | FunctionEnd) { !open } else { open || !ends }, "{op:?}");
            open = op == Label || (open && !ends);
        }
        let mut targets = self.all(Branch).chain(self.all(BranchConditional).map(|it| &it[1..])).flatten();
        assert!(targets.all(|target| labels.contains(target) && *target < self.0[3]));
    }
}

fn messages(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{}\n", diagnostic.message)).collect()
}

fn link(sources: &mut Sources, shaders: &[(Stage, &str)], environment: Environment) -> Result<Program, String> {
    let target = if environment == Environment::OpenGl { Target::OpenGl } else { Target::Vulkan };
    let options = glisk_syntax::Options { has_extension: glisk_sema::has_extension, target, ..Default::default() };
    let mut checked = Vec::new();
    for &(stage, text) in shaders {
        let file = sources.add("test", text);
        let unit = glisk_syntax::parse(sources, file, &options, &mut NoIncludes);
        checked.push(glisk_sema::check(
            sources,
            &unit,
            CheckOptions { stage: Some(stage), target, ..Default::default() },
        ));
    }
    let linked = glisk_sema::link(&Vec::from_iter(&checked), LinkOptions { separable: true, ..Default::default() });
    linked.program.ok_or_else(|| {
        checked.iter().map(|it| messages(&it.diagnostics)).collect::<String>() + &messages(&linked.diagnostics)
    })
}

fn emit(program: &Program, stage: Stage, sources: &Sources, environment: Environment) -> Result<Code, String> {
    let words = glisk_spirv::emit(
        &program.stage(stage).unwrap().module,
        sources,
        &Options { environment, ..Options::default() },
    );
    let code = Code(words.map_err(|errors| messages(&errors))?);
    code.assert_structured();
    Ok(code)
}

fn compile(stage: Stage, text: &str, environment: Environment) -> Result<Code, String> {
    let mut sources = Sources::default();
    emit(&link(&mut sources, &[(stage, text)], environment)?, stage, &sources, environment)
}

fn fragment(text: &str) -> Result<Code, String> {
    compile(Stage::Fragment, &format!("#version 450\n{text}"), VULKAN)
}

#[test]
fn each_sample_has_the_instructions_that_it_lists() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shaders").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let (text, stage) =
            (std::fs::read_to_string(&path).unwrap(), path.extension().unwrap().to_str().unwrap().parse().unwrap());
        let code = compile(stage, &text, VULKAN).unwrap_or_else(|errors| panic!("{}: {errors}", path.display()));
        let found: HashSet<_> = code.instructions().map(|(op, _)| format!("{op:?}")).collect();
        for wanted in text.lines().filter_map(|line| line.strip_prefix("// has: ")).flat_map(str::split_whitespace) {
            assert!(found.contains(wanted), "{} has no {wanted}", path.display());
        }
        assert_eq!(code.0, compile(stage, &text, VULKAN).unwrap().0);
    }
}

#[test]
fn blocks_are_laid_out_by_their_packing() {
    let offsets = |head: &str| {
        let text = format!(
            "#extension GL_EXT_scalar_block_layout : enable\n{head} B {{ float a; vec3 b; float c[2]; bool d; }};\nvoid main() {{}}"
        );
        let code = fragment(&text).unwrap();
        (code.decorations(Decoration::Offset), code.decorations(Decoration::ArrayStride))
    };
    assert_eq!(offsets("layout(binding = 0) uniform"), (vec![0, 16, 32, 64], vec![16]));
    assert_eq!(offsets("layout(push_constant) uniform"), (vec![0, 16, 28, 36], vec![4]));
    assert_eq!(offsets("layout(binding = 0, scalar) buffer"), (vec![0, 4, 16, 24], vec![4]));
}

#[test]
fn a_block_and_its_members_say_how_memory_is_used() {
    let code = fragment("layout(binding = 0) readonly buffer B { float a; float b; };\nvoid main() {}").unwrap();
    assert_eq!(code.decorations(Decoration::NonWritable).len(), 3);
}

#[test]
fn a_reference_can_be_restricted() {
    let text = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer R { float x; }; layout(push_constant) uniform P { R first; };
        void clear(restrict R r) { r.x = 0; } void main() { restrict R r = first; R other = r; clear(other); }";
    let code = fragment(text).unwrap();
    let kinds = [Decoration::RestrictPointer, Decoration::Restrict, Decoration::AliasedPointer];
    assert_eq!(kinds.map(|kind| code.decorations(kind).len()), [1; 3]);
}

#[test]
fn a_specialization_constant_is_not_folded() {
    let code = fragment("layout(constant_id = 7) const int N = 3; layout(location = 0) out int o; void main() { float a[N + 1]; a[0] = 1; o = N * 2 + a.length(); }").unwrap();
    assert_eq!(code.decorations(Decoration::SpecId), [7]);
    let size = code.all(Op::SpecConstantOp).next().unwrap();
    assert_eq!((size[2], size[1]), (Op::IAdd as u32, code.all(Op::TypeArray).next().unwrap()[2]));
    assert_eq!(code.all(Op::IMul).count(), 1);
}

#[test]
fn a_sampler_is_constructed_in_the_block_that_uses_it() {
    let text = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        layout(location = 0) in vec2 v; layout(location = 0) out vec4 o;
        void main() { o = texture(sampler2D(t, s), v.x > 0 ? sin(v) : v); }";
    let code = fragment(text).unwrap();
    let used = code.all(Op::ImageSampleImplicitLod).next().unwrap()[2];
    let mut block = Vec::from_iter(code.instructions()).into_iter().rev().take_while(|(op, _)| *op != Op::Label);
    assert!(block.any(|(op, operands)| op == Op::SampledImage && operands[1] == used));
}

#[test]
fn a_precise_dot_product_is_not_fused() {
    let code = fragment(
        "layout(location = 0) in vec2 v; layout(location = 0) precise out float o; void main() { o = dot(v, v); }",
    );
    assert_eq!(code.unwrap().decorations(Decoration::NoContraction).len(), 1);
}

#[test]
fn narrow_constants_wrap() {
    let text = "#extension GL_EXT_shader_explicit_arithmetic_types : enable\nlayout(location = 0) out int o; void main() { o = int(uint8_t(200) + uint8_t(100)); }";
    assert_eq!(fragment(text).unwrap().all(Op::Constant).map(|it| it[2]).collect::<Vec<_>>(), [44]);
}

#[test]
fn storage_alone_needs_no_arithmetic_capability() {
    let code = compile(Stage::Compute, include_str!("../shaders/storage.comp"), VULKAN).unwrap();
    assert!(
        code.has(Capability::StorageBuffer16BitAccess) && !code.has(Capability::Float16) && !code.has(Capability::Int8)
    );
}

#[test]
fn copying_a_struct_of_halves_needs_arithmetic() {
    let text = "#extension GL_EXT_shader_16bit_storage : require
        struct S { float16_t h; }; layout(binding = 0) buffer B { S a, b; }; void main() { a = b; }";
    assert!(fragment(text).unwrap().has(Capability::Float16));
}

#[test]
fn a_broadcast_is_from_a_constant_before_vulkan_1_2() {
    let broadcast = |lane: &str, minor| {
        let text = format!(
            "#version 450\n#extension GL_KHR_shader_subgroup_ballot : require
            #extension GL_EXT_shader_subgroup_extended_types_int16 : require
            layout(constant_id = 0) const uint K = 1; layout(local_size_x = 8) in; shared uint s;
            void main() {{ s = subgroupBroadcast(s, {lane}); }}"
        );
        compile(Stage::Compute, &text, Environment::Vulkan(minor))
    };
    let code = broadcast("K + 1", 1).unwrap();
    assert_eq!(
        code.all(Op::GroupNonUniformBroadcast).next().unwrap()[4],
        code.all(Op::SpecConstantOp).next().unwrap()[1]
    );
    assert!(broadcast("s", 1).err().unwrap().contains("vulkan1.2") && broadcast("s", 2).is_ok());
}

#[test]
fn chosen_numbers_agree_between_stages() {
    let vertex =
        "#version 450\nout mat2 a; layout(location = 2) out vec2 b; out float c; uniform sampler2D s; void main() {}";
    let fragment = "#version 450\nin float c; in mat2 a; layout(binding = 0) uniform sampler2D t; uniform sampler2D s; void main() {}";
    let mut sources = Sources::default();
    let mut program = link(&mut sources, &[(Stage::Vertex, vertex), (Stage::Fragment, fragment)], VULKAN).unwrap();
    glisk_spirv::assign_locations(&mut program);
    glisk_spirv::assign_bindings(&mut program);
    let numbers = [Stage::Vertex, Stage::Fragment].map(|stage| {
        let code = emit(&program, stage, &sources, VULKAN).unwrap();
        (code.decorations(Decoration::Location), code.decorations(Decoration::Binding))
    });
    assert_eq!(numbers, [(vec![0, 2, 3], vec![1]), (vec![3, 0], vec![0, 1])]);
}

#[test]
fn faults_are_named() {
    let cases = [
        ("uniform float a;", "must be in a block"),
        ("in float a;", "`a` needs a `location`"),
        ("uniform sampler2D a;", "`a` needs a `binding`"),
        ("layout(binding = 0) uniform atomic_uint a;", "not in Vulkan"),
        ("layout(binding = 0) uniform subpassInput a;", "input_attachment_index"),
        ("layout(constant_id = 0) const vec2 a = vec2(0);", "`const` scalar"),
        ("layout(push_constant) uniform A { int a; }; layout(push_constant) uniform B { int b; };", "only one"),
        ("#extension GL_NV_cooperative_matrix : enable\n", "GL_NV_cooperative_matrix"),
        ("layout(constant_id = 0) const float f = 1; float a[int(f)]; float b = a[0];", "integer and Boolean"),
    ];
    for (text, wanted) in cases {
        let errors = fragment(&format!("{text}\nvoid main() {{}}")).err().unwrap_or_default();
        assert!(errors.contains(wanted), "{text}: {errors}");
    }
    let old = compile(Stage::Task, include_str!("../shaders/fan.task"), Environment::Vulkan(0));
    assert!(old.err().unwrap().contains("vulkan1.2"));
    let legacy = compile(Stage::Vertex, "void main() { gl_Position = gl_FrontColor = vec4(1); }", Environment::OpenGl);
    assert!(legacy.err().unwrap().contains("gl_FrontColor"));
}
