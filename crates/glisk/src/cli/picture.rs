//! Writes pictures and animations. A file's first row is the top, which is a surface's last.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use glisk::{Error, Result, Surface};
use image::codecs::{jpeg::JpegEncoder, openexr::OpenExrEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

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
        Codec::Gif | Codec::Apng => {
            let still = Animation { size: surface.size(), frames: 1, rate: 1.0, threads: 1 };
            save_animation(path, still, |_| Ok(surface.clone()))
        }
    }
}

#[derive(Clone, Copy)]
pub struct Animation {
    pub size: [u32; 2],
    pub frames: u32,
    /// Frames a second.
    pub rate: f64,
    /// How many frames may be encoded at once.
    pub threads: usize,
}

/// Writes a GIF or an APNG that loops. `frame` draws each frame in turn.
pub fn save_animation(path: &Path, animation: Animation, mut frame: impl FnMut(u32) -> Result<Surface>) -> Result<()> {
    let (codec, mut shader_fault) = (Codec::of(path)?, None);
    let frames = (0..animation.frames).map(|index| {
        let pixels = frame(index).map(|surface| top_first(surface.read_rgba8(), animation.size[1]));
        pixels.map_err(|error| Failure::from(shader_fault.insert(error).to_string()))
    });
    let written = write_file(path, |file| match codec {
        Codec::Gif => write_gif(file, animation, frames),
        _ => write_apng(file, animation, frames),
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

fn copy_without_alpha(rgba: &[u8], rgb: &mut [u8]) {
    for (to, &[red, green, blue, _]) in rgb.as_chunks_mut().0.iter_mut().zip(rgba.as_chunks().0) {
        *to = [red, green, blue];
    }
}

fn png_encoder<W: Write>(file: W, [width, height]: [u32; 2], color: png::ColorType) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

fn write_png(file: impl Write, surface: &Surface) -> Result<(), Failure> {
    let (pixels, width) = (surface.read_rgba8(), surface.size()[0] as usize);
    let opaque = pixels.as_chunks().0.iter().fold(u8::MAX, |all, &[.., alpha]: &[u8; 4]| all & alpha) == u8::MAX;
    let color = if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba };
    let mut writer = png_encoder(file, surface.size(), color).write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut rgb = vec![0; 3 * width];
    for row in pixels.rchunks_exact(4 * width) {
        if opaque {
            copy_without_alpha(row, &mut rgb);
        }
        stream.write_all(if opaque { &rgb } else { row })?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

fn write_jpeg(file: impl Write, surface: &Surface) -> Result<(), Failure> {
    let [width, height] = surface.size();
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    copy_without_alpha(&top_first(surface.read_rgba8(), height), &mut pixels);
    Ok(JpegEncoder::new_with_quality(file, 92).write_image(&pixels, width, height, ExtendedColorType::Rgb8)?)
}

fn write_exr(file: impl Write + Seek, surface: &Surface) -> Result<(), Failure> {
    let [width, height] = surface.size();
    let pixels = top_first(surface.read_rgba32f(), height);
    let bytes = bytemuck::cast_slice(&pixels);
    Ok(OpenExrEncoder::new(file).write_image(bytes, width, height, ExtendedColorType::Rgba32F)?)
}

type Frame = Result<Vec<u8>, Failure>;

fn write_gif(
    file: impl Write,
    Animation { size, rate, threads, .. }: Animation,
    frames: impl Iterator<Item = Frame>,
) -> Result<(), Failure> {
    /// A palette is learnt from about this many of a frame's pixels.
    const SAMPLES: u32 = 10_000;
    let [width, height] = [u16::try_from(size[0])?, u16::try_from(size[1])?];
    let mut encoder = gif::Encoder::new(file, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let start = |frame: usize| (frame as f64 * 100.0 / rate).round();
    let encode = |(index, mut pixels): (usize, Vec<u8>)| {
        let step = (size[0] * size[1] / SAMPLES).clamp(1, 30);
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut pixels, step as i32);
        // Delays are whole hundredths of a second, and browsers slow down any below two.
        frame.delay = (start(index + 1) - start(index)).max(2.0) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        frame
    };
    // Choosing the colours takes longer than drawing, so each thread takes a frame.
    let mut frames = frames.enumerate().map(|(index, pixels)| pixels.map(|pixels| (index, pixels))).peekable();
    while frames.peek().is_some() {
        let batch: Vec<_> = frames.by_ref().take(threads).collect::<Result<_, _>>()?;
        let encoded: Vec<_> = batch.into_par_iter().map(encode).collect();
        encoded.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    }
    Ok(encoder.into_inner().map(drop)?)
}

fn write_apng(
    file: impl Write,
    Animation { size, rate, .. }: Animation,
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
