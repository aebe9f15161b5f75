//! The `texture`, `texparameter` and `image texture` commands.

use crate::sema::{Opaque, Scalar};
use glisk_engine::{Bindings, Channel, Compare, Filter, Format, Image, Program, Sampler, Texture, TextureKind, Wrap};

use super::Outcome;
use super::state::COMPARES;
use super::words::{Number, Words};

type Color = [f64; 4];

/// Red, green, blue, white, yellow, magenta, cyan and black.
fn wheel(index: u32) -> Color {
    let bits: u32 = [1, 2, 4, 7, 3, 5, 6, 0][index as usize % 8];
    [bits & 1, bits >> 1 & 1, bits >> 2, 1].map(f64::from)
}

const KINDS: &[(&str, TextureKind)] = &[
    ("1D", TextureKind::D1),
    ("2D", TextureKind::D2),
    ("3D", TextureKind::D3),
    ("Rect", TextureKind::Rect),
    ("Cube", TextureKind::Cube),
    ("Buffer", TextureKind::Buffer),
    ("1DArray", TextureKind::D1Array),
    ("2DArray", TextureKind::D2Array),
    ("CubeArray", TextureKind::CubeArray),
    ("2DMS", TextureKind::D2Multisample),
];

const SHADOWS: &[(&str, TextureKind)] = &[
    ("shadow1D", TextureKind::D1),
    ("shadow2D", TextureKind::D2),
    ("shadowRect", TextureKind::Rect),
    ("shadow1DArray", TextureKind::D1Array),
    ("shadow2DArray", TextureKind::D2Array),
];

const FILTERS: &[(&str, (Filter, Option<Filter>))] = &[
    ("nearest", (Filter::Nearest, None)),
    ("linear", (Filter::Linear, None)),
    ("nearest_mipmap_nearest", (Filter::Nearest, Some(Filter::Nearest))),
    ("linear_mipmap_nearest", (Filter::Linear, Some(Filter::Nearest))),
    ("nearest_mipmap_linear", (Filter::Nearest, Some(Filter::Linear))),
    ("linear_mipmap_linear", (Filter::Linear, Some(Filter::Linear))),
];

const WRAPS: &[(&str, Wrap)] = &[
    ("repeat", Wrap::Repeat),
    ("mirrored_repeat", Wrap::MirroredRepeat),
    ("clamp_to_edge", Wrap::ClampToEdge),
    ("clamp_to_border", Wrap::ClampToBorder),
    ("mirror_clamp_to_edge", Wrap::MirrorClampToEdge),
];

const CHANNELS: &[(&str, Channel)] = &[
    ("red", Channel::Red),
    ("green", Channel::Green),
    ("blue", Channel::Blue),
    ("alpha", Channel::Alpha),
    ("zero", Channel::Zero),
    ("one", Channel::One),
];

const LUMINANCE: [Channel; 4] = [Channel::Red, Channel::Red, Channel::Red, Channel::One];

const DEPTH_MODES: &[(&str, [Channel; 4])] = &[
    ("red", Channel::RGBA),
    ("luminance", LUMINANCE),
    ("intensity", [Channel::Red; 4]),
    ("alpha", [Channel::Zero, Channel::Zero, Channel::Zero, Channel::Red]),
];

pub fn format(words: &mut Words) -> Outcome<Format> {
    let name = words.word("a format")?;
    match name {
        // These leave the choice to the implementation.
        "GL_RGBA" | "GL_COMPRESSED_RGBA" => Some(Format::Rgba8),
        "GL_RGB" | "GL_COMPRESSED_RGB" => Some(Format::Rgb8),
        _ => Format::from_name(name.strip_prefix("GL_").unwrap_or(name)),
    }
    .ok_or_else(|| format!("there is no format `{name}`").into())
}

/// A size with as many numbers as a kind of texture has, as the width, the height and the depth or layers.
fn size(words: &mut Words, kind: TextureKind) -> Outcome<[u32; 3]> {
    Ok(match kind {
        TextureKind::D1 | TextureKind::Buffer => [words.uint()?, 1, 1],
        TextureKind::D1Array => [words.uint()?, 1, words.uint()?],
        TextureKind::D2 | TextureKind::Rect | TextureKind::D2Multisample => [words.uint()?, words.uint()?, 1],
        TextureKind::Cube => [words.uint()?, words.uint()?, 6],
        _ => words.uints()?,
    })
}

fn painted(
    kind: TextureKind,
    format: Format,
    size: [u32; 3],
    color: impl FnMut([u32; 3]) -> Color,
) -> Outcome<Texture> {
    let texture = Texture::new(kind, format, size, 1)?;
    texture.fill(0, color)?;
    Ok(texture)
}

pub fn bound(bindings: &Bindings, unit: u32) -> Outcome<&Texture> {
    Ok(&bindings.textures.get(&unit).ok_or_else(|| format!("unit {unit} has no texture"))?.0)
}

/// Makes a texture and binds it. Gives its unit, which `texparameter` then applies to.
pub fn texture(words: &mut Words, bindings: &mut Bindings, core: bool) -> Outcome<u32> {
    let shadow = words.optional(SHADOWS);
    let name = if shadow.is_some() { "shadow" } else { words.word("the kind of texture")? };
    let kind = shadow.or_else(|| words.optional(KINDS)).unwrap_or(TextureKind::D2);
    let (unit, mut sampler) = (words.uint()?, Sampler::new(Filter::Nearest, Wrap::ClampToEdge));
    let texture = match name {
        "rgbw" => rgbw(words, kind)?,
        "checkerboard" | "quads" => {
            sampler = Sampler { border: [1.0, 0.0, 0.0, 1.0], ..Sampler::new(Filter::Nearest, Wrap::ClampToBorder) };
            squares(words, name == "quads")?
        }
        "miptree" => {
            sampler.mip = Some(Filter::Nearest);
            let texture = Texture::new(kind, Format::Rgba8, [8, 8, 1], 4)?;
            (0..4).try_for_each(|level| texture.fill(level, |_| wheel(level)))?;
            texture
        }
        "integer" => {
            let (size, [b, a], format) = (size(words, kind)?, words.uints()?, format(words)?);
            painted(kind, format, size, |[x, y, _]| integer_texel(format, [x, y, b, a].map(f64::from)))?
        }
        "shadow" => {
            sampler.compare = Compare::Greater;
            sampler.swizzle = if core { Channel::RGBA } else { LUMINANCE };
            let size = size(words, kind)?;
            painted(kind, Format::Depth24, size, |[x, ..]| [f64::from(x) / (f64::from(size[0]) - 1.0); 4])?
        }
        "junk" => Texture::new(kind, Format::Rgba8, size(words, kind)?, 1)?,
        "storage" => {
            sampler = Sampler { min: Filter::Nearest, ..Sampler::default() };
            let (kind, format, levels) = (words.choice(KINDS)?, format(words)?, words.uint()?);
            Texture::new(kind, format, size(words, kind)?, levels)?
        }
        "data" => return fill(words, bound(bindings, unit)?).map(|()| unit),
        "mipmaps" => return bound(bindings, unit).map(Texture::generate_mipmaps).map(|()| unit),
        _ => return Err(format!("there is no command `texture {name}`").into()),
    };
    bindings.textures.insert(unit, (texture, sampler));
    Ok(unit)
}

fn rgbw(words: &mut Words, kind: TextureKind) -> Outcome<Texture> {
    match kind {
        TextureKind::D1 => painted(kind, Format::Rgba8, [4, 1, 1], |[x, ..]| wheel(x)),
        TextureKind::D3 => painted(kind, Format::Rgba8, [2; 3], |[x, y, z]| wheel(x + 2 * y + 4 * z)),
        TextureKind::D2 => {
            let size @ [width, height, _] = size(words, kind)?;
            let format = if words.is_empty() { Format::Rgba8 } else { format(words)? };
            painted(kind, format, size, |[x, y, _]| wheel(u32::from(x >= width / 2) + 2 * u32::from(y >= height / 2)))
        }
        _ => painted(kind, Format::Rgba8, size(words, kind)?, |[.., layer]| wheel(layer % 4)),
    }
}

/// Four colours in a repeating pattern of rectangles, or two in a checkerboard of four.
fn squares(words: &mut Words, four_colors: bool) -> Outcome<Texture> {
    words.choice(&[("0", ())])?;
    let size = size(words, TextureKind::D2)?;
    let [across, up] = if four_colors { words.uints()? } else { [size[0] / 2, size[1] / 2] }.map(|side| side.max(1));
    let [first, second] = [words.color()?, words.color()?];
    let colors =
        if four_colors { [first, second, words.color()?, words.color()?] } else { [first, second, second, first] };
    painted(TextureKind::D2, Format::Rgba8, size, |[x, y, _]| colors[(x / across % 2 + y / up % 2 * 2) as usize])
}

/// A texel's place and two numbers, folded into the channels that the format has.
fn integer_texel(format: Format, [x, y, b, a]: Color) -> Color {
    match format.channels() {
        1 => [x + y * b + a; 4],
        2 => [x + b, y + a, 0.0, 0.0],
        3 => [x, y, b + a, 0.0],
        _ => [x, y, b, a],
    }
}

/// Fills a level with a number for each channel of each texel. A short list is repeated.
fn fill(words: &mut Words, texture: &Texture) -> Outcome {
    let level = words.uint()?;
    let values = words.numbers(Number::Double, { *words }.count().max(1))?;
    let (mut values, channels) = (values.into_iter().cycle(), texture.format().channels());
    Ok(texture
        .fill(level, |_| std::array::from_fn(|c| (c < channels).then(|| values.next()).flatten().unwrap_or(0.0)))?)
}

pub fn parameter(words: &mut Words, bindings: &mut Bindings, unit: u32) -> Outcome {
    let kind = words.choice(KINDS)?;
    let found = bindings.textures.get_mut(&unit).filter(|(texture, _)| texture.kind() == kind);
    let (_, sampler) = found.ok_or_else(|| format!("the last texture to be made, on unit {unit}, is not {kind}"))?;
    match words.word("the parameter")? {
        "min" => (sampler.min, sampler.mip) = words.choice(FILTERS)?,
        "mag" => sampler.mag = words.choice(&FILTERS[..2])?.0,
        "wrap_s" => sampler.wrap[0] = words.choice(WRAPS)?,
        "wrap_t" => sampler.wrap[1] = words.choice(WRAPS)?,
        "wrap_r" => sampler.wrap[2] = words.choice(WRAPS)?,
        "swizzle_r" => sampler.swizzle[0] = words.choice(CHANNELS)?,
        "swizzle_g" => sampler.swizzle[1] = words.choice(CHANNELS)?,
        "swizzle_b" => sampler.swizzle[2] = words.choice(CHANNELS)?,
        "swizzle_a" => sampler.swizzle[3] = words.choice(CHANNELS)?,
        "depth_mode" => sampler.swizzle = words.choice(DEPTH_MODES)?,
        "compare_func" => sampler.compare = words.choice(COMPARES)?,
        "border_color" => sampler.border = words.floats()?,
        "lod_bias" => [sampler.lod_bias] = words.floats()?,
        "min_lod" => [sampler.min_lod] = words.floats()?,
        "max_lod" => [sampler.max_lod] = words.floats()?,
        "base_level" => sampler.base_level = words.uint()?,
        "max_level" => sampler.max_level = words.uint()?,
        other => return Err(format!("there is no texture parameter `{other}`").into()),
    }
    Ok(())
}

/// Binds level 0 of a unit's texture to the image unit of the same number: its first layer, unless `layered` follows.
pub fn image(words: &mut Words, bindings: &mut Bindings) -> Outcome {
    let (unit, _) = (words.uint()?, format(words)?);
    let image = Image { layer: (!words.eat("layered")).then_some(0), ..bound(bindings, unit)?.into() };
    bindings.images.insert(unit, image);
    Ok(())
}

/// Gives each sampler that has no texture an incomplete one, which reads (0, 0, 0, 1) (OpenGL 4.6, 11.1.3.5).
pub fn complete(program: &Program, bindings: &mut Bindings) -> Outcome {
    for (opaque, unit) in program.linked().opaques.iter().zip(program.units()) {
        if let Opaque::Sampler(ty) = opaque.opaque
            && !bindings.textures.contains_key(&unit)
        {
            let format = match ty.scalar {
                Scalar::Int => Format::R8I,
                Scalar::Uint => Format::R8Ui,
                _ => Format::R8,
            };
            let kind = TextureKind::from(ty);
            let layers = if matches!(kind, TextureKind::Cube | TextureKind::CubeArray) { 6 } else { 1 };
            let texture = Texture::new(kind, format, [1, 1, layers], 1)?;
            bindings.textures.insert(unit, (texture, Sampler::new(Filter::Nearest, Wrap::Repeat)));
        }
    }
    Ok(())
}
