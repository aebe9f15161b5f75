//! Texel formats, and their conversion on the host. `codegen::texel` does the same in generated code.

use std::sync::LazyLock;

use half::f16;

/// What the bits of a format's channels mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// 0 to 1 in equal steps.
    Unorm,
    /// -1 to 1 in equal steps.
    Snorm,
    /// 0 to 1 on the sRGB curve; alpha is linear.
    Srgb,
    /// Floats of 32 or 16 bits, or of 11 or 10 bits with no sign.
    Float,
    /// Unsigned integers.
    Uint,
    /// Signed integers.
    Sint,
}

macro_rules! formats {
    ($($variant:ident $name:literal $encoding:ident $bits:tt)*) => {
        /// How a texel is stored. Channels are packed from the lowest bit up, into whole 32-bit words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Format {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Format] = &[$(Format::$variant),*];

            #[inline]
            fn row(self) -> (&'static str, Encoding, &'static [u32]) {
                match self {
                    $(Format::$variant => ($name, Encoding::$encoding, &$bits),)*
                }
            }
        }
    };
}

formats! {
    R8           "r8"                 Unorm [8]
    Rg8          "rg8"                Unorm [8, 8]
    Rgb8         "rgb8"               Unorm [8, 8, 8]
    Rgba8        "rgba8"              Unorm [8, 8, 8, 8]
    R16          "r16"                Unorm [16]
    Rg16         "rg16"               Unorm [16, 16]
    Rgba16       "rgba16"             Unorm [16, 16, 16, 16]
    Rgb10A2      "rgb10_a2"           Unorm [10, 10, 10, 2]
    R8Snorm      "r8_snorm"           Snorm [8]
    Rg8Snorm     "rg8_snorm"          Snorm [8, 8]
    Rgba8Snorm   "rgba8_snorm"        Snorm [8, 8, 8, 8]
    R16Snorm     "r16_snorm"          Snorm [16]
    Rg16Snorm    "rg16_snorm"         Snorm [16, 16]
    Rgba16Snorm  "rgba16_snorm"       Snorm [16, 16, 16, 16]
    Srgb8        "srgb8"              Srgb  [8, 8, 8]
    Srgb8Alpha8  "srgb8_alpha8"       Srgb  [8, 8, 8, 8]
    R16F         "r16f"               Float [16]
    Rg16F        "rg16f"              Float [16, 16]
    Rgb16F       "rgb16f"             Float [16, 16, 16]
    Rgba16F      "rgba16f"            Float [16, 16, 16, 16]
    R32F         "r32f"               Float [32]
    Rg32F        "rg32f"              Float [32, 32]
    Rgb32F       "rgb32f"             Float [32, 32, 32]
    Rgba32F      "rgba32f"            Float [32, 32, 32, 32]
    R11FG11FB10F "r11f_g11f_b10f"     Float [11, 11, 10]
    R8Ui         "r8ui"               Uint  [8]
    Rg8Ui        "rg8ui"              Uint  [8, 8]
    Rgba8Ui      "rgba8ui"            Uint  [8, 8, 8, 8]
    R16Ui        "r16ui"              Uint  [16]
    Rg16Ui       "rg16ui"             Uint  [16, 16]
    Rgba16Ui     "rgba16ui"           Uint  [16, 16, 16, 16]
    R32Ui        "r32ui"              Uint  [32]
    Rg32Ui       "rg32ui"             Uint  [32, 32]
    Rgb32Ui      "rgb32ui"            Uint  [32, 32, 32]
    Rgba32Ui     "rgba32ui"           Uint  [32, 32, 32, 32]
    Rgb10A2Ui    "rgb10_a2ui"         Uint  [10, 10, 10, 2]
    R8I          "r8i"                Sint  [8]
    Rg8I         "rg8i"               Sint  [8, 8]
    Rgba8I       "rgba8i"             Sint  [8, 8, 8, 8]
    R16I         "r16i"               Sint  [16]
    Rg16I        "rg16i"              Sint  [16, 16]
    Rgba16I      "rgba16i"            Sint  [16, 16, 16, 16]
    R32I         "r32i"               Sint  [32]
    Rg32I        "rg32i"              Sint  [32, 32]
    Rgb32I       "rgb32i"             Sint  [32, 32, 32]
    Rgba32I      "rgba32i"            Sint  [32, 32, 32, 32]
    Depth16      "depth_component16"  Unorm [16]
    Depth24      "depth_component24"  Unorm [24]
    Depth32F     "depth_component32f" Float [32]
    Stencil8     "stencil_index8"     Uint  [8]
}

/// Where one channel lies in a texel.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub encoding: Encoding,
}

impl Format {
    /// OpenGL's name, in lower case and without `GL_`, which is also GLSL's layout qualifier.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// The format with this [name](Self::name), in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// What the channels' bits mean.
    pub fn encoding(self) -> Encoding {
        self.row().1
    }

    /// How many channels are stored.
    pub fn channels(self) -> usize {
        self.row().2.len()
    }

    /// How many 32-bit words a texel takes.
    pub fn words(self) -> usize {
        self.bits().div_ceil(32) as usize
    }

    /// Whether shaders see integers rather than floats.
    pub fn is_integer(self) -> bool {
        matches!(self.encoding(), Encoding::Uint | Encoding::Sint)
    }

    /// Whether this is a format for depth.
    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth16 | Self::Depth24 | Self::Depth32F)
    }

    pub(crate) fn bits(self) -> u32 {
        self.row().2.iter().sum()
    }

    /// Whether each channel is one byte that maps linearly to 0..1, so that texels can be mixed as they are stored.
    pub(crate) fn is_linear_bytes(self) -> bool {
        matches!(self, Self::R8 | Self::Rg8 | Self::Rgb8 | Self::Rgba8)
    }

    pub(crate) fn fields(self) -> impl Iterator<Item = Field> {
        let (_, encoding, widths) = self.row();
        widths.iter().enumerate().scan(0, move |next, (channel, &bits)| {
            let start = std::mem::replace(next, *next + bits);
            let encoding = if encoding == Encoding::Srgb && channel == 3 { Encoding::Unorm } else { encoding };
            Some(Field { word: start as usize / 32, shift: start % 32, bits, encoding })
        })
    }

    /// Packs red, green, blue and alpha into the first [`words`](Self::words) words.
    pub fn encode(self, color: [f64; 4]) -> [u32; 4] {
        let mut words = [0; 4];
        for (field, value) in self.fields().zip(color) {
            words[field.word] |= (field.encode(value) & field.mask()) << field.shift;
        }
        words
    }

    /// Unpacks one texel as a shader would see it: missing colours are 0, and missing alpha is 1.
    pub fn decode(self, words: &[u32]) -> [f64; 4] {
        let mut color = [0.0, 0.0, 0.0, 1.0];
        for (field, value) in self.fields().zip(&mut color) {
            *value = field.decode(words[field.word]);
        }
        color
    }
}

/// What each sRGB byte stands for (OpenGL 4.6, 8.24).
static FROM_SRGB: LazyLock<[f64; 256]> = LazyLock::new(|| {
    let linear = |x: f64| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    std::array::from_fn(|byte| linear(byte as f64 / 255.0))
});

impl Field {
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    /// OpenGL 4.6, 2.3.4 and 2.3.5; 17.3.7 for sRGB.
    #[inline]
    pub fn encode(self, value: f64) -> u32 {
        let (max, signed_max) = (f64::from(self.mask()), f64::from(self.mask() >> 1));
        let unorm = |value: f64| (value.clamp(0.0, 1.0) * max + 0.5) as u32;
        match self.encoding {
            Encoding::Unorm => unorm(value),
            Encoding::Srgb if value < 0.0031308 => unorm(12.92 * value),
            Encoding::Srgb => unorm(1.055 * value.powf(1.0 / 2.4) - 0.055),
            Encoding::Snorm => (value.clamp(-1.0, 1.0) * signed_max).round_ties_even() as i32 as u32,
            Encoding::Uint => value.clamp(0.0, max) as u32,
            Encoding::Sint => value.clamp(-signed_max - 1.0, signed_max) as i32 as u32,
            Encoding::Float => match self.bits {
                32 => (value as f32).to_bits(),
                16 => f16::from_f64(value).to_bits().into(),
                // The small floats are a half's exponent with the top of its mantissa.
                bits => u32::from(f16::from_f64(value.max(0.0)).to_bits()) >> (15 - bits),
            },
        }
    }

    /// Reads the channel from its word, which may hold others too.
    #[inline]
    pub fn decode(self, word: u32) -> f64 {
        let raw = word >> self.shift & self.mask();
        let signed = f64::from((raw << (32 - self.bits)) as i32 >> (32 - self.bits));
        match self.encoding {
            Encoding::Unorm => f64::from(raw) / f64::from(self.mask()),
            Encoding::Srgb => FROM_SRGB[raw as usize],
            Encoding::Snorm => (signed / f64::from(self.mask() >> 1)).max(-1.0),
            Encoding::Uint => raw.into(),
            Encoding::Sint => signed,
            Encoding::Float => match self.bits {
                32 => f32::from_bits(raw).into(),
                16 => f16::from_bits(raw as u16).to_f64(),
                bits => f16::from_bits((raw << (15 - bits)) as u16).to_f64(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_keeps_zero_and_one() {
        for &format in Format::ALL {
            let color = [1.0, 0.0, 1.0, 0.0];
            let decoded = format.decode(&format.encode(color));
            assert_eq!(decoded[..format.channels()], color[..format.channels()], "{format:?}");
            assert_eq!(Format::from_name(&format.name().to_uppercase()), Some(format));
        }
    }

    #[test]
    fn known_bit_patterns() {
        assert_eq!(Format::Rgba8.encode([1.0, 0.5, -1.0, 0.2])[0], 0x3300_80ff);
        assert_eq!(Format::Srgb8Alpha8.encode([0.5, 0.0, 1.0, 0.5])[0], 0x80ff_00bc);
        assert_eq!(Format::Rg16F.encode([1.0, -2.0, 0.0, 0.0])[0], 0xc000_3c00);
        assert_eq!(Format::R11FG11FB10F.encode([1.0, 1.0, 1.0, 0.0])[0], 0x781e_03c0);
        assert_eq!(Format::Rg8I.decode(&[0x7f80]), [-128.0, 127.0, 0.0, 1.0]);
        assert_eq!(Format::R8Snorm.decode(&[0x80])[0], -1.0);
    }
}
