//! The values of numbers (GLSL 4.60, Integers; Floating-Point Variables).

use crate::ast::{ExprKind, FloatSuffix, IntSuffix};

/// The literal that `text` spells, or why it spells none.
pub(crate) fn literal(text: &str) -> Result<ExprKind, String> {
    let bytes = text.as_bytes();
    if let [b'0', b'x' | b'X', rest @ ..] = bytes {
        return integer(text, 2..2 + rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count(), 16);
    }
    if let Some(value) = short_decimal(bytes) {
        return Ok(ExprKind::Float { value: value.into(), suffix: FloatSuffix::None });
    }
    let whole = digits_end(bytes, 0);
    let end = decimal_end(bytes, 0);
    if end > whole {
        return float(text, end);
    }
    integer(text, 0..whole, if bytes[0] == b'0' && whole > 1 { 8 } else { 10 })
}

/// Where the digits, the point and the exponent that begin at `start` end.
#[inline]
pub(crate) fn decimal_end(bytes: &[u8], start: usize) -> usize {
    let mut end = digits_end(bytes, start);
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(bytes, end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(bytes, end + 2),
        _ => end,
    }
}

#[inline(always)]
fn digits_end(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn integer(text: &str, digits: std::ops::Range<usize>, radix: u32) -> Result<ExprKind, String> {
    let (suffix, digits) = (&text[digits.end..], &text[digits]);
    let Some(&suffix) = IntSuffix::ALL.iter().find(|known| known.text().eq_ignore_ascii_case(suffix)) else {
        return Err(match suffix {
            "f" | "F" | "lf" | "LF" => format!("`{text}` needs a decimal point: `{digits}.0{suffix}`"),
            _ => malformed(text),
        });
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Int { value, suffix, decimal: radix == 10 }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err(format!("`{text}` is too large")),
        Err(_) if radix == 8 => Err(format!("`{text}` begins with 0, so it is octal and cannot hold 8 or 9")),
        Err(_) => Err(malformed(text)),
    }
}

fn float(text: &str, end: usize) -> Result<ExprKind, String> {
    let digits = &text[..end];
    let suffix = match &text[end..] {
        "" => FloatSuffix::None,
        "f" | "F" => FloatSuffix::Float,
        "lf" | "LF" => FloatSuffix::Double,
        "hf" | "HF" => FloatSuffix::Half,
        _ => return Err(malformed(text)),
    };

    // Going through a double would round twice.
    let value = if suffix == FloatSuffix::Double { digits.parse() } else { digits.parse::<f32>().map(f64::from) };
    Ok(ExprKind::Float { value: value.map_err(|_| malformed(text))?, suffix })
}

/// The value of at most seven digits around a point. They and the power of ten are exact, so dividing rounds once.
fn short_decimal(text: &[u8]) -> Option<f32> {
    if text.len() > 8 {
        return None;
    }
    let (mut digits, mut scale, mut step) = (0u32, 1u32, 1);
    for &byte in text {
        match byte {
            b'.' => step = 10,
            b'0'..=b'9' => (digits, scale) = (10 * digits + u32::from(byte - b'0'), scale * step),
            _ => return None,
        }
    }
    (step == 10).then(|| digits as f32 / scale as f32)
}

fn malformed(text: &str) -> String {
    format!("`{text}` is not a valid number")
}
