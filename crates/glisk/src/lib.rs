//! GLSL without a GPU: check, link and run shaders.
//!
//! ```
//! let shader = glisk::Shader::new("tint.frag", "#version 330\nout vec4 color;\nvoid main() { color = tint; }");
//! let report = glisk::check(&shader);
//! assert_eq!(report.messages().next().unwrap().line, 3);
//! ```
//!
//! With `default-features = false` the crate only checks and links. The `engine` feature adds running, and `cli`,
//! the default, adds the binary.

mod compile;
mod error;
mod report;

pub use compile::{
    Checked, Compilation, Settings, Shader, ShadertoyChannel, ShadertoyOutput, ShadertoyPass, check, stage_of_path,
};
pub use error::{Error, Result};
pub use glisk_sema as sema;
pub use glisk_sema::LinkOptions;
pub use glisk_syntax as syntax;
pub use glisk_syntax::{Profile, Rule, Severity, Stage, Target, Version};
pub use report::{Message, Report, rules};
