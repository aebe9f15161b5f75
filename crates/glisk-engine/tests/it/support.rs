use glisk_engine::{Backend, Device, DeviceOptions, Format, Program, Surface};
use glisk_sema::{CheckOptions, LinkOptions};
use glisk_syntax::{Diagnostic, NoIncludes, Options, Sources, Stage, Version};

/// Links shaders in GLSL 450, which they need not say.
pub fn program(shaders: &[(Stage, &str)]) -> Program {
    try_program(shaders).unwrap_or_else(|diagnostics| panic!("{diagnostics:?}"))
}

pub fn try_program(shaders: &[(Stage, &str)]) -> Result<Program, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let options = Options { default_version: Version::desktop(450), ..Options::default() };
    let mut check = |&(stage, text): &(Stage, &str)| {
        let file = sources.add(stage.suffix(), text);
        let unit = glisk_syntax::parse(&mut sources, file, &options, &mut NoIncludes);
        let shader = glisk_sema::check(&sources, &unit, CheckOptions { stage: Some(stage), ..Default::default() });
        if shader.has_errors() { Err(shader.diagnostics) } else { Ok(shader) }
    };
    let shaders: Vec<_> = shaders.iter().map(&mut check).collect::<Result<_, _>>()?;
    let linked = glisk_sema::link(&Vec::from_iter(&shaders), LinkOptions::default());
    linked.program.map(Program::new).ok_or(linked.diagnostics)
}

pub fn device() -> Device {
    Device::new(DeviceOptions::default()).unwrap()
}

/// Each back end that runs here, on one thread and on several.
pub fn devices() -> impl Iterator<Item = Device> {
    let backends = [Backend::Portable, Backend::Avx2, Backend::Avx512];
    let options =
        backends.map(|backend| [1, 3].map(|threads| DeviceOptions { backend, threads, ..Default::default() }));
    options.into_iter().flatten().filter_map(|options| Device::new(options).ok())
}

pub fn surface(format: Format, [width, height]: [u32; 2]) -> Surface {
    Surface::new(format, width, height).unwrap()
}

/// A GLSL function that gives four seeded numbers in 0..1.
pub const RANDOM: &str = "
vec4 random(int seed) {
    uint n = uint(seed + 1) * 0x9e3779b1u;
    n = (n ^ (n >> 16)) * 0x7feb352du;
    return unpackUnorm4x8(n ^ (n >> 15));
}";
