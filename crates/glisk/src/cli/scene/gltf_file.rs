//! Reads the triangles of a glTF file. Sections are those of the glTF 2.0 specification.

use std::path::Path;

use glam::{Mat3, Mat4, Vec3};
use glisk::Mesh;
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::Dimensions;
use gltf::buffer::{Data, Source, View};
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};

use super::mesh_file::{MOST_INDICES, MOST_VERTICES, append};
use crate::cli::output::Failure;

/// More nodes than this mean a cycle, or a tree that repeats its branches without end.
const MOST_NODES: usize = 1 << 20;

/// All the triangles of the default scene, placed by their nodes. Other files are looked for in `folder`.
pub fn read(bytes: Vec<u8>, folder: &Path) -> Result<Mesh, Failure> {
    let (document, buffers) = load(bytes, folder)?;
    let scene = document.default_scene().or_else(|| document.scenes().next()).ok_or("it has no scene")?;
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut whole, mut met) = (Mesh::default(), 0);
    while let Some((node, outer)) = waiting.pop() {
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        met += node.children().len();
        if met > MOST_NODES {
            return Err(format!("it has more than {MOST_NODES} nodes, or a node that contains itself").into());
        }
        waiting.extend(node.children().map(|child| (child, transform)));
        // Only its joints place a skinned mesh (3.7.3.2), so this draws it in its bind pose.
        let transform = if node.skin().is_some() { Mat4::IDENTITY } else { transform };
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            check_accessors(&primitive)?;
            if let Some(part) = triangles(&primitive, &buffers, transform) {
                append(&mut whole, if part.normals.is_empty() { with_flat_normals(&part.complete()?) } else { part })?;
            }
        }
    }
    Ok(whole)
}

/// The `gltf` crate panics on a few faults, which are looked for first.
fn load(bytes: Vec<u8>, folder: &Path) -> Result<(Document, Vec<Data>), Failure> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = bytes[..]
        && let length = u32::from_le_bytes([a, b, c, d]) as usize
        && !(12..=bytes.len()).contains(&length)
    {
        return Err(format!("it has {} bytes, but its header says {length}", bytes.len()).into());
    }
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes))?;
    drop(bytes);
    let json = document.into_json();
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if let Some(index) = primitives.flat_map(|it| it.attributes.values()).find(|&&index| json.get(index).is_none()) {
        return Err(format!("there is no accessor {index}").into());
    }
    let document = Document::from_json(json)?;
    for buffer in document.buffers() {
        if let Source::Uri(uri) = buffer.source()
            && !uri.starts_with("data:")
            && !percent_encoding::percent_decode_str(uri).decode_utf8().is_ok_and(|name| folder.join(&*name).is_file())
        {
            return Err(format!("its buffer `{}` is not a file beside it", uri.escape_debug()).into());
        }
    }
    let buffers = gltf::import_buffers(&document, Some(folder), blob)?;
    Ok((document, buffers))
}

/// The reader takes it on trust that each accessor has a type that glTF allows for its use (3.7.2.1), and passes over
/// one whose bytes are missing.
fn check_accessors(primitive: &Primitive) -> Result<(), Failure> {
    let vertices = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    let attributes = primitive.attributes().map(|(semantic, accessor)| (Some(semantic), accessor));
    for (semantic, accessor) in attributes.chain(primitive.indices().map(|accessor| (None, accessor))) {
        let ty = (accessor.dimensions(), accessor.data_type());
        let allowed = match semantic {
            None => matches!(ty, (Dimensions::Scalar, U8 | U16 | U32)),
            Some(Semantic::Positions | Semantic::Normals) => ty == (Dimensions::Vec3, F32),
            Some(Semantic::TexCoords(0)) => matches!(ty, (Dimensions::Vec2, U8 | U16 | F32)),
            Some(Semantic::Colors(0)) => matches!(ty, (Dimensions::Vec3 | Dimensions::Vec4, U8 | U16 | F32)),
            Some(_) => continue,
        };
        let most = if semantic.is_some() { MOST_VERTICES } else { MOST_INDICES };
        let problem = match accessor.count() {
            _ if !allowed => "has the wrong type".into(),
            count if !(1..=most).contains(&count) => format!("must have from 1 to {most} elements"),
            count if semantic.is_some() && count != vertices => format!("has {count} elements for {vertices} vertices"),
            _ if !has_its_bytes(&accessor) => "does not fit in its buffer view, or that in its buffer".into(),
            _ => continue,
        };
        return Err(format!("accessor {} {problem}", accessor.index()).into());
    }
    Ok(())
}

/// 3.6.2.4
fn has_its_bytes(accessor: &Accessor) -> bool {
    let fits = |view: View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end = offset.saturating_add(stride.saturating_mul(count.saturating_sub(1))).saturating_add(size);
        let is_in_buffer = view.offset().saturating_add(view.length()) <= view.buffer().length();
        count > 0 && stride >= size && end <= view.length() && is_in_buffer
    };
    accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.count(), accessor.size()))
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && fits(values.view(), values.offset(), sparse.count(), accessor.size())
        })
}

/// Points and lines give `None`.
fn triangles(primitive: &Primitive, buffers: &[Data], transform: Mat4) -> Option<Mesh> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let place = |point: [f32; 3]| transform.transform_point3(point.into()).to_array();
    let positions: Vec<_> = reader.read_positions()?.map(place).collect();
    let order: Vec<u32> =
        reader.read_indices().map_or_else(|| (0..positions.len() as u32).collect(), |it| it.into_u32().collect());
    let triples = order.array_windows();
    let mut indices = match primitive.mode() {
        gltf::mesh::Mode::Triangles => order,
        gltf::mesh::Mode::TriangleFan => triples.flat_map(|&[_, b, c]| [order[0], b, c]).collect(),
        gltf::mesh::Mode::TriangleStrip => {
            triples.enumerate().flat_map(|(at, &[a, b, c])| [[a, b, c], [b, a, c]][at % 2]).collect()
        }
        _ => return None,
    };
    if transform.determinant() < 0.0 {
        indices.chunks_mut(3).for_each(<[u32]>::reverse);
    }
    let turn = Mat3::from_mat4(transform).inverse().transpose();
    let normals = reader.read_normals().into_iter().flatten();
    // glTF has `v = 0` at the top of a picture.
    let uvs = reader.read_tex_coords(0).into_iter().flat_map(|it| it.into_f32()).map(|[u, v]| [u, 1.0 - v]);
    Some(Mesh {
        positions,
        normals: normals.map(|normal| (turn * Vec3::from(normal)).normalize_or_zero().into()).collect(),
        uvs: uvs.collect(),
        colors: reader.read_colors(0).into_iter().flat_map(|it| it.into_rgba_f32()).collect(),
        indices,
    })
}

/// A primitive with no normals must get flat ones (3.7.2.1). They come from giving each corner a vertex of its own.
fn with_flat_normals(mesh: &Mesh) -> Mesh {
    fn at_corners<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<T> {
        mesh.indices.iter().map(|&index| values[index as usize]).collect()
    }
    Mesh {
        positions: at_corners(mesh, &mesh.positions),
        normals: Vec::new(),
        uvs: at_corners(mesh, &mesh.uvs),
        colors: at_corners(mesh, &mesh.colors),
        indices: (0..mesh.indices.len() as u32).collect(),
    }
}
