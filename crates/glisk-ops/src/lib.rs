//! Primitive operations, and the formula of every GLSL built-in.
//!
//! A [`Machine`] implements only the primitives in [`Op`]. Everything else is written once, as arithmetic on
//! [`Num`], and means the same to the constant [`Folder`] as to a code generator.
//!
//! ```
//! use glisk_ops::{Folder, Formula, Machine, Tensor};
//!
//! let machine: &dyn Machine = &Folder;
//! let side = Tensor::vector([machine.float(3.0), machine.float(4.0)]);
//! let length = &Formula::Length.apply(&[side])[0];
//! assert_eq!(length[0].known(), Some(5f32.to_bits().into()));
//! ```

mod formula;
pub mod math;
mod num;
mod op;
mod operator;
mod tensor;

pub use formula::{Formula, Results};
pub use num::{Folder, Machine, Num, Operand};
pub use op::{Kind, Op};
pub use operator::Operator;
pub use tensor::Tensor;
