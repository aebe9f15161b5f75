//! Running a compute shader. A workgroup runs on one thread.

use glisk_syntax::Stage;

use super::{JOBS_PER_THREAD, Pass, Runner};
use crate::codegen::Variant;
use crate::codegen::compute::{Schedule, Workgroup};
use crate::codegen::slots::{self, constant, cursor};
use crate::{Bindings, Device, Error, Program, Result};

/// The most invocations in one job.
const JOB_INVOCATIONS: u32 = 1 << 16;

impl Device {
    /// The most workgroups along each axis of a dispatch.
    pub const MAX_GROUPS: [u32; 3] = [i32::MAX as u32, 65535, 65535];

    /// Runs a compute shader for this many workgroups along x, y and z.
    pub fn dispatch(&mut self, program: &Program, bindings: &Bindings, groups: [u32; 3]) -> Result<()> {
        if let Some((count, most)) = groups.into_iter().zip(Self::MAX_GROUPS).find(|(count, most)| count > most) {
            return Err(Error::Limit(format!("{count} workgroups along one axis are more than {most}")));
        }
        let mut pass = Pass::new(self, program, bindings)?;
        pass.set_constants(constant::GROUPS, groups);
        let workgroup = Workgroup::new(&program.linked().types, pass.require(Stage::Compute)?);
        let kernel = pass.kernel(Variant::Compute)?;

        let [width, height, depth] = groups.map(u64::from);
        let even_share = width * height * depth / (self.threads as u64 * u64::from(JOBS_PER_THREAD));
        let [least, most] = [kernel.lanes(), JOB_INVOCATIONS].map(|count| count.div_ceil(workgroup.invocations()));
        let per_job = even_share.clamp(least.into(), most.into());
        let across = width.div_ceil(per_job);
        let jobs = across * height * depth;
        self.for_each(
            0..jobs,
            || (kernel.runner(), vec![0; workgroup.shared_len as usize]),
            |(runner, shared), job| {
                let (x, row) = (job % across * per_job, job / across);
                let first = [x, row % height, row / height].map(|id| id as u32);
                run_groups(runner, &workgroup, shared, first, per_job.min(width - x) as u32)?;
                self.report(job + 1, jobs);
                Ok(())
            },
        )
    }
}

/// Runs a row of workgroups. Shared variables start as zero in each, so that results never depend on the threads.
fn run_groups(
    runner: &mut Runner,
    workgroup: &Workgroup,
    shared: &mut [u32],
    [x, y, z]: [u32; 3],
    count: u32,
) -> Result<()> {
    let (at_once, together) = match workgroup.schedule {
        Schedule::Batch => (1, workgroup.invocations()),
        _ => (if shared.is_empty() { count } else { 1 }, 1),
    };
    (x..x + count).step_by(at_once as usize).try_for_each(|x| {
        shared.fill(0);
        runner.set_cursor(cursor::GROUP, &[x, y, z]);
        runner.set_cursor(cursor::GROUPS, &[at_once]);
        runner.run_together(together, &[(slots::EXTRA, (&mut *shared).into())])
    })
}
