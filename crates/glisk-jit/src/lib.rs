//! Turns a [`glisk_ir::Function`] into something to run: AVX-512 or AVX2 code, or else the portable back end.
//!
//! ```
//! use glisk_ir::{Access, Builder, Shape};
//! use glisk_jit::{Kernel, Options};
//!
//! let b = Builder::new();
//! b.store(b.buffer(0, Access::Private), Shape::Lane, b.lane(), b.lane() * b.lane());
//! let kernel = Kernel::compile(&b.finish(), Options::default())?;
//!
//! let mut squares = [0; 4];
//! kernel.run(&mut kernel.frame(), &[squares.as_mut_slice().into()], std::time::Duration::MAX)?;
//! assert_eq!(squares, [0, 1, 4, 9]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod kernel;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use backend::Backend;
pub use kernel::{CompileError, Frame, Kernel, Options};
