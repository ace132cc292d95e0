//! The value of an expression at a random point.

mod evaluate;
mod functions;
mod jet;
mod matrix;
mod point;
mod reading;
mod real;
mod variables;

pub use evaluate::Evaluator;
pub use matrix::Matrix;
pub use point::Point;
pub use reading::Reading;
