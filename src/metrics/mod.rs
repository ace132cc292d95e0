//! How good a model's predictions are.
//!
//! Where it matters which class is looked for, `positive` is its label, 0.0 or 1.0.

mod accuracy;
mod confusion;
mod curves;

pub use accuracy::Accuracy;
pub(crate) use accuracy::Z_95;
pub use confusion::{Confusion, accuracy, confusion, confusion_at};
pub use curves::{Bin, Calibration, Roc, calibration, roc};
