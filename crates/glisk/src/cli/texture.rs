//! Textures from picture files, and generated ones.

use std::path::Path;

use glisk::sema::Scalar;
use glisk::{Error, Filter, Format, Result, Sampler, Texture, TextureKind, Wrap};
use image::DynamicImage;

use super::cube_folder;
use super::picture_reader::read_picture;

/// Splits the words that choose a filter, a wrap mode or sRGB off the end of `wood.png:nearest:clamp`.
pub fn split_sampler(text: &str, default: Sampler) -> (&str, Sampler) {
    let Some((rest, word)) = text.rsplit_once(':') else { return (text, default) };
    let filter = |filter, mip| {
        let (source, sampler) = split_sampler(rest, default);
        (source, Sampler { mag: filter, min: filter, mip, ..sampler })
    };
    let wrap = |wrap| {
        let (source, sampler) = split_sampler(rest, default);
        (source, Sampler { wrap: [wrap; 3], ..sampler })
    };
    match word {
        "srgb" => split_sampler(rest, default),
        "nearest" => filter(Filter::Nearest, None),
        "linear" => filter(Filter::Linear, None),
        "mipmap" => filter(Filter::Linear, Some(Filter::Linear)),
        "repeat" => wrap(Wrap::Repeat),
        "clamp" => wrap(Wrap::ClampToEdge),
        "mirror" => wrap(Wrap::MirroredRepeat),
        _ => (text, default),
    }
}

/// A texture that needs no file.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Pattern {
    /// Independent random values in all four channels
    Noise,
    /// Eight by eight light and dark squares
    Checker,
    Black,
    White,
}

impl Pattern {
    pub fn texture(self, kind: TextureKind) -> Result<Texture> {
        let size @ [width, height, depth] = usual_size(kind);
        let texture = Texture::new(kind, Format::Rgba8, size, all_levels(kind))?;
        let texel = |index: u32| {
            let [x, y, z] = [index % width, index / width % height, index / (width * height)];
            match self {
                Pattern::Noise => noise(x, y, z),
                Pattern::Checker if [x, y, z].map(|it| it * 8 / width).iter().sum::<u32>() % 2 == 0 => 0xff40_4040,
                Pattern::Checker => 0xffe0_e0e0,
                Pattern::Black => 0xff00_0000,
                Pattern::White => 0xffff_ffff,
            }
        };
        texture.write_words(0, (0..width * height * depth).map(texel))?;
        texture.generate_mipmaps();
        Ok(texture)
    }
}

/// The size of a texture that no file gives one.
pub fn usual_size(kind: TextureKind) -> [u32; 3] {
    match kind {
        TextureKind::D1 | TextureKind::D1Array | TextureKind::Buffer => [256, 1, 1],
        TextureKind::D3 => [32; 3],
        TextureKind::Cube | TextureKind::CubeArray => [128, 128, 6],
        _ => [256, 256, 1],
    }
}

/// A multisample texture has samples in place of levels, and a picture fills one.
fn all_levels(kind: TextureKind) -> u32 {
    if matches!(kind, TextureKind::D2Multisample | TextureKind::D2MultisampleArray) { 1 } else { Texture::ALL_LEVELS }
}

pub fn widest_format(scalar: Scalar) -> Format {
    match scalar {
        Scalar::Int => Format::Rgba32I,
        Scalar::Uint => Format::Rgba32Ui,
        _ => Format::Rgba32F,
    }
}

/// Green repeats red, and alpha blue, 37 texels to the right and 17 up. Shadertoy's noise is made so, and many shaders
/// rely on it to get two layers of 3D noise from one lookup.
fn noise(x: u32, y: u32, z: u32) -> u32 {
    let red_and_blue = |x: u32, y: u32| {
        let seed = ((x % 256) | (y % 256) << 8 | z << 16) + 1;
        let mix = |bits: u32, factor: u32| (bits ^ bits >> 15).wrapping_mul(factor);
        [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d].into_iter().fold(seed, mix) >> 8 & 0x00ff_00ff
    };
    red_and_blue(x, y) | red_and_blue(x + 256 - 37, y + 256 - 17) << 8
}

/// What a picture is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Sampler,
    /// A sampler that turns 8-bit colours from sRGB to linear.
    SrgbSampler,
    /// An image uniform, which has no mipmaps.
    Image(Format),
}

/// Reads a picture. A cube map, a volume or an array is a column of squares, the first at the top.
pub fn read(path: &Path, kind: TextureKind, usage: Usage) -> Result<Texture> {
    let is_folder = kind == TextureKind::Cube && path.is_dir();
    let mut picture = if is_folder { cube_folder::read(path)? } else { read_picture(path)? };
    let (width, height) = (picture.width(), picture.height());
    let layered = matches!(kind, TextureKind::Cube | TextureKind::CubeArray | TextureKind::D3 | TextureKind::D2Array);
    if layered && (!height.is_multiple_of(width) || kind == TextureKind::Cube && height != 6 * width) {
        let needs = match kind {
            TextureKind::Cube => "a column of six squares, or a folder with a picture for each face",
            _ => "a column of squares, one for each layer",
        };
        return Err(Error::file(path, format!("it is {width}x{height}, but a {kind} texture needs {needs}")));
    }
    let size = match kind {
        _ if layered => [width, width, height / width],
        TextureKind::D1Array => [width, 1, height],
        _ => [width, height, 1],
    };
    if !layered {
        picture.apply_orientation(image::metadata::Orientation::FlipVertical);
    }
    let format = match (usage, picture.color().bytes_per_pixel() / picture.color().channel_count()) {
        (Usage::Image(format), _) => format,
        (Usage::SrgbSampler, 1) => Format::Srgb8Alpha8,
        (Usage::SrgbSampler, _) => return Err(Error::file(path, "`:srgb` is only for pictures of 8 bits a channel")),
        (_, 1) => Format::Rgba8,
        (_, 2) => Format::Rgba16,
        _ => Format::Rgba32F,
    };
    let levels = if matches!(usage, Usage::Image(_)) { 1 } else { all_levels(kind) };
    let texture = Texture::new(kind, format, size, levels).map_err(|error| Error::file(path, error))?;
    fill(&texture, picture)?;
    texture.generate_mipmaps();
    Ok(texture)
}

/// An integer sampler reads a picture's stored numbers, from 0 to 255 or 65535.
pub fn for_scalar(texture: Texture, scalar: Scalar) -> Result<Texture> {
    let bits = match texture.format() {
        Format::Rgba8 if scalar.is_integer() => 8,
        Format::Rgba16 if scalar.is_integer() => 16,
        _ => return Ok(texture),
    };
    let split = |word: u32| (0..32).step_by(bits).map(move |shift| word >> shift & ((1 << bits) - 1));
    let integers = Texture::new(texture.kind(), widest_format(scalar), texture.size(0), 1)?;
    integers.write_words(0, Vec::from_iter(texture.read_words(0)?.into_iter().flat_map(split)).into_iter())?;
    Ok(integers)
}

/// Takes the picture, so that it is freed before the mipmaps are made.
fn fill(texture: &Texture, picture: DynamicImage) -> glisk::engine::Result<()> {
    match (texture.format(), picture) {
        (Format::Rgba8 | Format::Srgb8Alpha8, DynamicImage::ImageRgb8(pixels)) => {
            let opaque = |&[red, green, blue]: &[u8; 3]| u32::from_le_bytes([red, green, blue, u8::MAX]);
            texture.write_words(0, pixels.as_chunks().0.iter().map(opaque))
        }
        (Format::Rgba8 | Format::Srgb8Alpha8, picture) => texture.write_bytes(0, &picture.into_rgba8()),
        (Format::Rgba16, picture) => {
            let pair = |&[low, high]: &[u16; 2]| u32::from(low) | u32::from(high) << 16;
            texture.write_words(0, picture.into_rgba16().as_chunks().0.iter().map(pair))
        }
        (Format::Rgba32F, picture) => texture.write_words(0, picture.into_rgba32f().iter().map(|it| it.to_bits())),
        (format, picture) => {
            let (pixels, height) = (picture.into_rgba32f(), texture.size(0)[1]);
            let scale = if format.is_integer() { 255.0 } else { 1.0 };
            texture.fill(0, |[x, y, z]| pixels.get_pixel(x, z * height + y).0.map(|value| f64::from(value * scale)))
        }
    }
}
