//! The fast path for a lone fragment shader.

use glisk_ir::Binding;
use glisk_syntax::Stage;

use super::{JOBS_PER_THREAD, Pass};
use crate::codegen::{Variant, fragment, slots};
use crate::raster::work::pack_xy;
use crate::resource::surface::BLOCK;
use crate::{Bindings, ColorState, Device, Framebuffer, Program, Result};

/// The least and the most blocks in one job. Long jobs hide a run's prologue, and short ones share a picture evenly.
const JOB_BLOCKS: [u32; 2] = [8, 128];

impl Device {
    /// Runs a program's fragment shader once for each pixel of the framebuffer's colour surfaces, with no triangles
    /// and no tests. Each `float` input gets the pixel's position in 0..1 as x and y, and 0 and 1 as z and w.
    /// Discarded pixels keep their colours.
    pub fn draw_fullscreen(&mut self, program: &Program, bindings: &Bindings, framebuffer: &Framebuffer) -> Result<()> {
        let (pass, variant) = self.fullscreen_pass(program, bindings, framebuffer)?;
        let (kernel, extent) = (pass.kernel(variant)?, framebuffer.extent()?);
        let even_share = extent.layer_len() / (BLOCK * BLOCK) / (self.threads as u32 * JOBS_PER_THREAD);
        let across = extent.blocks_across().div_ceil(even_share.clamp(JOB_BLOCKS[0], JOB_BLOCKS[1]));
        let (blocks, jobs) = (extent.blocks_across().div_ceil(across), across * extent.height.div_ceil(BLOCK));
        let wanted = match kernel.compiled.only_pixel {
            Some([x, y]) if x < extent.width && y < extent.height => {
                let job = y / BLOCK * across + x / BLOCK / blocks;
                job..job + 1
            }
            Some(_) => 0..0,
            None => 0..jobs,
        };
        self.for_each(
            wanted,
            || kernel.runner(),
            |runner, job| {
                let (column, y) = (job % across * blocks, job / across * BLOCK);
                let start = extent.index(column * BLOCK, y);
                let end = start + blocks.min(extent.blocks_across() - column) * BLOCK * BLOCK;
                runner
                    .run(&[(slots::WORK, Binding::Read(&[start, pack_xy((column * BLOCK) as i32, y as i32), end]))])?;
                self.report(u64::from(job) + 1, jobs.into());
                Ok(())
            },
        )
    }

    /// Generates the code that [`Device::draw_fullscreen`] would run, so that the draw need not.
    pub fn prepare_fullscreen(&self, program: &Program, bindings: &Bindings, framebuffer: &Framebuffer) -> Result<()> {
        let (pass, variant) = self.fullscreen_pass(program, bindings, framebuffer)?;
        pass.kernel(variant).map(drop)
    }

    fn fullscreen_pass<'a>(
        &'a self,
        program: &'a Program,
        bindings: &'a Bindings,
        framebuffer: &'a Framebuffer,
    ) -> Result<(Pass<'a>, Variant)> {
        let mut pass = Pass::new(self, program, bindings)?;
        pass.require(Stage::Fragment)?;
        pass.target(framebuffer, None)?;
        let colors = framebuffer.colors.iter().map(|surface| Some((surface.as_ref()?.format(), ColorState::default())));
        let key =
            fragment::Key { samples: framebuffer.extent()?.samples, colors: colors.collect(), ..Default::default() };
        Ok((pass, Variant::Fragment(key)))
    }
}
