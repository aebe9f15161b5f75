//! Writes several frames: as a GIF, as an APNG, or to a file each.

use std::io::Write;
use std::path::{Path, PathBuf};

use glisk::{Result, Surface};
use rayon::prelude::*;

use super::output::{Failure, write_file};
use super::picture::{Codec, Still, png_encoder};

/// About the most pixels that wait to be encoded.
const WAITING_PIXELS: u32 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Animation {
    pub size: [u32; 2],
    pub frames: u32,
    /// Frames a second.
    pub rate: f64,
    /// How many frames may be encoded at once.
    pub threads: usize,
}

impl Animation {
    /// Writes a GIF or an APNG that loops. `draw` draws each frame in turn.
    pub fn save(self, path: &Path, mut draw: impl FnMut(u32) -> Result<Surface>) -> Result<()> {
        let (codec, mut shader_fault) = (Codec::of(path)?, None);
        let frame = |index| {
            let still = draw(index).and_then(|surface| Still::new(codec, &surface));
            still.map_err(|error| Failure::from(shader_fault.insert(error).to_string()))
        };
        let written = write_file(path, |file| match codec {
            Codec::Gif => self.write_gif(file, frame),
            _ => self.write_apng(file, frame),
        });
        shader_fault.map_or(written, Err)
    }

    /// Writes each frame to a file of its own.
    pub fn save_each(
        self,
        path: impl Fn(u32) -> PathBuf + Sync,
        mut draw: impl FnMut(u32) -> Result<Surface>,
    ) -> Result<()> {
        let codec = Codec::of(&path(0))?;
        if codec.is_animated() {
            return (0..self.frames).try_for_each(|index| super::picture::save(&path(index), &draw(index)?));
        }
        self.encode(|index| Still::new(codec, &draw(index)?), |index, still| still.save(&path(index)), |saved| saved)
    }

    /// Encoding often takes longer than drawing, so each thread takes a frame. `write` gets the results in order.
    fn encode<T: Send, E>(
        self,
        mut frame: impl FnMut(u32) -> Result<Still, E>,
        encode: impl Fn(u32, Still) -> T + Sync,
        mut write: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let at_once = self.threads.min(WAITING_PIXELS.div_ceil(self.size[0] * self.size[1]) as usize);
        (0..self.frames).step_by(at_once).try_for_each(|first| {
            let batch = (first..self.frames).take(at_once).map(|index| Ok((index, frame(index)?)));
            let batch: Vec<_> = batch.collect::<Result<_, E>>()?;
            let encoded: Vec<T> = batch.into_par_iter().map(|(index, still)| encode(index, still)).collect();
            encoded.into_iter().try_for_each(&mut write)
        })
    }

    fn write_gif(self, file: impl Write, frame: impl FnMut(u32) -> Result<Still, Failure>) -> Result<(), Failure> {
        /// A palette is learnt from about this many of a frame's pixels.
        const SAMPLES: u32 = 10_000;
        let [width, height] = [u16::try_from(self.size[0])?, u16::try_from(self.size[1])?];
        let mut encoder = gif::Encoder::new(file, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let start = |index: u32| (f64::from(index) * 100.0 / self.rate).round();
        let encode = |index, still: Still| {
            let step = (self.size[0] * self.size[1] / SAMPLES).clamp(1, 30);
            let mut frame = gif::Frame::from_rgba_speed(width, height, &mut still.rgba(), step as i32);
            // Delays are whole hundredths of a second, and browsers slow down any below two.
            frame.delay = (start(index + 1) - start(index)).max(2.0) as u16;
            frame.dispose = gif::DisposalMethod::Background;
            frame.make_lzw_pre_encoded();
            frame
        };
        self.encode(frame, encode, |frame| Ok(encoder.write_lzw_pre_encoded_frame(&frame)?))?;
        Ok(encoder.into_inner().map(drop)?)
    }

    fn write_apng(self, file: impl Write, mut frame: impl FnMut(u32) -> Result<Still, Failure>) -> Result<(), Failure> {
        let mut encoder = png_encoder(file, self.size, png::ColorType::Rgba);
        encoder.set_animated(self.frames, 0)?;
        encoder.set_frame_delay(100, (100.0 * self.rate).round().max(1.0) as u16)?;
        let mut writer = encoder.write_header()?;
        for index in 0..self.frames {
            writer.write_image_data(&frame(index)?.rgba())?;
        }
        Ok(writer.finish()?)
    }
}
