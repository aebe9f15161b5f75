//! Tests of the checker and the linker. Most are source text with the expected errors marked under their causes.

mod advice;
mod builtins;
mod constants;
mod declarations;
mod expressions;
mod interfaces;
mod layout;
mod limits;
mod linking;
mod program;
mod statements;
mod support;
