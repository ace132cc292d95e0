//! The value of an expression at a random point.

mod dependents;
mod evaluate;
mod functions;
mod jet;
mod matrix;
mod point;
mod reading;
mod real;
mod variables;

pub use evaluate::Evaluator;
pub use functions::ELEMENTARY;
pub(super) use matrix::fits;
pub use matrix::{Matrix, Misfit};
pub use point::Point;
pub use reading::{Reading, is_capital};
