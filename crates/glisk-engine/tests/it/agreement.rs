//! Generated shaders with buffers, textures and barriers give the same bits on every back end, optimised or not.
//! `GLISK_SEEDS=FIRST..END` tries other seeds.

use fastrand::Rng;
use glisk_engine::{Backend, Bindings, Buffer, Device, DeviceOptions, Filter, Format, Framebuffer, Program};
use glisk_engine::{Sampler, Texture, TextureKind, Wrap};
use glisk_generate::{compute_shader, fragment_shader_with_resources, seeds, shrink};
use glisk_syntax::Stage;

use crate::support::{surface, try_program};

#[test]
fn fragment_shaders_with_resources_agree() {
    check(Stage::Fragment, fragment_shader_with_resources);
}

#[test]
fn compute_shaders_with_barriers_agree() {
    check(Stage::Compute, compute_shader);
}

fn check(stage: Stage, generate: fn(u64) -> String) {
    let way = |backend, optimize, threads| DeviceOptions { backend, optimize, threads, ..Default::default() };
    let backends = [Backend::Portable, Backend::Avx2, Backend::Avx512].into_iter();
    let ways = backends.flat_map(|backend| [way(backend, false, 1), way(backend, true, 1)]);
    let ways = ways.chain([way(Backend::Auto, true, 3)]);
    let mut devices = Vec::from_iter(ways.filter_map(|options| Some((options, Device::new(options).ok()?))));
    for seed in seeds(0..40) {
        let (text, inputs) = (generate(seed), inputs(seed));
        let mut odd_one_out = |text: &str| {
            try_program(&[(stage, text)]).map(|mut program| {
                program.set_uniform("u_time", &[1.5]).unwrap();
                let mut results = devices.iter_mut().map(|(way, device)| (*way, run(&program, stage, &inputs, device)));
                let (_, expected) = results.next().unwrap();
                results.find(|(_, found)| *found != expected).map(|(way, _)| way)
            })
        };
        if let Some(way) = odd_one_out(&text).unwrap_or_else(|errors| panic!("seed {seed}: {errors:?}\n{text}")) {
            let short = shrink(&text, |text| matches!(odd_one_out(text), Ok(Some(_))));
            panic!("seed {seed}: {way:?} differs from the plain interpreter, as it does on\n{short}");
        }
    }
}

/// Gives all the integers that the shader wrote.
fn run(program: &Program, stage: Stage, inputs: &Bindings, device: &mut Device) -> Vec<Vec<u8>> {
    let mut bindings = inputs.clone();
    // Some are too short for the last invocations.
    for (binding, words) in (2..).zip([4 * 200, 4 * 256, 4 * 256 - 99, 8 + 13, 256]) {
        bindings.storage_buffers.insert(binding, (&Buffer::zeroed(4 * words).unwrap()).into());
    }
    let image = Texture::new(TextureKind::D2, Format::R32Ui, [4, 256, 1], 1).unwrap();
    bindings.images.insert(0, (&image).into());
    let picture = surface(Format::Rgba8, [21, 7]);
    match stage {
        Stage::Compute => device.dispatch(program, &bindings, [3, 1, 1]).unwrap(),
        _ => device.draw_fullscreen(program, &bindings, &Framebuffer::new(&picture)).unwrap(),
    }
    let texels = image.read_words(0).unwrap().into_iter().flat_map(u32::to_le_bytes).collect();
    let buffers = bindings.storage_buffers.range(3..).map(|(_, range)| range.buffer.to_bytes());
    buffers.chain([texels, picture.read_rgba8()]).collect()
}

/// What the shaders only read. The seed chooses the textures' formats and samplers too.
fn inputs(seed: u64) -> Bindings {
    let random = &mut Rng::with_seed(seed);
    let mut floats = |count| {
        let bytes = Vec::from_iter((0..count).flat_map(|_| (random.f32() * 8.0 - 2.0).to_le_bytes()));
        (&Buffer::from_bytes(&bytes).unwrap()).into()
    };
    let uniform_buffers = [(0, floats(28))].into();
    let storage_buffers = [(0, floats(12 + 77)), (1, floats(4 * 101))].into();
    let colors = [Format::Rgba8, Format::Rgba8, Format::Srgb8Alpha8, Format::Rgba16F, Format::Rgba32F, Format::Rg16];
    let color = random.choice(colors).unwrap();
    let shapes = [
        (TextureKind::D2, color, random.choice([[8, 16, 1], [13, 6, 1], [1, 1, 1]]).unwrap()),
        (TextureKind::D3, color, [4, 3, 5]),
        (TextureKind::Cube, color, [4, 4, 6]),
        (TextureKind::D2Array, color, [5, 4, 3]),
        (TextureKind::D2, Format::Depth32F, [4, 4, 1]),
        (TextureKind::D2, Format::R16Ui, [7, 4, 1]),
    ];
    let textures = shapes.map(|(kind, format, size)| {
        let texture = Texture::new(kind, format, size, Texture::ALL_LEVELS).unwrap();
        let scale = if format.is_integer() { 1000.0 } else { 1.0 };
        texture.fill(0, |_| std::array::from_fn(|_| random.f64() * scale)).unwrap();
        texture.generate_mipmaps();
        (texture, sampler(random))
    });
    Bindings { textures: (0..).zip(textures).collect(), uniform_buffers, storage_buffers, ..Default::default() }
}

fn sampler(random: &mut Rng) -> Sampler {
    let wraps = [Wrap::Repeat, Wrap::MirroredRepeat, Wrap::ClampToEdge, Wrap::ClampToBorder, Wrap::MirrorClampToEdge];
    let [min, mag, mip] = [(); 3].map(|()| random.choice([Filter::Nearest, Filter::Linear, Filter::Linear]).unwrap());
    let wrap = [(); 3].map(|()| random.choice(wraps).unwrap());
    Sampler { min, mag, mip: random.bool().then_some(mip), wrap, ..Sampler::default() }
}
