//! The compute stage. One run is told what to do by its [`cursor`].

use glisk_ir::{Access, Home, flat_layout};
use glisk_ops::{Kind, Num};
use glisk_sema::{Builtin, BuiltinVariable, LinkedStage, Storage, Types, Variable, VariableId};

use super::slots::{self, constant, cursor};
use super::{Context, MAX_LANES, calls};

/// A batch may have this many lanes, however few are asked for.
const WIDEST_REGISTER: u32 = 16;

/// How a shader's invocations are put into batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// A run is one batch of one workgroup, so that it can stop at a barrier.
    Batch,
    /// A run is a row of workgroups, one after another.
    Groups,
    /// A run is a row of workgroups that are too small or uneven to fill batches, and share nothing, so they mix.
    Mixed,
}

/// What both the kernel and the host must know about a compute shader.
#[derive(Debug)]
pub struct Workgroup {
    pub size: [u32; 3],
    pub schedule: Schedule,
    /// The first word of each shared variable, and how many words they take.
    starts: Vec<(VariableId, u32)>,
    pub shared_len: u32,
}

impl Workgroup {
    pub fn new(types: &Types, stage: &LinkedStage) -> Self {
        let size = stage.module.layout.local_size.unwrap_or([1; 3]);
        let shared = stage.module.variables.iter().filter(|(_, v)| v.storage == Storage::Shared && v.is_used());
        let mut shared_len = 0;
        let place = |(id, variable): (_, &Variable)| {
            let start = shared_len;
            shared_len += flat_layout(types, variable.ty).size / 4;
            (id, start)
        };
        let starts: Vec<_> = shared.map(place).collect();
        let fills_batches = size.iter().product::<u32>().is_multiple_of(WIDEST_REGISTER);
        let schedule = match () {
            () if calls(stage, |function| function == Builtin::Barrier) => Schedule::Batch,
            () if fills_batches || shared_len > 0 || calls(stage, |function| matches!(function, Builtin::Vote(_))) => {
                Schedule::Groups
            }
            () => Schedule::Mixed,
        };
        Self { size, schedule, starts, shared_len }
    }

    pub fn invocations(&self) -> u32 {
        self.size.iter().product()
    }

    /// Whether batches are full, and whether each lies within one row, which makes y and z uniform and x linear.
    fn fit(&self) -> [bool; 2] {
        [self.invocations().is_multiple_of(WIDEST_REGISTER), self.size[0].is_multiple_of(MAX_LANES)]
    }

    fn max_lanes(&self) -> u32 {
        MAX_LANES.min(match self.fit() {
            _ if self.schedule == Schedule::Mixed => MAX_LANES,
            [true, _] => 1 << self.invocations().trailing_zeros(),
            _ => self.invocations().next_power_of_two(),
        })
    }

    fn local_id<'a>(&self, index: Num<'a>) -> [Num<'a>; 3] {
        let [width, height, depth] = self.size;
        let split =
            |whole: Num<'a>, size, rest| if rest == 1 { [whole, whole.like(0)] } else { [whole % size, whole / size] };
        let [x, row] = split(index, width, height * depth);
        let [y, z] = split(row, height, depth);
        [x, y, z]
    }
}

/// Gives the most lanes that the kernel may have.
pub(super) fn generate<'a>(cx: &Context<'a>) -> u32 {
    let Some(linked) = cx.linked else { return MAX_LANES };
    let (b, workgroup) = (cx.b, &Workgroup::new(cx.types, linked));
    let [first_x, y, z] = [0, 1, 2].map(|axis| cx.cursor(cursor::GROUP + axis));
    let (groups, count) = (cx.cursor(cursor::GROUPS), workgroup.invocations());
    let run_batch = |x: Num<'a>, first: Num<'a>| {
        // This changes no value, but shows the optimiser how far the ids go.
        let first = first & (count.next_power_of_two() - 1) & (0 - b.lanes());
        let index = first + b.lane();
        let [full, in_rows] = workgroup.fit();
        let mut local = workgroup.local_id(if in_rows { first } else { index });
        if in_rows {
            local[0] += b.lane();
        }
        b.when(if full { b.bool(true) } else { index.lt(count) }, || run(cx, workgroup, [x, y, z], index, local));
    };
    match workgroup.schedule {
        Schedule::Batch => run_batch(first_x, cx.cursor(cursor::FIRST)),
        Schedule::Groups => b.for_range(first_x, first_x + groups, 1, |x| {
            b.for_range(b.uint(0), count, b.lanes(), |first| run_batch(x, first));
        }),
        Schedule::Mixed => b.for_range(b.uint(0), groups * count, b.lanes(), |first| {
            let group = (first + b.lane()) / count;
            let index = first + b.lane() - group * count;
            b.when(group.lt(groups), || run(cx, workgroup, [first_x + group, y, z], index, workgroup.local_id(index)));
        }),
    }
    workgroup.max_lanes()
}

fn run<'a>(cx: &Context<'a>, workgroup: &Workgroup, group: [Num<'a>; 3], index: Num<'a>, local: [Num<'a>; 3]) {
    let global = [0, 1, 2].map(|axis| group[axis] * workgroup.size[axis] + local[axis]);
    cx.run_shader(global, &|id, variable: &'a Variable| {
        if let Some(&(_, start)) = workgroup.starts.iter().find(|(shared, _)| *shared == id) {
            let (memory, layout) = (cx.buffer(slots::EXTRA, Access::Private), flat_layout(cx.types, variable.ty));
            return Home::Memory { memory, base: cx.b.uint(start), layout };
        }
        let component = |axis: usize| match variable.builtin {
            Some(BuiltinVariable::NumWorkGroups) => cx.constant(Kind::Uint, constant::GROUPS + axis as u32),
            Some(BuiltinVariable::WorkGroupId) => group[axis],
            Some(BuiltinVariable::LocalInvocationId) => local[axis],
            Some(BuiltinVariable::GlobalInvocationId) => global[axis],
            _ => index,
        };
        cx.home_of(variable, (0..3).map(component))
    });
}
