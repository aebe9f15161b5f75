//! In Vulkan, y points down: row 0 of a picture or a texture is its top, and depths run from 0 to 1.

use glam::{Mat4, Vec4};
use glisk_engine::{Surface, Texture, TextureKind};

use crate::{Program, Result};

/// From OpenGL's clip space to Vulkan's.
pub const CLIP_SPACE: Mat4 =
    Mat4::from_cols(Vec4::X, Vec4::NEG_Y, Vec4::new(0.0, 0.0, 0.5, 0.0), Vec4::new(0.0, 0.0, 0.5, 1.0));

/// Replaces each 2D texture with a copy that has its top row first.
pub fn flip_textures(program: &mut Program) -> Result<()> {
    for (texture, _) in program.bindings.textures.values_mut().filter(|(texture, _)| texture.kind() == TextureKind::D2)
    {
        let flipped = Texture::new(TextureKind::D2, texture.format(), texture.size(0), texture.levels())?;
        for level in 0..texture.levels() {
            write_flipped(&flipped, level, &texture.read_words(level)?)?;
        }
        *texture = flipped;
    }
    Ok(())
}

/// A copy that has the bottom row first, like every other picture.
pub fn flip_picture(picture: &Surface) -> Result<Surface> {
    let [width, height] = picture.size();
    let texture = Texture::new(TextureKind::D2, picture.format(), [width, height, 1], 1)?;
    write_flipped(&texture, 0, &picture.read_words(0)?)?;
    Ok(Surface::from_texture(&texture, 0)?)
}

fn write_flipped(texture: &Texture, level: u32, words: &[u32]) -> Result<()> {
    let rows: Vec<_> = words.rchunks(words.len() / texture.size(level)[1] as usize).collect();
    Ok(texture.write_words(level, rows.concat().into_iter())?)
}
