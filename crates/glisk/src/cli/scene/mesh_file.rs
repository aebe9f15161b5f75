//! Reads meshes: OBJ, glTF, and the built-in ones.

use std::path::Path;

use glam::{Mat3, Mat4};
use glisk::{Error, Mesh, Result};

use crate::cli::inputs::{has_suffix, read_text};
use crate::cli::output::Failure;

/// More nodes than this mean a cycle, or a tree that repeats its branches without end.
const MOST_NODES: usize = 1 << 20;
const MOST_VERTICES: usize = 1 << 25;

/// Reads the mesh that `name` names. A path is relative to `folder`.
pub fn read(name: &Path, folder: &Path) -> Result<Mesh> {
    let path = folder.join(name);
    let mesh = match name.to_str() {
        Some("cube") => Ok(Mesh::cube()),
        Some("sphere") => Ok(Mesh::sphere()),
        Some("plane") => Ok(Mesh::plane()),
        _ if has_suffix(name, "obj") => obj(&read_text(&path)?),
        _ if has_suffix(name, "gltf") || has_suffix(name, "glb") => gltf(&path),
        _ => Err("a mesh is an .obj, .gltf or .glb file, or cube, sphere or plane".into()),
    };
    mesh.and_then(|mesh| Ok(mesh.complete()?)).map_err(|error| Error::file(path, error))
}

fn append(whole: &mut Mesh, part: Mesh) -> Result<(), Failure> {
    let (part, first) = (part.complete()?, whole.positions.len() as u32);
    whole.indices.extend(part.indices.as_chunks::<3>().0.as_flattened().iter().map(|index| first + index));
    whole.positions.extend(part.positions);
    whole.normals.extend(part.normals);
    whole.uvs.extend(part.uvs);
    whole.colors.extend(part.colors);
    if whole.positions.len() > MOST_VERTICES || whole.indices.len() > 6 * MOST_VERTICES {
        return Err(format!("a mesh has at most {MOST_VERTICES} vertices, and twice as many triangles").into());
    }
    Ok(())
}

fn obj(text: &str) -> Result<Mesh, Failure> {
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, |_| Ok(Default::default()))?;
    let mut whole = Mesh::default();
    for tobj::Model { mesh, .. } in models.into_iter().filter(|model| !model.mesh.indices.is_empty()) {
        let part = Mesh {
            positions: mesh.positions.as_chunks().0.into(),
            normals: mesh.normals.as_chunks().0.into(),
            uvs: mesh.texcoords.as_chunks().0.into(),
            colors: mesh.vertex_color.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 1.0]).collect(),
            indices: mesh.indices,
        };
        append(&mut whole, part)?;
    }
    Ok(whole)
}

/// All the triangles of the default scene, placed by their nodes.
fn gltf(path: &Path) -> Result<Mesh, Failure> {
    let gltf::Gltf { document, blob } = gltf::Gltf::open(path)?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob)?;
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
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            check_accessors(&primitive)?;
            if let Some(part) = gltf_primitive(&primitive, &buffers, transform) {
                append(&mut whole, part)?;
            }
        }
    }
    Ok(whole)
}

/// The reader takes it on trust that each accessor has a type that glTF allows for its use.
fn check_accessors(primitive: &gltf::Primitive) -> Result<(), Failure> {
    use gltf::Semantic::{Colors, Normals, Positions, TexCoords};
    use gltf::accessor::DataType::{F32, U8, U16, U32};
    use gltf::accessor::Dimensions::{Scalar, Vec2, Vec3, Vec4};
    let attributes = primitive.attributes().map(|(semantic, accessor)| (Some(semantic), accessor));
    for (semantic, accessor) in attributes.chain(primitive.indices().map(|accessor| (None, accessor))) {
        let ty = (accessor.dimensions(), accessor.data_type());
        let allowed = match semantic {
            None => matches!(ty, (Scalar, U8 | U16 | U32)),
            Some(Positions | Normals) => ty == (Vec3, F32),
            Some(TexCoords(0)) => matches!(ty, (Vec2, U8 | U16 | F32)),
            Some(Colors(0)) => matches!(ty, (Vec3 | Vec4, U8 | U16 | F32)),
            Some(_) => continue,
        };
        let overlaps = accessor.view().and_then(|view| view.stride()).is_some_and(|stride| stride < accessor.size());
        if !allowed || overlaps || !(1..=6 * MOST_VERTICES).contains(&accessor.count()) {
            return Err(format!("accessor {} has the wrong type, stride or count", accessor.index()).into());
        }
    }
    Ok(())
}

/// Points and lines give `None`.
fn gltf_primitive(primitive: &gltf::Primitive, buffers: &[gltf::buffer::Data], transform: Mat4) -> Option<Mesh> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let place = |point: [f32; 3]| transform.transform_point3(point.into()).to_array();
    let positions: Vec<_> = reader.read_positions()?.map(place).collect();
    let order: Vec<u32> =
        reader.read_indices().map_or_else(|| (0..positions.len() as u32).collect(), |it| it.into_u32().collect());
    let triples = order.array_windows();
    let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
        gltf::mesh::Mode::Triangles => order.as_chunks().0.into(),
        gltf::mesh::Mode::TriangleFan => triples.map(|&[_, b, c]| [order[0], b, c]).collect(),
        gltf::mesh::Mode::TriangleStrip => {
            triples.enumerate().map(|(at, &[a, b, c])| [[a, b, c], [b, a, c]][at % 2]).collect()
        }
        _ => return None,
    };
    if transform.determinant() < 0.0 {
        triangles.iter_mut().for_each(|corners| corners.reverse());
    }
    let turn = Mat3::from_mat4(transform).inverse().transpose();
    let normals = reader.read_normals().into_iter().flatten();
    // glTF has `v = 0` at the top of a picture.
    let uvs = reader.read_tex_coords(0).into_iter().flat_map(|it| it.into_f32()).map(|[u, v]| [u, 1.0 - v]);
    Some(Mesh {
        positions,
        normals: normals.map(|normal| (turn * glam::Vec3::from(normal)).normalize_or_zero().into()).collect(),
        uvs: uvs.collect(),
        colors: reader.read_colors(0).into_iter().flat_map(|it| it.into_rgba_f32()).collect(),
        indices: triangles.into_flattened(),
    })
}
