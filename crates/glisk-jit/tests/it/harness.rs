//! Runs a fragment shader on a strip of pixels, with no engine around it.

use glisk_ir::{Access, Binding, Builder, Function, Home, Host, LowerError, Memory, OpaqueOp, Shape, Timeout, Var};
use glisk_jit::{Backend, Kernel, Options};
use glisk_ops::{Kind, Num};
use glisk_sema::{CheckOptions, InterpolateAt, LinkOptions, Module, Storage, Type, VariableId};
use glisk_syntax::{NoIncludes, Sources, Stage};
use std::time::Duration;

pub const PIXELS: usize = 128;
pub const UNIFORMS: [u32; 1] = [1.5f32.to_bits()];

struct Strip<'a, 'm> {
    b: &'a Builder,
    module: &'m Module,
    uniforms: Memory,
    position: Vec<Var<'a>>,
    color: Vec<Var<'a>>,
    alive: Var<'a>,
}

impl<'a> Host<'a> for Strip<'a, '_> {
    fn home(&mut self, variable: VariableId) -> Home<'a> {
        let layout = glisk_ir::flat_layout(&self.module.types, self.module[variable].ty);
        match self.module[variable].storage {
            Storage::Input => Home::Variables(self.position.clone()),
            Storage::Output => Home::Variables(self.color.clone()),
            _ => Home::Memory { memory: self.uniforms, base: self.b.uint(0), layout },
        }
    }

    fn alive(&self) -> Option<Var<'a>> {
        Some(self.alive)
    }

    fn identity(&self) -> [Num<'a>; 3] {
        [self.b.lane(); 3]
    }

    fn opaque(&mut self, _: usize, _: &OpaqueOp<'a>, _: Type) -> Vec<Num<'a>> {
        panic!("the strip has no textures")
    }

    fn interpolate(&mut self, _: VariableId, _: InterpolateAt, _: &[Num<'a>]) -> Vec<Num<'a>> {
        panic!("the strip has no varyings")
    }

    fn emit_vertex(&mut self, _: u32) {}

    fn end_primitive(&mut self, _: u32) {}
}

/// A function that writes four words a pixel to buffer 0, and reads the one uniform from buffer 1.
pub fn lower(text: &str) -> Result<(Function, Sources), LowerError> {
    let mut sources = Sources::default();
    let file = sources.add("test.frag", text.as_bytes());
    let unit = glisk_syntax::parse(&mut sources, file, &Default::default(), &mut NoIncludes);
    let shader =
        glisk_sema::check(&sources, &unit, CheckOptions { stage: Some(Stage::Fragment), ..Default::default() });
    let linked = glisk_sema::link(&[&shader], LinkOptions { separable: true, ..Default::default() });
    let program =
        linked.program.unwrap_or_else(|| panic!("{:?}\n{:?}\n{text}", shader.diagnostics, linked.diagnostics));

    let (b, mut outcome) = (Builder::new(), Ok(()));
    let (pixels, uniforms) = (b.buffer(0, Access::Private), b.buffer(1, Access::ReadOnly));
    b.for_range(b.uint(0), b.length(pixels) >> 2, b.lanes(), |first| {
        let pixel = first + b.lane();
        let [x, y] = [(pixel & 1) | (pixel >> 1) & 14, (pixel >> 1) & 1 | (pixel >> 4) & 14];
        let position = [x, y, b.uint(0), b.uint(1)].map(|part| b.var(part.to(Kind::Float))).to_vec();
        let color = (0..4).map(|_| b.var(b.float(0.0))).collect();
        let module = &program.stages[0].module;
        let mut strip = Strip { b: &b, module, uniforms, position, color, alive: b.var(b.bool(true)) };
        outcome = glisk_ir::lower(&b, &program, Stage::Fragment, &[], &mut strip);
        for (channel, i) in strip.color.iter().zip(0u32..).filter(|_| outcome.is_ok()) {
            b.store_if(strip.alive.get(), pixels, pixel * 4 + i, channel.get());
        }
    });
    outcome.map(|()| (b.finish(), sources))
}

pub fn shade(function: &Function, options: Options, limit: Duration) -> Result<Vec<u32>, Timeout> {
    let kernel = Kernel::compile(function, options).unwrap();
    let mut pixels = vec![0; 4 * PIXELS];
    kernel.run(&mut kernel.frame(), &[pixels.as_mut_slice().into(), Binding::Read(&UNIFORMS)], limit)?;
    Ok(pixels)
}

/// Each back end that can run here, at its fewest lanes and at its most.
pub fn every_way() -> impl Iterator<Item = Options> {
    Backend::available().flat_map(|backend| [8, 64].map(|max_lanes| Options { backend, max_lanes, optimize: true }))
}

/// Applies `compute` to `inputs`, one element a lane. Each input and result is the low and the high word of a value.
pub fn map<const N: usize>(
    options: Options,
    inputs: &[[u64; N]],
    compute: impl for<'a> FnOnce(&'a Builder, [[Num<'a>; 2]; N]) -> Num<'a>,
) -> Vec<u64> {
    let b = Builder::new();
    let (source, results) = (b.buffer(0, Access::ReadOnly), b.buffer(1, Access::Private));
    b.for_range(b.uint(0), inputs.len() as u32, b.lanes(), |first| {
        let element = first + b.lane();
        let args = std::array::from_fn(|i| b.load_pair(source, (element * N as u32 + i as u32) * 2));
        b.store(results, Shape::Lane, element * 2, compute(&b, args));
    });
    let kernel = Kernel::compile(&b.finish(), options).unwrap();
    let words: Vec<u32> = inputs.as_flattened().iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]).collect();
    let mut results = vec![0; 2 * inputs.len()];
    kernel.run(&mut kernel.frame(), &[Binding::Read(&words), results.as_mut_slice().into()], Duration::MAX).unwrap();
    results.chunks(2).map(|pair| u64::from(pair[0]) | u64::from(pair[1]) << 32).collect()
}
