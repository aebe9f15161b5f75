//! What can go wrong.

use glisk_syntax::Span;

/// Why the engine did not do what it was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request makes no sense, such as an unknown uniform or a draw with no vertex shader.
    #[error("{0}")]
    Invalid(String),
    /// A block, sampler, image or counter that the shader uses has nothing suitable bound to it.
    #[error("{0}")]
    Binding(String),
    /// Something is larger than the engine allows.
    #[error("{0}")]
    Limit(String),
    /// A shader is valid, but past what the engine can run.
    #[error("{message}")]
    Shader {
        /// What the problem is.
        message: String,
        /// Where it is.
        span: Span,
    },
    /// The device's [interrupt](crate::Device::set_interrupt) was set.
    #[error("the work was interrupted")]
    Interrupted,
    /// An invocation ran past the device's timeout.
    #[error("the shader ran past the timeout; is this loop endless?")]
    Timeout {
        /// The loop that it was in.
        span: Span,
    },
}

/// The result of anything that can give an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
