//! The engine through its public API. What scripts can say is tested in the `glisk` crate's `tests/scripts`.

mod agreement;
mod compute;
mod draws;
mod resources;
mod support;
