//! The ways to run a kernel, and which of them this processor has.

use std::fmt;

/// A way to run a kernel. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Generated code with 16 lanes a register.
    Avx512,
    /// Generated code with 8 lanes a register.
    Avx2,
    /// An interpreter, for any processor.
    Portable,
}

impl Backend {
    /// Those that can run here, fastest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        [Backend::Avx512, Backend::Avx2, Backend::Portable].into_iter().filter(|backend| backend.is_available())
    }

    /// Whether it can run here.
    pub fn is_available(self) -> bool {
        self.is_native() || (cfg!(all(feature = "emulator", target_arch = "x86_64")) && self == Backend::Avx512)
    }

    /// Whether this processor can run it without the emulator that tests use.
    pub fn is_native(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        macro_rules! has {
            ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        match self {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => has!("avx512f" "avx512bw" "avx512dq" "avx512vl" "bmi1"),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => has!("avx2" "fma" "bmi1"),
            other => other == Backend::Portable,
        }
    }
}

impl Default for Backend {
    /// The fastest that this processor has.
    fn default() -> Self {
        Self::available().find(|backend| backend.is_native()).unwrap_or(Backend::Portable)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Backend::Avx512 => "avx512",
            Backend::Avx2 => "avx2",
            Backend::Portable => "portable",
        })
    }
}
