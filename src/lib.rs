//! The functions that the cells of 《逻辑回归：从似然到代码》 call.
//!
//! The formulas of chapters 1 to 5 are in three short files beside this one:
//!
//! | Formula                                | Function                   | File              |
//! |----------------------------------------|----------------------------|-------------------|
//! | g(z) = 1 / (1 + e⁻ᶻ)                   | [`sigmoid`]                | `math.rs`         |
//! | ℓ(θ) = ∑ y ln h + (1 − y) ln(1 − h)    | [`log_likelihood`]         | `objective.rs`    |
//! | ∇ℓ = Xᵀ(y − h)                         | [`gradient`]               | `objective.rs`    |
//! | H = −XᵀWX, with h(1 − h) in W          | [`hessian`]                | `objective.rs`    |
//! | θ ← θ + α∇ℓ                            | [`gradient_ascent`]        | `train/ascent.rs` |
//!
//! Chapter 9's θ ← θ − H⁻¹∇ℓ is [`newton`], in `train/newton.rs`. Whatever only makes these fast,
//! or judges where training ended, is in `solver/`; nothing there is needed to follow them.
//!
//! The notation is the book's: m rows, n features, θ with the intercept first, z = θᵀx,
//! h = g(z), ℓ the summed log-likelihood and J = −ℓ/m. Error messages are in Chinese.
//!
//! ```
//! use logitbook::prelude::*;
//!
//! let (train, test) = breast_cancer().split(400)?;
//! let scaler = Standardizer::fit(&train);
//! let (train, test) = (scaler.apply(&train)?, scaler.apply(&test)?);
//! let fit = gradient_ascent(&train, &Array1::zeros(31), 0.1 / 400.0, 100)?;
//! assert_eq!(accuracy(&test, &fit.theta)?.correct, 166);
//! # Ok::<(), logitbook::Error>(())
//! ```
//!
//! [`sigmoid`]: math::sigmoid
//! [`log_likelihood`]: objective::log_likelihood
//! [`gradient`]: objective::gradient
//! [`hessian`]: objective::hessian
//! [`gradient_ascent`]: train::gradient_ascent
//! [`newton`]: train::newton

#![warn(missing_docs)]

pub mod data;
mod dataset;
pub mod display;
mod error;
pub mod exercise;
pub mod math;
pub mod metrics;
pub mod model;
pub mod objective;
pub mod plot;
mod solver;
mod table;
pub mod train;

pub use error::{Error, Result};
pub use solver::solve;
pub use {fastrand, ndarray, plotters};

/// Everything that a notebook imports, with `use logitbook::prelude::*;`.
pub mod prelude {
    pub use crate::data::*;
    pub use crate::display::Table;
    pub use crate::exercise as check;
    pub use crate::math::*;
    pub use crate::metrics::*;
    pub use crate::model::*;
    pub use crate::objective::*;
    pub use crate::plot;
    pub use crate::solver::solve;
    pub use crate::train::*;
    pub use fastrand::Rng;
    pub use ndarray::{self, Array1, Array2, Axis, array, s};
}
