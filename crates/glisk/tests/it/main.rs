//! The binary and the library, as users call them.

mod authors_tests;
mod check;
mod compile;
mod dap;
mod debug;
mod determinism;
mod examples;
mod files;
mod help;
mod lints;
mod lsp;
mod precision;
mod preview;
mod protocol;
mod reflect;
mod render;
mod run;
mod sanitizer;
mod scenes;
mod support;
mod test;
mod vulkan;
