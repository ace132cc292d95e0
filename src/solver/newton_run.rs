//! The bookkeeping around chapter 9's Newton steps: coordinates, safeguards and the conclusion.

use ndarray::Array1;

use super::conclusion::{Conclusion, judge, judge_once};
use super::factor::Factor;
use super::formulas::{Formulas, checked_sums};
use super::maximize::{FINISHED, newton_steps, record};
use super::outcome::Fit;
use super::recorder::Recorder;
use super::requirements::{ensure_independent, ensure_two_classes};
use super::scaled_objective::{Position, ScaledObjective};
use crate::Result;
use crate::dataset::Dataset;

/// Where Newton's method stands. Gradients, Hessians and steps are in the scaled coordinates.
pub(crate) struct NewtonRun<'a> {
    objective: ScaledObjective<'a>,
    position: Position,
    recorder: Recorder<'a>,
    converged: bool,
}

/// H, kept as the factor of −H.
pub(crate) struct Hessian(Factor);

impl Hessian {
    /// H⁻¹b.
    pub fn solve(&self, b: &Array1<f64>) -> Array1<f64> {
        -self.0.solve(b)
    }
}

impl<'a> NewtonRun<'a> {
    /// Fails unless θ suits the data, and the data have two classes and independent columns.
    pub fn start(
        formulas: &'a dyn Formulas,
        data: &'a Dataset,
        theta: &Array1<f64>,
    ) -> Result<Self> {
        let mut recorder = Recorder::new(data);
        let sums = checked_sums(data, theta, |rows| formulas.sums(rows, theta))?;
        recorder.record(theta.clone(), sums.value, 1.0);
        ensure_two_classes(data.labels())?;
        let objective = ScaledObjective::new(formulas, data, 0.0);
        ensure_independent(&objective)?;
        Ok(Self {
            position: objective.at(objective.coordinates(theta)),
            objective,
            recorder,
            converged: false,
        })
    }

    pub fn gradient(&self) -> &Array1<f64> {
        &self.position.gradient
    }

    pub fn hessian(&self) -> Hessian {
        Hessian(self.objective.factor(&self.position.u))
    }

    /// Whether θ is shown to be at the maximum, so that `step` is not worth taking.
    pub fn has_converged(&mut self, hessian: &Hessian, step: &Array1<f64>) -> bool {
        let decrement = hessian.0.norm(self.gradient());
        self.converged = decrement < FINISHED
            && matches!(
                judge(&self.objective, &self.position, decrement, step),
                Conclusion::Converged
            );
        self.converged
    }

    /// Takes `step`, halved while ℓ would fall. False if there is no way up.
    pub fn move_uphill(&mut self, hessian: &Hessian, step: &Array1<f64>) -> bool {
        let (objective, here) = (&self.objective, &self.position);
        // From a start so wild that every h is 0 or 1, H vanishes and gives no step: head for θ = 0.
        let rows = objective.original.n_rows() as f64;
        let lost = !hessian.0.dependent.is_empty() && here.value < -rows;
        let next = (!lost).then(|| objective.climb(here, step)).flatten();
        let Some(next) = next.or_else(|| objective.climb(here, &-&here.u)) else {
            return false;
        };
        record(&mut self.recorder, objective, &next);
        self.position = next;
        true
    }

    pub fn finish(self) -> Fit {
        self.conclusion().into_fit(self.recorder, 0.0)
    }

    fn conclusion(&self) -> Conclusion {
        if self.converged {
            return Conclusion::Converged;
        }
        let objective = &self.objective;
        let conclusion = judge_once(objective, &self.position);
        if !matches!(conclusion, Conclusion::Undecided) {
            return conclusion;
        }
        // A few steps may not show whether there is a maximum at all, so let the full solver look.
        let start = objective.at(objective.baseline().0);
        match newton_steps(objective, start, &mut Recorder::new(objective.original)).1 {
            Conclusion::Converged => Conclusion::Undecided,
            other => other,
        }
    }
}
