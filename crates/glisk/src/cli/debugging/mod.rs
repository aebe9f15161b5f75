//! What `--sanitize`, `--precision` and `glisk debug` do.

pub mod annotate;
pub mod compare;
pub mod difference;
pub mod precision;
pub mod sanitize;
pub mod watch;

use glisk::{Format, Result, Surface, Texture, TextureKind};

/// A picture from RGBA pixels, the bottom row first.
fn surface([width, height]: [u32; 2], pixels: &[u8]) -> Result<Surface> {
    let texture = Texture::new(TextureKind::D2, Format::Rgba8, [width, height, 1], 1)?;
    texture.write_bytes(0, pixels)?;
    Ok(Surface::from_texture(&texture, 0)?)
}
