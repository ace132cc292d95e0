//! The one-line helpers, one file for each kind of figure.

mod bars;
pub(super) mod contours;
pub(super) mod curves;
mod diagrams;
mod evaluation;
pub(super) mod scatter;

pub use bars::{bars, histogram};
pub use contours::{contours, likelihood_contours};
pub use curves::{coin_likelihood, function, log_likelihood_curve, loss_curve, series, sigmoid};
pub use diagrams::{canvas, chain_rule, neuron};
pub use evaluation::{calibration, confusion, roc};
pub use scatter::{boundary, probability_field, scatter};
