//! The commands that compare pixels and buffers with expected values.

use glisk_engine::{Bindings, BufferRange, Format, Surface};

use super::target::Target;
use super::words::{NUMBERS, Number, Words};
use super::{Outcome, Problem};

type Relation = fn(&f64, &f64) -> bool;

const RELATIONS: &[(&str, Relation)] =
    &[("==", f64::eq), ("!=", f64::ne), ("<", f64::lt), ("<=", f64::le), (">", f64::gt), (">=", f64::ge)];

/// Up to this many pixels are read one by one, rather than by reading the whole surface.
const FEW_PIXELS: u64 = 1024;

/// Reads the rest of a `probe` or `relative probe` command, and checks it.
pub fn probe(words: &mut Words, relative: bool, target: &Target, bindings: &Bindings, tolerance: [f64; 4]) -> Outcome {
    if words.eat("ssbo") {
        let (number, [binding, offset]) = (words.choice(NUMBERS)?, words.uints()?);
        return probe_buffer(words, bindings.storage_buffers.get(&binding), number, offset as usize);
    }
    if words.eat("atomic counter") {
        let (binding, scale) = if words.eat("buffer") { (words.uint()?, 1) } else { (0, 4) };
        let offset = words.uint()? as usize * scale;
        return probe_buffer(words, bindings.counter_buffers.get(&binding), Number::Uint, offset);
    }
    let only_warns = words.eat("warn");
    let (all, rect) = (words.eat("all"), words.eat("rect"));
    let channels = words.choice(&[("rgba", 4), ("rgb", 3), ("depth", 1)])?;
    let number = if words.eat("int") { Number::Int } else { Number::Float };
    let surface = match channels {
        1 => target.framebuffer()?.depth.ok_or("the framebuffer has no depth")?,
        _ => target.color()?,
    };
    let area = if all { [0, 0, surface.size()[0], surface.size()[1]] } else { area(words, &surface, relative, rect)? };
    let expected = Expected { color: words.numbers(number, channels)?, tolerance };
    // piglit compares rectangles of 8-bit pixels in whole steps, which is a little looser.
    let rounded = ((all || rect) && surface.format() == Format::Rgba8).then(|| expected.in_bytes());
    match rounded.as_ref().unwrap_or(&expected).find_wrong(&surface, area)? {
        Some(([x, y], observed)) if !only_warns => {
            let show = |color: &[f64]| color.iter().map(|value| format!("{value:.3}")).collect::<Vec<_>>().join(" ");
            let (expected, observed) = (show(&expected.color), show(&observed[..channels]));
            Err(Problem::Fail(format!("at pixel ({x}, {y})\nexpected {expected}\nobserved {observed}"), Some(surface)))
        }
        _ => Ok(()),
    }
}

/// The x, y, width and height of a probe.
fn area(words: &mut Words, surface: &Surface, relative: bool, rect: bool) -> Outcome<[u32; 4]> {
    let size = surface.size();
    let mut pair = || {
        Outcome::Ok(
            words.floats::<2>()?.into_iter().zip(size).map(|(at, size)| if relative { at * size as f32 } else { at }),
        )
    };
    let mut area: Vec<f32> = pair()?.collect();
    if rect {
        area.extend(pair()?);
    } else {
        area.iter_mut().zip(size).filter(|_| relative).for_each(|(at, size)| *at = at.min(size as f32 - 1.0));
        area.extend([1.0; 2]);
    }
    if !(0..2).all(|i| area[i] > -1.0 && area[i + 2] >= 1.0 && area[i].trunc() + area[i + 2].trunc() <= size[i] as f32)
    {
        return Err(format!("the probe is empty or outside the {}x{} framebuffer", size[0], size[1]).into());
    }
    Ok(std::array::from_fn(|i| area[i] as u32))
}

struct Expected {
    color: Vec<f64>,
    tolerance: [f64; 4],
}

impl Expected {
    fn in_bytes(&self) -> Self {
        let color = self.color.iter().map(|&value| f64::from((value as f32 * 255.0).clamp(0.0, 255.0).trunc()) / 255.0);
        Self { color: color.collect(), tolerance: self.tolerance.map(|value| ((value * 255.0).ceil() + 0.5) / 255.0) }
    }

    fn allows(&self, observed: [f64; 4]) -> bool {
        let mut channels = self.color.iter().zip(observed).zip(self.tolerance);
        channels
            .all(|((&expected, observed), tolerance)| expected == observed || (expected - observed).abs() <= tolerance)
    }

    /// The first pixel of an area that is too far off.
    fn find_wrong(&self, surface: &Surface, [x, y, width, height]: [u32; 4]) -> Outcome<Option<([u32; 2], [f64; 4])>> {
        let check =
            |x, y| surface.pixel(x, y).filter(|&observed| !self.allows(observed)).map(|observed| ([x, y], observed));
        let len = surface.format().words();
        if u64::from(width) * u64::from(height) <= FEW_PIXELS || len > 1 {
            return Ok((y..y + height).find_map(|y| (x..x + width).find_map(|x| check(x, y))));
        }
        // Neighbours mostly have the same bits, and then one check does for all of them.
        let (words, mut allowed) = (surface.read_words(0)?, None);
        let rows = (0..).zip(words.chunks(surface.size()[0] as usize)).skip(y as usize).take(height as usize);
        for (y, row) in rows.map(|(y, row)| (y, &row[x as usize..][..width as usize])) {
            if allowed
                .is_some_and(|allowed: u32| row.iter().fold(0, |differences, word| differences | (word ^ allowed)) == 0)
            {
                continue;
            }
            for (x, &word) in (x..).zip(row) {
                if let Some(wrong) = (allowed.replace(word) != Some(word)).then(|| check(x, y)).flatten() {
                    return Ok(Some(wrong));
                }
            }
        }
        Ok(None)
    }
}

fn probe_buffer(words: &mut Words, range: Option<&BufferRange>, number: Number, offset: usize) -> Outcome {
    let bytes = range.ok_or("no buffer has that binding")?.buffer.read(offset, number.size())?;
    let observed = number.of_bits(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    let name = { *words }.next().unwrap_or_default();
    let (relation, expected) = (words.choice(RELATIONS)?, words.number(number)?);
    let show = |value: f64| if number == Number::Float { (value as f32).to_string() } else { value.to_string() };
    match relation(&observed, &expected) {
        true => Ok(()),
        false => Err(format!("expected {name} {}\nobserved {}", show(expected), show(observed)).into()),
    }
}
