//! Reads picture files.

use std::io::Cursor;
use std::path::Path;

use glisk::{Error, Result, Texture};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::inputs::{has_suffix, read_bytes};
use super::output::Failure;

/// The most bytes of a decoded picture.
const LARGEST: u64 = 1 << 30;

/// Reads a picture of any format that glisk knows, whatever its suffix, and turns it as its metadata says.
pub fn read_picture(path: &Path) -> Result<DynamicImage> {
    // TGA has no signature.
    let format = has_suffix(path, "tga").then_some(ImageFormat::Tga);
    decode(&read_bytes(path)?, format).map_err(|error| Error::file(path, error))
}

fn decode(bytes: &[u8], fallback: Option<ImageFormat>) -> Result<DynamicImage, Failure> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or(fallback).ok_or("it is not a PNG, JPEG, GIF, BMP, TGA, HDR or EXR picture")?;
    if format == ImageFormat::Jpeg && !is_whole_jpeg(bytes) {
        return Err("unexpected end of file".into());
    }
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let ((width, height), most) = (decoder.dimensions(), Texture::MAX_SIZE);
    if width.max(height) > most || decoder.total_bytes() > LARGEST {
        return Err(format!("it is {width}x{height}; a picture has at most {most} pixels a side, and 1 GiB").into());
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// The decoder fills in what is cut off, so this looks for the end marker after the first scan (T.81, B.2.1). The
/// segments before that are skipped whole, since a thumbnail among them has an end of its own.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        rest = match *rest {
            [0xff, 0xda, ..] => return memchr::memmem::find(rest, b"\xff\xd9").is_some(),
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ref after @ ..] => after,
            [] => return false,
        };
    }
}
