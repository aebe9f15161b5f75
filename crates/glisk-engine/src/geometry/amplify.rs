//! Tessellation and the geometry shader, each of which replaces a chunk's vertices and primitives with new ones.

use std::iter::repeat_n;

use glisk_sema::{Primitive, StageLayout};

use super::tessellator::Pattern;
use super::{Chunk, Step, Table};
use crate::codegen::interface::TESS_LEVELS;
use crate::codegen::{MAX_LANES, slots};
use crate::raster::VertexFormat;
use crate::run::Runner;
use crate::{DrawState, Error, Result, Topology};

type Running<'a> = Step<'a, Runner<'a>>;

/// About how many words a geometry shader has room to write in one run.
const GEOMETRY_ROOM: usize = 1 << 18;
/// The most words of vertices that one chunk may grow to.
const MAX_RECORD_WORDS: usize = 1 << 28;

/// The records of these vertices, one after another.
fn gather(records: &[u32], stride: usize, indices: &[u32]) -> Vec<u32> {
    let mut gathered = Vec::with_capacity(indices.len() * stride);
    indices.iter().for_each(|&index| gathered.extend_from_slice(&records[index as usize * stride..][..stride]));
    gathered
}

pub(super) fn tessellate(
    control: Option<&mut Running>,
    evaluation: &mut Running,
    state: &DrawState,
    table: &mut Table,
    chunk: &mut Chunk,
) -> Result<()> {
    let ids = std::mem::take(&mut chunk.primitives.ids);
    let stride = control.as_ref().map_or(evaluation.input, |control| control.input).format.stride;
    let mut vertices = gather(&chunk.records, stride, &chunk.primitives.indices);
    let patch_stride = evaluation.input.patch.stride as usize;
    let mut patches = vec![0; ids.len() * patch_stride];
    match control {
        Some(control) => vertices = run_control(control, table, &ids, &vertices, &mut patches)?,
        None => {
            let levels = state.outer_levels.iter().chain(&state.inner_levels).map(|level| level.to_bits());
            patches
                .chunks_mut(patch_stride)
                .for_each(|patch| patch.iter_mut().zip(levels.clone()).for_each(|(to, level)| *to = level));
        }
    }

    let primitives = &mut chunk.primitives;
    primitives.reset(Pattern::corners(evaluation.layout));
    let (mut points, mut pattern, mut last_levels) = (Vec::new(), Pattern::default(), &[][..]);
    for ((number, &id), patch) in (0..).zip(&ids).zip(patches.chunks(patch_stride)) {
        if patch[TESS_LEVELS] != *last_levels {
            last_levels = &patch[TESS_LEVELS];
            let level = |index: usize| f32::from_bits(last_levels[index]);
            pattern = Pattern::new(evaluation.layout, [0, 1, 2, 3].map(level), [4, 5].map(level));
        }
        primitives.indices.extend(pattern.indices.iter().map(|index| index + points.len() as u32));
        primitives.ids.extend(repeat_n(id, pattern.indices.len() / primitives.corners));
        points.extend(pattern.points.iter().map(|[u, v, w]| [u.to_bits(), v.to_bits(), w.to_bits(), number, id]));
    }

    table.start(points.len());
    (0..5).for_each(|column| table.add_column(points.iter().map(|point| point[column])));
    let stride = evaluation.output.format.stride;
    chunk.records.resize(table.padded * stride, 0);
    evaluation.kernel.run(&[
        (slots::WORK, table.words[..].into()),
        (slots::INPUT, vertices[..].into()),
        (slots::EXTRA, patches[..].into()),
        (slots::OUTPUT, (&mut chunk.records[..]).into()),
    ])?;
    chunk.records.truncate(points.len() * stride);
    Ok(())
}

/// Runs all the patches as one workgroup, and gives their new vertices.
fn run_control(
    control: &mut Running,
    table: &mut Table,
    ids: &[u32],
    vertices: &[u32],
    patches: &mut [u32],
) -> Result<Vec<u32>> {
    let per_patch = control.layout.output_vertices.unwrap_or(1) as usize;
    let invocations = ids.len() * per_patch;
    table.start(invocations);
    table.add_column(ids.iter().flat_map(|&id| repeat_n(id, per_patch)));
    let mut output = vec![0; invocations * control.output.format.stride];
    let buffers = [
        (slots::WORK, table.words[..].into()),
        (slots::INPUT, vertices.into()),
        (slots::EXTRA, patches.into()),
        (slots::OUTPUT, (&mut output[..]).into()),
    ];
    control.kernel.run_together(invocations as u32, &buffers)?;
    Ok(output)
}

/// The most vertices that a geometry shader makes of one primitive, or 1 if it can make none.
pub(super) fn vertices_per_primitive(layout: &StageLayout) -> u32 {
    layout.output_vertices.unwrap_or(0).max(1) * layout.invocations.unwrap_or(1)
}

pub(super) fn run_geometry(
    geometry: &mut Running,
    provoking_first: bool,
    table: &mut Table,
    chunk: &mut Chunk,
) -> Result<()> {
    let (layout, stride) = (geometry.layout, geometry.output.format.stride);
    let (repeats, room) =
        (layout.invocations.unwrap_or(1) as usize, layout.output_vertices.unwrap_or(0) as usize * stride);
    let topology = match layout.output_primitive {
        Some(Primitive::TriangleStrip) => Topology::TriangleStrip,
        Some(Primitive::LineStrip) => Topology::LineStrip,
        _ => Topology::Points,
    };
    let (records, primitives) = (std::mem::take(&mut chunk.records), std::mem::take(&mut chunk.primitives));
    chunk.primitives.reset(topology.corners());
    let at_once =
        (GEOMETRY_ROOM / (vertices_per_primitive(layout) as usize * stride)).max(MAX_LANES as usize / repeats).max(1);
    let (mut output, mut counts) = (vec![0; at_once.min(primitives.ids.len()) * repeats * room], Vec::new());
    for (indices, ids) in primitives.indices.chunks(at_once * primitives.corners).zip(primitives.ids.chunks(at_once)) {
        let ids = ids.iter().flat_map(|&id| repeat_n(id, repeats));
        table.start(indices.len() / primitives.corners * repeats);
        table.add_column(ids.clone());
        counts.resize(table.padded, 0);
        geometry.kernel.run(&[
            (slots::WORK, table.words[..].into()),
            (slots::INPUT, gather(&records, geometry.input.format.stride, indices)[..].into()),
            (slots::EXTRA, (&mut counts[..]).into()),
            (slots::OUTPUT, (&mut output[..]).into()),
        ])?;
        for (invocation, (id, &count)) in ids.zip(&counts).enumerate() {
            for record in output[invocation * room..][..count as usize * stride].chunks(stride) {
                add_vertex(chunk, record, topology, provoking_first, id);
            }
        }
        if chunk.records.len() > MAX_RECORD_WORDS {
            return Err(Error::Limit(
                "the geometry shader makes more than 1 GiB of vertices from a few patches".into(),
            ));
        }
    }
    Ok(())
}

/// Appends an emitted vertex, and the primitive that it completes.
fn add_vertex(chunk: &mut Chunk, record: &[u32], topology: Topology, provoking_first: bool, id: u32) {
    let before = record[VertexFormat::WINDOW];
    let strip_start = (chunk.records.len() / record.len()) as u32 - before;
    chunk.records.extend_from_slice(record);
    if let Some(last) = topology.primitives(before + 1).checked_sub(1) {
        topology
            .visit(last, last + 1, provoking_first, |position| chunk.primitives.indices.push(strip_start + position));
        chunk.primitives.ids.push(id);
    }
}
