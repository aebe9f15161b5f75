//! The whole pipeline.
//!
//! A draw goes in waves, which bound its memory. In each, the threads first take chunks of primitives through the
//! geometry stages and into bins, and then take tiles and draw each chunk's shapes in order.

use glisk_ir::Binding;
use glisk_syntax::Stage;

use super::{Pass, Runner, StageKernel};
use crate::codegen::Variant;
use crate::codegen::fragment;
use crate::codegen::slots::{self, constant};
use crate::codegen::vertex::Fetch;
use crate::geometry::{Chunk, Stages};
use crate::raster::occlusion::DepthPlane;
use crate::raster::setup::Setup;
use crate::raster::tile::{Rasterizer, Shade};
use crate::raster::work::{Packing, Quads};
use crate::resource::surface::Extent;
use crate::{Bindings, DepthTest, Device, DrawState, Error, Framebuffer, PolygonMode, Program, Result, Vertices};

/// How many chunks each thread has in a wave. With more, their vertices leave the cache before they are drawn.
const CHUNKS_PER_THREAD: usize = 4;
/// The most words of vertices that are copied together. Only tessellation and geometry shaders make more in a wave.
const MAX_POOLED: usize = 1 << 24;

/// In the order of [`Bins::sizes`](crate::raster::setup::Bins::sizes).
const PACKINGS: [Packing; 2] = [Packing::Quads, Packing::Blocks];

impl Device {
    /// Runs the whole pipeline. A program with no fragment shader writes only depth and stencil.
    pub fn draw(
        &mut self,
        program: &Program,
        bindings: &Bindings,
        vertices: &Vertices,
        state: &DrawState,
        framebuffer: &Framebuffer,
    ) -> Result<()> {
        let mut scratch = std::mem::take(&mut self.scratch);
        let pass = self.draw_pass(program, bindings, vertices, state, framebuffer);
        let result =
            pass.and_then(|(pass, fetches)| Draw::new(&pass, fetches, vertices, state, framebuffer)?.run(&mut scratch));
        self.scratch = scratch;
        result
    }

    /// Generates the code that [`Device::draw`] runs for large primitives, so that the draw need not.
    pub fn prepare_draw(
        &self,
        program: &Program,
        bindings: &Bindings,
        vertices: &Vertices,
        state: &DrawState,
        framebuffer: &Framebuffer,
    ) -> Result<()> {
        let (pass, fetches) = self.draw_pass(program, bindings, vertices, state, framebuffer)?;
        Draw::new(&pass, fetches, vertices, state, framebuffer)?.fragment_kernel(Packing::Blocks).map(drop)
    }

    fn draw_pass<'a>(
        &'a self,
        program: &'a Program,
        bindings: &'a Bindings,
        vertices: &Vertices<'a>,
        state: &DrawState,
        framebuffer: &'a Framebuffer,
    ) -> Result<(Pass<'a>, Vec<Fetch>)> {
        let mut pass = Pass::new(self, program, bindings)?;
        pass.require(Stage::Vertex)?;
        pass.target(framebuffer, state.viewports.first())?;
        pass.set_constants(constant::BLEND_COLOR, state.blend_color.map(f32::to_bits));
        pass.set_constants(constant::POLYGON_OFFSET, state.polygon_offset.map(f32::to_bits));
        pass.set_constants(constant::BASE_VERTEX, vertices.indices.map(|_| vertices.first.cast_unsigned()));
        pass.set_constants(constant::BASE_INSTANCE, [vertices.base_instance]);
        pass.set_constants(constant::DRAW_ID, [vertices.draw_id]);
        pass.set_constants(constant::PATCH_VERTICES, [vertices.topology.corners() as u32]);
        let mut fetches = Vec::new();
        for attribute @ &crate::Attribute { location, offset, stride, format, divisor, .. } in vertices.attributes {
            if (offset | stride) % 4 != 0 {
                let problem = "has an offset or a stride that is not a multiple of 4";
                return Err(Error::Invalid(format!("the attribute at location {location} {problem}")));
            }
            pass.buffers.push(Binding::Write(
                attribute.buffer.words.split_at_checked(offset as usize / 4).unwrap_or_default().1,
            ));
            fetches.push(Fetch { location, format, stride: stride / 4, divisor });
        }
        Ok((pass, fetches))
    }
}

/// What a device keeps from draw to draw, so that its memory is not mapped anew.
#[derive(Default)]
pub struct Scratch {
    chunks: Vec<Chunk>,
    pool: Vec<u32>,
}

struct Draw<'a> {
    pass: &'a Pass<'a>,
    stages: Stages<'a>,
    setup: Setup<'a>,
    extent: Extent,
    key: fragment::Key,
    /// Set if only the nearest fragment at each sample leaves a trace. See [`DepthPlane::sign`].
    depth_sign: Option<f32>,
}

impl<'a> Draw<'a> {
    fn new(
        pass: &'a Pass<'a>,
        fetches: Vec<Fetch>,
        vertices: &Vertices<'a>,
        state: &'a DrawState,
        framebuffer: &Framebuffer,
    ) -> Result<Self> {
        let (stages, extent) = (Stages::new(pass, fetches, *vertices, state)?, framebuffer.extent()?);
        let colors = framebuffer.colors.iter().zip(state.colors);
        let key = fragment::Key {
            packing: None,
            corners: match (stages.corners(), state.polygon_mode) {
                (3, PolygonMode::Point) => 1,
                (3, PolygonMode::Line) => 2,
                (corners, _) => corners,
            },
            samples: extent.samples,
            colors: colors.map(|(surface, state)| Some((surface.as_ref()?.format(), state))).collect(),
            depth: framebuffer.depth.as_ref().map(|surface| surface.format()).zip(state.depth),
            stencil: framebuffer.stencil.as_ref().and(state.stencil),
            polygon_offset: stages.corners() == 3 && state.polygon_offset != [0.0; 2],
            depth_clamp: state.depth_clamp,
            alpha_to_coverage: state.alpha_to_coverage,
            sample_shading: state.sample_shading,
            two_sided_color: state.compatibility.two_sided_color,
            flat_color: state.compatibility.flat_color,
        };
        let setup = Setup::new(state, &pass.program.shared.interface_before(Stage::Fragment).format, extent);
        let plain =
            key.corners == 3 && extent.layers == 1 && !(key.polygon_offset || key.depth_clamp || key.alpha_to_coverage);
        let opaque = key.stencil.is_none() && state.colors.iter().all(|color| color.blend.is_none());
        // A probe must see the fragments that later ones hide.
        let unseen = pass.program.instruments().probe.is_none();
        let nearest_wins = |test: &DepthTest| {
            test.write && plain && opaque && unseen && pass.stage(Stage::Fragment).is_none_or(fragment::only_colors)
        };
        let depth_sign =
            key.depth.map(|(_, test)| test).filter(nearest_wins).and_then(|test| DepthPlane::sign(test.compare));
        Ok(Self { pass, stages, setup, extent, key, depth_sign })
    }

    fn fragment_kernel(&self, packing: Packing) -> Result<StageKernel<'a>> {
        self.pass.kernel(Variant::Fragment(fragment::Key { packing: Some(packing), ..self.key.clone() }))
    }

    fn run(&self, Scratch { chunks, pool }: &mut Scratch) -> Result<()> {
        let (device, total) = (self.pass.device, self.stages.chunk_count());
        let per_wave = device.threads * CHUNKS_PER_THREAD;
        for first in (0..total).step_by(per_wave) {
            let count = (total - first).min(per_wave as u64) as usize;
            chunks.resize_with(chunks.len().max(count), Chunk::default);
            let wave = &mut chunks[..count];
            device.for_each(
                wave.iter_mut().zip(first..),
                || self.stages.worker(),
                |worker, (chunk, number)| {
                    worker.run(number, chunk)?;
                    self.setup.run(&mut chunk.records, &chunk.primitives, &mut chunk.bins);
                    Ok(())
                },
            )?;
            let largest = wave.iter().map(|chunk| chunk.records.len()).max().unwrap_or(0);
            let together = (MAX_POOLED / largest.max(1)).max(1);
            for (chunks, done) in wave.chunks(together).zip((first..).step_by(together)) {
                self.draw_tiles(chunks, self.pool_records(chunks, pool)?, done, total)?;
            }
        }
        Ok(())
    }

    /// The chunks' records, one after another, so that a batch can mix the shapes of all.
    fn pool_records<'r>(&self, chunks: &'r [Chunk], pool: &'r mut Vec<u32>) -> Result<&'r [u32]> {
        if let [only] = chunks {
            return Ok(&only.records);
        }
        let len = chunks.iter().map(|chunk| chunk.records.len()).sum();
        pool.resize(pool.len().max(len), 0);
        let mut rest = &mut pool[..];
        let places = chunks.iter().filter_map(|chunk| Some((rest.split_off_mut(..chunk.records.len())?, chunk)));
        self.pass.device.for_each(
            places,
            || (),
            |(), (place, chunk)| {
                place.copy_from_slice(&chunk.records);
                Ok(())
            },
        )?;
        Ok(&pool[..len])
    }

    /// `done` of the draw's `total` chunks come before this wave.
    fn draw_tiles(&self, wave: &[Chunk], records: &[u32], done: u64, total: u64) -> Result<()> {
        let kernel =
            |size: usize| wave.iter().any(|chunk| chunk.bins.sizes[size]).then(|| self.fragment_kernel(PACKINGS[size]));
        let kernels = [kernel(0).transpose()?, kernel(1).transpose()?];
        let new_shader =
            || Shader { runners: kernels.each_ref().map(|kernel| kernel.as_ref().map(StageKernel::runner)), records };
        let load = |tile| wave.iter().map(|chunk| chunk.bins.shapes(tile).len()).sum::<usize>();
        let first = wave.iter().map(|chunk| chunk.bins.tiles.start).min().unwrap_or(0);
        let end = wave.iter().map(|chunk| chunk.bins.tiles.end).max().unwrap_or(0);
        let mut tiles = Vec::from_iter((first..end).map(|tile| (load(tile), tile)).filter(|&(load, _)| load > 0));
        // The busiest go first, so that no thread is left with a long one at the end.
        tiles.sort_by_key(|&(load, _)| std::cmp::Reverse(load.ilog2()));
        let (device, steps) = (self.pass.device, tiles.len() as u64);
        device.for_each(
            tiles.iter().zip(1..),
            || (Rasterizer::new(self.extent, self.depth_sign), new_shader()),
            |(rasterizer, shader), (&(_, tile), step)| {
                rasterizer.draw(tile, wave, records, shader)?;
                device.report(
                    done.saturating_mul(steps).saturating_add(step * wave.len() as u64),
                    total.saturating_mul(steps),
                );
                Ok(())
            },
        )
    }
}

/// One thread's fragment kernels, and the vertices that they read.
struct Shader<'a> {
    /// In the order of [`PACKINGS`].
    runners: [Option<Runner<'a>>; 2],
    records: &'a [u32],
}

impl Shade for Shader<'_> {
    fn quads(&mut self, quads: &mut Quads) -> Result<()> {
        let [Some(runner), _] = &mut self.runners else { unreachable!("the bins say that there are small shapes") };
        runner.run(&[
            (slots::WORK, quads.take(runner.compiled.kernel.lanes()).into()),
            (slots::INPUT, self.records.into()),
        ])
    }

    fn blocks(&mut self, work: &[u32]) -> Result<()> {
        let [_, Some(runner)] = &mut self.runners else { unreachable!("the bins say that there are large shapes") };
        runner.run(&[(slots::WORK, work.into()), (slots::INPUT, self.records.into())])
    }
}
