//! Newton's method, as chapter 9 states it.

use ndarray::Array1;

use crate::Result;
use crate::data::Dataset;
use crate::objective::LOGISTIC;
use crate::solver::{Fit, NewtonRun};

/// θ ← θ − H⁻¹∇ℓ from `start`, with the step halved while ℓ would fall (chapter 9).
///
/// It stops when it has converged, or after `max_steps`. On separated data it keeps going, and θ
/// keeps growing. It fails on one class or collinear columns, as [`fit`](super::fit) does.
///
/// ```
/// use logitbook::prelude::*;
/// let run = newton(&study_hours(), &array![0.0, 0.0], 20)?;
/// assert!(run.status == Status::Converged && run.steps() < 8);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn newton(data: &Dataset, start: &Array1<f64>, max_steps: usize) -> Result<Fit> {
    // The run keeps θ. It centres and scales the features, which leaves Newton's steps as they are
    // and spares H the rounding errors of very large or very small units.
    let mut run = NewtonRun::start(LOGISTIC, data, start)?;
    for _ in 0..max_steps {
        let hessian = run.hessian();
        let step = -hessian.solve(run.gradient()); // −H⁻¹∇ℓ
        // H tells how far the top still is.
        if run.has_converged(&hessian, &step) {
            break;
        }
        // θ ← θ + step, or half of it, or a quarter: the first that does not lower ℓ. From a start
        // so far out that H vanishes and gives no step, it heads for θ = 0 instead.
        let moved = run.move_uphill(&hessian, &step);
        if !moved {
            break;
        }
    }
    Ok(run.finish())
}
