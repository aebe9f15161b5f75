//! What to make.

use std::fmt;
use std::str::FromStr;

/// The API that will load the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    /// Vulkan 1.x, by its minor version from 0 to 4.
    Vulkan(u8),
    /// OpenGL 4.6, or an earlier one with `GL_ARB_gl_spirv`.
    OpenGl,
}

impl Default for Environment {
    fn default() -> Self {
        Self::Vulkan(0)
    }
}

impl Environment {
    /// The minor version of the newest SPIR-V that it must accept.
    pub fn spirv_minor(self) -> u8 {
        match self {
            Self::OpenGl | Self::Vulkan(0) => 0,
            Self::Vulkan(1) => 3,
            Self::Vulkan(2) => 5,
            Self::Vulkan(_) => 6,
        }
    }
}

/// Reads `vulkan1.0` to `vulkan1.4`, `vulkan` for the first of them, or `opengl`.
impl FromStr for Environment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_prefix("vulkan1.").and_then(|minor| minor.parse().ok()) {
            Some(minor @ 0..=4) => Ok(Self::Vulkan(minor)),
            _ if text == "vulkan" => Ok(Self::Vulkan(0)),
            _ if matches!(text, "opengl" | "opengl4.5") => Ok(Self::OpenGl),
            _ => Err(format!("`{text}` is not one of vulkan1.0 to vulkan1.4, or opengl")),
        }
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Vulkan(minor) => write!(f, "vulkan1.{minor}"),
            Self::OpenGl => f.write_str("opengl"),
        }
    }
}

/// How to write a module.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The API that will load it.
    pub environment: Environment,
    /// The minor version of SPIR-V, from 0 to 6, in place of the environment's own.
    pub spirv_minor: Option<u8>,
    /// Whether to record the source text, and the line of each statement.
    pub lines: bool,
    /// Whether to leave out the names of variables, members and functions.
    pub strip_names: bool,
    /// What the host calls the entry point, in place of `main`.
    pub entry_point: Option<String>,
}
