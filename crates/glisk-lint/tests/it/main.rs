//! Tests of the lints, through the crate's public interface.

mod flow;
mod links;
mod rules;
mod support;
