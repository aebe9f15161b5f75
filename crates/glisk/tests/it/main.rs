//! The binary and the library, as users call them.

mod check;
mod determinism;
mod examples;
mod render;
mod run;
mod scenes;
mod support;
mod test;
