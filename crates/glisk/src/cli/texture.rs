//! Textures from picture files, and generated ones.

use std::path::Path;

use glisk::sema::{Dimension, TextureType};
use glisk::{Error, Filter, Format, Result, Sampler, Texture, TextureKind, Wrap};
use image::{DynamicImage, ImageDecoder};

/// Splits the words that choose a filter and a wrap mode off the end of `wood.png:nearest:clamp`.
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
        "nearest" => filter(Filter::Nearest, None),
        "linear" => filter(Filter::Linear, None),
        "mipmap" => filter(Filter::Linear, Some(Filter::Linear)),
        "repeat" => wrap(Wrap::Repeat),
        "clamp" => wrap(Wrap::ClampToEdge),
        "mirror" => wrap(Wrap::MirroredRepeat),
        _ => (text, default),
    }
}

/// The shape of texture that a sampler or an image reads.
pub fn kind_of(ty: TextureType) -> TextureKind {
    match (ty.dimension, ty.arrayed) {
        (Dimension::D1, false) => TextureKind::D1,
        (Dimension::D1, true) => TextureKind::D1Array,
        (Dimension::D2, false) => TextureKind::D2,
        (Dimension::D2, true) => TextureKind::D2Array,
        (Dimension::D3, _) => TextureKind::D3,
        (Dimension::Cube, false) => TextureKind::Cube,
        (Dimension::Cube, true) => TextureKind::CubeArray,
        (Dimension::Rect, _) => TextureKind::Rect,
        (Dimension::Buffer, _) => TextureKind::Buffer,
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
        let size = match kind {
            TextureKind::D1 | TextureKind::D1Array | TextureKind::Buffer => [256, 1, 1],
            TextureKind::D3 => [32; 3],
            TextureKind::Cube | TextureKind::CubeArray => [128, 128, 6],
            _ => [256, 256, 1],
        };
        let texture = Texture::new(kind, Format::Rgba8, size, Texture::ALL_LEVELS)?;
        let [width, height, depth] = size;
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

/// Reads a picture. A cube map, a volume or an array is a column of squares, the first at the top.
pub fn read(path: &Path, kind: TextureKind, format: Option<Format>) -> Result<Texture> {
    let mut picture = decode(path).map_err(|error| Error::file(path, error))?;
    let (width, height) = (picture.width(), picture.height());
    let layered = matches!(kind, TextureKind::Cube | TextureKind::CubeArray | TextureKind::D3 | TextureKind::D2Array);
    if layered && (!height.is_multiple_of(width) || kind == TextureKind::Cube && height != 6 * width) {
        return Err(Error::file(
            path,
            "this sampler needs a column of squares: six for a cube map, or one for each layer",
        ));
    }
    let size = match kind {
        _ if layered => [width, width, height / width],
        TextureKind::D1Array => [width, 1, height],
        _ => [width, height, 1],
    };
    if !layered {
        picture.apply_orientation(image::metadata::Orientation::FlipVertical);
    }
    let deep = picture.color().bytes_per_pixel() > picture.color().channel_count();
    let format = format.unwrap_or(if deep { Format::Rgba32F } else { Format::Rgba8 });
    let texture = Texture::new(kind, format, size, Texture::ALL_LEVELS).map_err(|error| Error::file(path, error))?;
    if format == Format::Rgba8 {
        texture.write_bytes(0, &picture.into_rgba8())?;
    } else {
        let (pixels, scale) = (picture.into_rgba32f(), if format.is_integer() { 255.0 } else { 1.0 });
        texture.fill(0, |[x, y, z]| pixels.get_pixel(x, z * size[1] + y).0.map(|value| f64::from(value * scale)))?;
    }
    texture.generate_mipmaps();
    Ok(texture)
}

fn decode(path: &Path) -> image::ImageResult<DynamicImage> {
    let mut decoder = image::ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let mut budget = image::Limits::default();
    budget.max_alloc = Some(1 << 30);
    budget.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}
