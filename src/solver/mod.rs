//! The machinery under the book's formulas: fast sums, linear algebra, and the conclusion about a fit.
//!
//! It knows Xθ, Xᵀr and XᵀWX. What a row contributes to them is handed in by `objective.rs`.

mod ascent_run;
mod conclusion;
mod elementary;
mod factor;
mod formulas;
mod maximize;
mod newton_run;
mod outcome;
pub mod parallel;
mod pass;
mod quasi_newton;
mod recorder;
mod requirements;
mod scaled_objective;
mod scaled_rows;
mod standard_errors;
mod tile;

pub(crate) use ascent_run::AscentRun;
pub(crate) use elementary::{exp, ln_1p};
pub(crate) use factor::largest_eigenvalue;
pub use factor::solve;
pub(crate) use formulas::{
    Formulas, RowFormulas, sum_over_rows, x_transposed_times, x_transposed_w_x,
};
pub(crate) use maximize::maximize;
pub(crate) use newton_run::NewtonRun;
pub(crate) use outcome::parameter_names;
pub use outcome::{Fit, History, Status};
pub(crate) use standard_errors::standard_errors;
