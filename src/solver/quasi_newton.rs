//! The short way to the optimum of a large data set, where a Hessian costs many gradients.
//!
//! A sample of the rows gives a start and an approximate Hessian. Quasi-Newton steps then need only
//! gradients of the whole. The sample also serves the proof of convergence: its curvature is a lower
//! bound, since the other rows can only add to it.

use ndarray::Array1;

use super::conclusion::Bound;
use super::factor::{Factor, SINGULAR};
use super::recorder::Recorder;
use super::scaled_objective::{Position, ScaledObjective};

/// Rows with less weight than this add next to nothing to the Hessian.
const FLOOR: f64 = 1e-6;
/// Steps to try with one Hessian.
const PATIENCE: usize = 16;

/// How far the short way led.
pub(super) enum Shortcut {
    Converged,
    /// Newton's method has to take over from here.
    Reached(Position),
}

/// Climbs from the objective's baseline, which `recorder` already holds.
pub(super) fn shortcut(objective: &ScaledObjective, recorder: &mut Recorder) -> Shortcut {
    let (m, p) = (objective.original.n_rows(), objective.basis.nrows());
    let (baseline, baseline_value) = objective.baseline();
    if m * p < 100_000 || m < 8 * p {
        return Shortcut::Reached(objective.at(baseline));
    }
    // The sample needs some dozens of rows for each parameter, and enough of the rarer class.
    let ones = objective.original.labels().sum() as usize;
    let stride = (m / (48 * p))
        .min(ones.min(m - ones) / (8 * p))
        .clamp(1, 16);
    // The stride is odd because labels often alternate, and an even one would see a single class.
    let stride = (stride - 1) | 1;

    let mut position = objective.at(warm_start(objective, baseline.clone(), stride));
    if position.value < baseline_value || position.value.is_nan() {
        return Shortcut::Reached(objective.at(baseline));
    }
    recorder.record(objective.theta(&position.u), position.log_likelihood, 4.0);
    for stride in [stride, stride.div_ceil(3), 1] {
        let factor = Factor::new(objective.curvature(&position.u, FLOOR, stride), SINGULAR);
        if !factor.dependent.is_empty() {
            continue;
        }
        let bound = Bound::new(objective, &factor, FLOOR);
        let anchor = position.u.clone();
        let mut climber = QuasiNewton::new(objective, &factor);
        let mut slack = stride as f64;
        for _ in 0..PATIENCE {
            if bound.holds(&position, slack) {
                // The Hessian was taken at `anchor`. Since then each weight has changed by at most a
                // factor e^(its row's change in score), so test again with that much more slack.
                let change = objective
                    .formulas
                    .sums(objective.rows(stride), &(&position.u - &anchor));
                slack = stride as f64 * change.highest_margin.max(-change.lowest_margin).exp();
                if bound.holds(&position, slack) {
                    return Shortcut::Converged;
                }
                if slack > 1e3 * stride as f64 {
                    break;
                }
            }
            let Some(next) = climber.step(&position) else {
                return Shortcut::Reached(position);
            };
            position = next;
            recorder.record(objective.theta(&position.u), position.log_likelihood, 1.0);
        }
    }
    Shortcut::Reached(position)
}

/// Fits every `stride`-th row, only as exactly as such a sample can tell about the whole.
fn warm_start(objective: &ScaledObjective, start: Array1<f64>, stride: usize) -> Array1<f64> {
    let p = start.len();
    // All rows have the same weight at the start, so fewer of them will do for this Hessian.
    let sparser = stride.max(objective.original.n_rows() / (12 * p).max(2000)) | 1;
    let factor = Factor::new(objective.curvature(&start, 0.0, sparser), SINGULAR);
    let mut climber = QuasiNewton::new(objective, &factor);
    let mut position = objective.estimate(start, stride);
    for _ in 0..PATIENCE {
        let Some(next) = climber.step(&position) else {
            break;
        };
        let gain = next.value - std::mem::replace(&mut position, next.clone()).value;
        // Fitting p parameters to a sample misses the whole's ℓ by about p/2 (Wilks), times the
        // stride that scales it up. Gains well below that are not worth another step.
        if gain < (p * stride) as f64 / 10.0 {
            break;
        }
    }
    position.u
}

/// BFGS: Newton's step with an approximate Hessian, corrected by how the gradient has changed.
struct QuasiNewton<'a> {
    objective: &'a ScaledObjective<'a>,
    factor: &'a Factor,
    /// Each step taken, and the fall in the gradient over it.
    steps: Vec<(Array1<f64>, Array1<f64>)>,
}

impl<'a> QuasiNewton<'a> {
    fn new(objective: &'a ScaledObjective<'a>, factor: &'a Factor) -> Self {
        Self {
            objective,
            factor,
            steps: Vec::new(),
        }
    }

    /// The next position, unless there is no way up or no top to reach.
    fn step(&mut self, from: &Position) -> Option<Position> {
        if from.separates {
            return None;
        }
        let direction = self.solve(&self.steps, from.gradient.clone());
        let to = self.objective.climb(from, &direction)?;
        let (step, fall) = (&to.u - &from.u, &from.gradient - &to.gradient);
        if step.dot(&fall) > 0.0 {
            self.steps.push((step, fall));
        }
        Some(to)
    }

    /// H⁻¹g for the H that these steps have corrected, each so that H·step = fall.
    fn solve(&self, steps: &[(Array1<f64>, Array1<f64>)], mut g: Array1<f64>) -> Array1<f64> {
        let Some(((step, fall), earlier)) = steps.split_last() else {
            return self.factor.solve(&g);
        };
        let along = step.dot(&g) / step.dot(fall);
        g.scaled_add(-along, fall);
        let mut direction = self.solve(earlier, g);
        direction.scaled_add(along - fall.dot(&direction) / step.dot(fall), step);
        direction
    }
}
