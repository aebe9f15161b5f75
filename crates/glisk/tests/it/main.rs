//! The binary and the library, as users call them.

mod authors_tests;
mod check;
mod debug;
mod determinism;
mod examples;
mod precision;
mod lsp;
mod protocol;
mod render;
mod run;
mod sanitizer;
mod scenes;
mod support;
mod test;
