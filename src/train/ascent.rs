//! Gradient ascent: the line that the book sets out to explain.

use ndarray::Array1;

use crate::Result;
use crate::data::Dataset;
use crate::error::ensure;
use crate::objective::LOGISTIC;
use crate::solver::{AscentRun, Fit};

/// θ ← θ + α Xᵀ(y − h), `steps` times from `start` (chapters 5 and 6).
///
/// The gradient is summed over the rows. For descent on the mean loss J, pass α / m. The book
/// studies how ascent fails, so it takes every step asked for, and then says what happened.
///
/// ```
/// use logitbook::prelude::*;
/// let (data, start) = (study_hours(), array![0.0, 0.0]);
/// assert_eq!(gradient_ascent(&data, &start, 0.05, 20)?.status, Status::NotConverged);
/// assert_eq!(gradient_ascent(&data, &start, 0.05, 2000)?.status, Status::Converged);
/// assert_eq!(gradient_ascent(&data, &start, 1.0, 2000)?.status, Status::Oscillating);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn gradient_ascent(
    data: &Dataset,
    start: &Array1<f64>,
    alpha: f64,
    steps: usize,
) -> Result<Fit> {
    ensure_step_size(alpha)?;
    let mut theta = start.clone();
    // The run writes down each θ and its ℓ. It finds ∇ℓ = Xᵀ(y − h) at the same time, by the
    // formulas in objective.rs, so that a step reads the data once and not twice.
    let mut run = AscentRun::start(LOGISTIC, data, &theta)?;
    for _ in 0..steps {
        theta = theta + alpha * run.gradient();
        run.record_step(&theta);
        if run.has_overflowed() {
            break;
        }
    }
    Ok(run.finish_steps())
}

pub(super) fn ensure_step_size(alpha: f64) -> Result<()> {
    ensure!(
        alpha > 0.0 && alpha.is_finite(),
        "学习率 α 必须是有限的正数，收到的是 {alpha}。"
    );
    Ok(())
}
