//! One checker for each coding exercise. The prelude calls this module `check`.
//!
//! A checker runs the reader's function on many inputs, simplest first, and prints its
//! [`Verdict`]. A wrong function is compared with the known mistakes by what it returns, so the
//! way it is written does not matter.
//!
//! ```
//! use logitbook::exercise::Verdict;
//! use logitbook::prelude::*;
//!
//! assert_eq!(check::sigmoid(|z| 1.0 / (1.0 + (-z).exp())), Verdict::Correct);
//! assert_eq!(check::sigmoid(|_| todo!()), Verdict::NotStarted);
//! assert!(check::sigmoid(f64::tanh).to_string().contains("tanh"));
//! ```

mod derivatives;
mod draws;
mod evaluation;
mod extensions;
mod gradients;
mod likelihoods;
mod mistakes;
mod model;
mod panics;
mod preparation;
#[doc(hidden)]
pub mod sections;
mod steps;
mod trial;
mod value;
mod verdict;

pub use derivatives::*;
pub use evaluation::*;
pub use extensions::*;
pub use gradients::*;
pub use likelihoods::*;
pub use model::*;
pub use panics::{PANIC_HINTS, panic_hint};
pub use preparation::*;
pub use steps::*;
pub use verdict::{CORRECT, Verdict};

type Vector = ndarray::Array1<f64>;
type Matrix = ndarray::Array2<f64>;

/// Why the crate's functions cannot fail on a checker's own inputs.
const VALID: &str = "an exercise's cases are valid input";
