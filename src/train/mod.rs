//! Finding θ. Each method returns a [`Fit`]: the result, the way there, and why it stopped.
//!
//! [`fit`] and [`fit_l2`] need no settings. The others are the methods that the book studies.

mod ascent;
mod best_fit;
mod inference;
mod newton;
mod stochastic;
mod validation;

pub use crate::solver::{Fit, History, Status};
pub use ascent::gradient_ascent;
pub use best_fit::{fit, fit_l2};
pub use inference::{Inference, inference};
pub use newton::newton;
pub use stochastic::{Step, minibatch_ascent, stochastic_ascent};
pub use validation::{CrossValidation, cross_validate};
