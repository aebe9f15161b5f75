//! Writes pictures and animations. A file's first row is the top, which is a surface's last.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use glisk::{Error, Result, Surface};
use image::codecs::{gif, jpeg::JpegEncoder, openexr::OpenExrEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::output::{Failure, write_file};

/// A file format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    Png,
    Jpeg,
    Exr,
    Gif,
    Apng,
}

impl Codec {
    /// The format that a path's suffix names. Standard output and devices, which have none, get PNG.
    pub fn of(path: &Path) -> Result<Codec> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "png" => Ok(Codec::Png),
            "jpg" | "jpeg" => Ok(Codec::Jpeg),
            "exr" => Ok(Codec::Exr),
            "gif" => Ok(Codec::Gif),
            "apng" => Ok(Codec::Apng),
            "" if path == "-" || path.starts_with("/dev") => Ok(Codec::Png),
            _ => Err(Error::file(path, "the suffix must be .png, .jpg, .exr, .gif or .apng")),
        }
    }

    pub fn is_animated(self) -> bool {
        matches!(self, Codec::Gif | Codec::Apng)
    }
}

/// Where in `folder` the picture of a failed test goes: under the test's own path, so that tests with one name in
/// different folders stay apart. The folders on the way are made.
pub fn failure_path(folder: &Path, test: &Path) -> Result<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = test.strip_prefix(here).unwrap_or(test).components();
    let inside: PathBuf = parts.filter(|part| matches!(part, std::path::Component::Normal(_))).collect();
    let path = folder.join(inside).with_extension("png");
    std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|error| Error::file(folder, error))?;
    Ok(path)
}

/// Writes one picture in the format that the path names.
pub fn save(path: &Path, surface: &Surface) -> Result<()> {
    match Codec::of(path)? {
        Codec::Png => write_file(path, |file| write_png(file, surface)),
        Codec::Jpeg => write_file(path, |file| write_jpeg(file, surface)),
        Codec::Exr => write_file(path, |file| write_exr(file, surface)),
        Codec::Gif | Codec::Apng => save_animation(path, surface.size(), 1, 1.0, |_| Ok(surface.clone())),
    }
}

/// Writes a GIF or an APNG that loops. `frame` draws each of the `count` frames in turn.
pub fn save_animation(
    path: &Path,
    size: [u32; 2],
    count: u32,
    rate: f64,
    mut frame: impl FnMut(u32) -> Result<Surface>,
) -> Result<()> {
    let (codec, mut shader_fault) = (Codec::of(path)?, None);
    let frames = (0..count).map(|index| {
        let pixels = frame(index).map(|surface| top_first(surface.read_rgba8(), size[1]));
        pixels.map_err(|error| Failure::from(shader_fault.insert(error).to_string()))
    });
    let written = write_file(path, |file| match codec {
        Codec::Gif => write_gif(file, size, rate, frames),
        _ => write_apng(file, size, rate, frames),
    });
    shader_fault.map_or(written, Err)
}

fn top_first<T>(mut pixels: Vec<T>, height: u32) -> Vec<T> {
    let length = pixels.len() / height as usize;
    let mut rows = pixels.chunks_exact_mut(length);
    while let (Some(low), Some(high)) = (rows.next(), rows.next_back()) {
        low.swap_with_slice(high);
    }
    pixels
}

/// Turns RGBA into RGB in place.
fn drop_alpha(pixels: &mut Vec<u8>) {
    let count = pixels.len() / 4;
    (0..count).for_each(|index| pixels.copy_within(4 * index..4 * index + 4, 3 * index));
    pixels.truncate(3 * count);
}

fn png_encoder<W: Write>(file: W, [width, height]: [u32; 2], color: png::ColorType) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

fn write_png(file: impl Write, surface: &Surface) -> Result<(), Failure> {
    let mut pixels = surface.read_rgba8();
    let opaque = pixels.as_chunks().0.iter().fold(u8::MAX, |all, &[.., alpha]: &[u8; 4]| all & alpha) == u8::MAX;
    if opaque {
        drop_alpha(&mut pixels);
    }
    let color = if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba };
    let mut writer = png_encoder(file, surface.size(), color).write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    pixels.rchunks_exact(color.samples() * surface.size()[0] as usize).try_for_each(|row| stream.write_all(row))?;
    stream.finish()?;
    Ok(writer.finish()?)
}

fn write_jpeg(file: impl Write, surface: &Surface) -> Result<(), Failure> {
    let [width, height] = surface.size();
    let mut pixels = top_first(surface.read_rgba8(), height);
    drop_alpha(&mut pixels);
    Ok(JpegEncoder::new_with_quality(file, 92).write_image(&pixels, width, height, ExtendedColorType::Rgb8)?)
}

fn write_exr(file: impl Write + Seek, surface: &Surface) -> Result<(), Failure> {
    let [width, height] = surface.size();
    let pixels = top_first(surface.read_rgba32f(), height);
    let bytes = bytemuck::cast_slice(&pixels);
    Ok(OpenExrEncoder::new(file).write_image(bytes, width, height, ExtendedColorType::Rgba32F)?)
}

type Frame = Result<Vec<u8>, Failure>;

fn write_gif(file: impl Write, size: [u32; 2], rate: f64, frames: impl Iterator<Item = Frame>) -> Result<(), Failure> {
    let mut encoder = gif::GifEncoder::new_with_speed(file, 10);
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second, and browsers slow down any below two.
    let start = |frame: usize| (frame as f64 * 100.0 / rate).round();
    for (index, pixels) in frames.enumerate() {
        let hundredths = (start(index + 1) - start(index)).clamp(2.0, u16::MAX.into()) as u32;
        let picture = image::RgbaImage::from_raw(size[0], size[1], pixels?).ok_or("a frame has another size")?;
        encoder.encode_frame(image::Frame::from_parts(
            picture,
            0,
            0,
            image::Delay::from_numer_denom_ms(10 * hundredths, 1),
        ))?;
    }
    Ok(())
}

fn write_apng(
    file: impl Write,
    size: [u32; 2],
    rate: f64,
    frames: impl ExactSizeIterator<Item = Frame>,
) -> Result<(), Failure> {
    let mut encoder = png_encoder(file, size, png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_frame_delay(100, (100.0 * rate).round().max(1.0) as u16)?;
    let mut writer = encoder.write_header()?;
    for pixels in frames {
        writer.write_image_data(&pixels?)?;
    }
    Ok(writer.finish()?)
}
