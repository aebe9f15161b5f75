//! Reads a cube map from a folder with a picture for each face.

use std::path::{Path, PathBuf};

use glisk::{Error, Result};
use image::{DynamicImage, GenericImageView, ImageBuffer, Pixel};
use rayon::prelude::*;

use super::inputs::walk;
use super::picture_reader::read_picture;

/// How the stem of each face's file may end, in the order +x, -x, +y, -y, +z, -z.
const FACES: [[&str; 3]; 6] = [
    ["right", "px", "posx"],
    ["left", "nx", "negx"],
    ["top", "py", "posy"],
    ["bottom", "ny", "negy"],
    ["front", "pz", "posz"],
    ["back", "nz", "negz"],
];

/// The faces as one column, the first at the top.
pub fn read(folder: &Path) -> Result<DynamicImage> {
    let files = walk(folder)?;
    let paths: Vec<_> = FACES.iter().map(|names| find(names, &files, folder)).collect::<Result<_>>()?;
    let faces: Vec<_> = paths.par_iter().map(|path| read_picture(path)).collect::<Result<_>>()?;
    let side = faces[0].width();
    if let Some((path, face)) = paths.iter().zip(&faces).find(|(_, face)| face.dimensions() != (side, side)) {
        let (width, height) = face.dimensions();
        return Err(Error::file(path, format!("it is {width}x{height}, but each face must be {side}x{side}")));
    }
    Ok(match faces.iter().all(|face| face.color().bytes_per_pixel() == face.color().channel_count()) {
        true => column(side, faces.into_iter().map(DynamicImage::into_rgba8)).into(),
        false => column(side, faces.into_iter().map(DynamicImage::into_rgba32f)).into(),
    })
}

fn find<'a>(names: &[&str; 3], files: &'a [PathBuf], folder: &Path) -> Result<&'a PathBuf> {
    let fits = |path: &&PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace(['_', '-'], "");
        names.iter().any(|name| stem.ends_with(name))
    };
    match Vec::from_iter(files.iter().filter(fits))[..] {
        [only] => Ok(only),
        ref found => {
            let ([a, b, c], count) = (names, found.len());
            let problem = format!("a cube map needs one file whose name ends in `{a}`, `{b}` or `{c}`, not {count}");
            Err(Error::file(folder, problem))
        }
    }
}

type Picture<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

fn column<P: Pixel>(side: u32, faces: impl Iterator<Item = Picture<P>>) -> Picture<P> {
    let mut samples = Vec::new();
    faces.for_each(|face| samples.extend_from_slice(&face));
    Picture::from_raw(side, 6 * side, samples).expect("there are six squares")
}
