//! `glisk preview`. The page asks for each frame with all that it depends on, so a closed tab costs nothing.

mod controls;
pub mod http;
mod inspect;
mod studio;
mod watch;

pub use studio::Studio;
pub use watch::Watch;
