//! Reads meshes: OBJ, glTF, and the built-in ones.

use std::path::Path;

use glisk::{Error, Mesh, Result};

use super::gltf_file;
use crate::cli::inputs::{has_suffix, read_bytes};
use crate::cli::output::Failure;

pub const MOST_VERTICES: usize = 1 << 25;
pub const MOST_INDICES: usize = 6 * MOST_VERTICES;

/// Reads the mesh that `name` names. A path is relative to `folder`.
pub fn read(name: &Path, folder: &Path) -> Result<Mesh> {
    let path = folder.join(name);
    let mesh = match name.to_str() {
        Some("cube") => Ok(Mesh::cube()),
        Some("sphere") => Ok(Mesh::sphere()),
        Some("plane") => Ok(Mesh::plane()),
        _ if has_suffix(name, "obj") => obj(&encoding_rs::UTF_8.decode(&read_bytes(&path)?).0),
        _ if has_suffix(name, "gltf") || has_suffix(name, "glb") => {
            gltf_file::read(read_bytes(&path)?, path.parent().unwrap_or(folder))
        }
        _ => Err("a mesh is an .obj, .gltf or .glb file, or cube, sphere or plane".into()),
    };
    mesh.and_then(|mesh| Ok(mesh.complete()?)).map_err(|error| Error::file(path, error))
}

pub fn append(whole: &mut Mesh, part: Mesh) -> Result<(), Failure> {
    let (mut part, first) = (part.complete()?, whole.positions.len() as u32);
    part.indices.truncate(part.indices.len() / 3 * 3);
    if first == 0 {
        *whole = part;
    } else {
        whole.indices.extend(part.indices.iter().map(|index| first + index));
        whole.positions.extend(part.positions);
        whole.normals.extend(part.normals);
        whole.uvs.extend(part.uvs);
        whole.colors.extend(part.colors);
    }
    if whole.positions.len() > MOST_VERTICES || whole.indices.len() > MOST_INDICES {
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
