//! The stages that turn a draw's vertices into primitives in clip space, a chunk at a time.

mod amplify;
mod assembly;
mod tessellator;

use glisk_sema::{Primitive, StageLayout};
use glisk_syntax::Stage;

pub use self::assembly::Primitives;
use self::assembly::{Assembler, Invocations, MAX_PATCH_VERTICES};
use self::tessellator::Pattern;
use crate::codegen::interface::Interface;
use crate::codegen::vertex::Fetch;
use crate::codegen::{MAX_LANES, Variant, slots};
use crate::raster::setup::Bins;
use crate::run::{Pass, Runner, StageKernel};
use crate::{DrawState, Error, Result, Topology, Vertices};

/// About how many primitives a chunk should end with, which keeps its vertices in the cache.
const CHUNK_PRIMITIVES: u32 = 2048;
/// How many patches a chunk starts with. Each can make thousands of primitives.
const CHUNK_PATCHES: u32 = 16;

/// Some of a draw's primitives.
#[derive(Default)]
pub struct Chunk {
    /// A record for each vertex, as the last stage to run laid it out.
    pub records: Vec<u32>,
    pub primitives: Primitives,
    pub bins: Bins,
}

/// One stage of a draw.
struct Step<'a, K> {
    kernel: K,
    layout: &'a StageLayout,
    input: &'a Interface,
    output: &'a Interface,
}

/// The kernels of a draw that come before the rasteriser.
pub struct Stages<'a> {
    assembler: Assembler<'a>,
    topology: Topology,
    state: &'a DrawState,
    vertex: StageKernel<'a>,
    vertex_stride: usize,
    /// Control, evaluation and geometry.
    later: [Option<Step<'a, StageKernel<'a>>>; 3],
}

impl<'a> Stages<'a> {
    pub fn new(pass: &'a Pass<'a>, fetches: Vec<Fetch>, vertices: Vertices<'a>, state: &'a DrawState) -> Result<Self> {
        let shared = &pass.program.shared;
        let layout = |stage| pass.stage(stage).map(|linked| &linked.module.layout);
        check_topology(vertices.topology, [Stage::TessControl, Stage::TessEvaluation, Stage::Geometry].map(layout))?;
        let step = |stage, variant| {
            let Some(layout) = layout(stage) else { return Ok(None) };
            let (input, output) = (shared.interface_before(stage), shared.interface(stage));
            pass.kernel(variant).map(|kernel| Some(Step { kernel, layout, input, output }))
        };
        Ok(Self {
            assembler: Assembler::new(vertices, state.provoking_first),
            topology: vertices.topology,
            state,
            vertex: pass.kernel(Variant::Vertex(fetches))?,
            vertex_stride: shared.interface(Stage::Vertex).format.stride,
            later: [
                step(Stage::TessControl, Variant::Control)?,
                step(Stage::TessEvaluation, Variant::Evaluation)?,
                step(Stage::Geometry, Variant::Geometry)?,
            ],
        })
    }

    /// How many corners the primitives that reach the rasteriser have.
    pub fn corners(&self) -> usize {
        match &self.later {
            [.., Some(geometry)] => geometry.layout.output_primitive.map_or(1, Primitive::vertices) as usize,
            [_, Some(evaluation), _] => Pattern::corners(evaluation.layout),
            _ => match self.topology.corners() {
                corners @ ..=3 => corners,
                with_adjacency => with_adjacency / 2,
            },
        }
    }

    fn chunk_len(&self) -> u64 {
        u64::from(match &self.later {
            [_, Some(_), _] => CHUNK_PATCHES,
            [.., Some(geometry)] => {
                (CHUNK_PRIMITIVES / amplify::vertices_per_primitive(geometry.layout)).max(MAX_LANES)
            }
            _ => CHUNK_PRIMITIVES,
        })
    }

    pub fn chunk_count(&self) -> u64 {
        self.assembler.count().div_ceil(self.chunk_len())
    }

    pub fn worker(&self) -> Worker<'_> {
        let later = self.later.each_ref().map(|step| {
            step.as_ref().map(|Step { kernel, layout, input, output }| Step {
                kernel: kernel.runner(),
                layout,
                input,
                output,
            })
        });
        Worker {
            stages: self,
            vertex: self.vertex.runner(),
            later,
            invocations: Invocations::default(),
            table: Table::default(),
        }
    }
}

/// OpenGL 4.6, 10.1.15 and 11.3.1.
fn check_topology(topology: Topology, [control, evaluation, geometry]: [Option<&StageLayout>; 3]) -> Result<()> {
    let (patches, corners) = (matches!(topology, Topology::Patches(_)), topology.corners());
    let given = evaluation.map_or(corners, Pattern::corners);
    let problem = match geometry.and_then(|layout| layout.input_primitive) {
        _ if patches && !(1..=MAX_PATCH_VERTICES).contains(&corners) => {
            format!("a patch cannot have {corners} vertices")
        }
        _ if evaluation.is_none() && (patches || control.is_some()) => {
            "patches need a tessellation evaluation shader".into()
        }
        _ if evaluation.is_some() && !patches => "a program with tessellation can only draw patches".into(),
        Some(wanted) if wanted.vertices() as usize != given => {
            format!("the geometry shader takes primitives of {} vertices, but these have {given}", wanted.vertices())
        }
        _ => return Ok(()),
    };
    Err(Error::Invalid(problem))
}

/// A table of work, as [`slots::WORK`] describes it.
#[derive(Default)]
struct Table {
    words: Vec<u32>,
    /// The length of a column.
    padded: usize,
}

impl Table {
    fn start(&mut self, invocations: usize) {
        self.words.clear();
        self.words.push(invocations as u32);
        self.padded = invocations.next_multiple_of(MAX_LANES as usize);
    }

    fn add_column(&mut self, values: impl IntoIterator<Item = u32>) {
        let end = self.words.len() + self.padded;
        self.words.extend(values);
        self.words.resize(end, 0);
    }
}

/// One thread's part in the geometry stages.
pub struct Worker<'a> {
    stages: &'a Stages<'a>,
    vertex: Runner<'a>,
    later: [Option<Step<'a, Runner<'a>>>; 3],
    invocations: Invocations,
    table: Table,
}

impl Worker<'_> {
    /// Fills `chunk` with the vertices and primitives of the draw's chunk with this number.
    pub fn run(&mut self, number: u64, chunk: &mut Chunk) -> Result<()> {
        let Self { stages, invocations, table, later: [control, evaluation, geometry], .. } = self;
        let start = number * stages.chunk_len();
        let end = stages.assembler.count().min(start + stages.chunk_len());
        stages.assembler.assemble(start..end, invocations, &mut chunk.primitives);
        table.start(invocations.vertex_ids.len());
        table.add_column(invocations.vertex_ids.iter().copied());
        table.add_column(invocations.instance_ids.iter().copied());
        chunk.records.resize(table.padded * stages.vertex_stride, 0);
        self.vertex.run(&[(slots::WORK, table.words[..].into()), (slots::OUTPUT, (&mut chunk.records[..]).into())])?;
        chunk.records.truncate(invocations.vertex_ids.len() * stages.vertex_stride);
        if let Some(evaluation) = evaluation {
            amplify::tessellate(control.as_mut(), evaluation, stages.state, table, chunk)?;
        }
        match geometry {
            Some(geometry) => amplify::run_geometry(geometry, stages.state.provoking_first, table, chunk)?,
            None => chunk.primitives.drop_adjacency(),
        }
        Ok(())
    }
}
