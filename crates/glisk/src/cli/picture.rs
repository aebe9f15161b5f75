//! Writes pictures. A file's first row is the top, which is a surface's last.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use glisk::{Error, Format, Result, Surface};
use image::codecs::{jpeg::JpegEncoder, openexr::OpenExrEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::animation::Animation;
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
        codec if codec.is_animated() => {
            Animation { size: surface.size(), frames: 1, rate: 1.0, threads: 1 }.save(path, |_| Ok(surface.clone()))
        }
        codec => Still::new(codec, surface)?.save(path),
    }
}

/// A surface's pixels as a codec needs them, which later draws do not change.
pub struct Still {
    codec: Codec,
    size: [u32; 2],
    /// The top row first: four floats for each pixel of an EXR, and otherwise one word with red in its low byte.
    words: Vec<u32>,
}

impl Still {
    pub fn new(codec: Codec, surface: &Surface) -> Result<Still> {
        let mut words = match surface.format() {
            _ if codec == Codec::Exr => surface.read_rgba32f().into_iter().map(f32::to_bits).collect(),
            Format::Rgba8 => surface.read_words(0)?,
            _ => surface.read_rgba8().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
        };
        let length = words.len() / surface.size()[1] as usize;
        let mut rows = words.chunks_exact_mut(length);
        while let (Some(low), Some(high)) = (rows.next(), rows.next_back()) {
            low.swap_with_slice(high);
        }
        Ok(Still { codec, size: surface.size(), words })
    }

    pub fn rgba(&self) -> Vec<u8> {
        Vec::from_iter(self.words.iter().map(|word| word.to_le_bytes())).into_flattened()
    }

    /// Writes a PNG, a JPEG or an EXR.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, |file| match self.codec {
            Codec::Jpeg => self.write_jpeg(file),
            Codec::Exr => self.write_exr(file),
            _ => self.write_png(file),
        })
    }

    fn write_png(&self, file: impl Write) -> Result<(), Failure> {
        let is_opaque = self.words.iter().fold(u32::MAX, |all, word| all & word) >> 24 == 0xff;
        let color = if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba };
        let mut writer = png_encoder(file, self.size, color).write_header()?;
        let (mut stream, mut bytes) = (writer.stream_writer_with_size(1 << 16)?, Vec::new());
        for row in self.words.chunks_exact(self.size[0] as usize) {
            pack(row, color.samples(), &mut bytes);
            stream.write_all(&bytes)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }

    fn write_jpeg(&self, file: impl Write) -> Result<(), Failure> {
        let ([width, height], mut bytes) = (self.size, Vec::new());
        pack(&self.words, 3, &mut bytes);
        Ok(JpegEncoder::new_with_quality(file, 92).write_image(&bytes, width, height, ExtendedColorType::Rgb8)?)
    }

    fn write_exr(&self, file: impl Write + Seek) -> Result<(), Failure> {
        let ([width, height], bytes) = (self.size, bytemuck::cast_slice(&self.words));
        Ok(OpenExrEncoder::new(file).write_image(bytes, width, height, ExtendedColorType::Rgba32F)?)
    }
}

/// Fills `bytes` with the first `channels` of each pixel. One store of a whole word is faster than three of bytes,
/// and the next pixel overwrites what is too much.
fn pack(pixels: &[u32], channels: usize, bytes: &mut Vec<u8>) {
    bytes.resize(channels * pixels.len() + 1, 0);
    for (index, pixel) in pixels.iter().enumerate() {
        bytes[channels * index..][..4].copy_from_slice(&pixel.to_le_bytes());
    }
    bytes.pop();
}

pub fn png_encoder<W: Write>(file: W, [width, height]: [u32; 2], color: png::ColorType) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    encoder
}
