//! The bookkeeping around steps of a given size: ℓ and ∇ℓ at each θ, and the conclusion at the end.

use ndarray::Array1;

use super::conclusion::{Conclusion, judge_once};
use super::formulas::{Formulas, checked_sums};
use super::outcome::{Fit, History, Status};
use super::pass::Sums;
use super::recorder::{Recorder, Separation};
use super::scaled_objective::ScaledObjective;
use super::scaled_rows::Scaling;
use crate::Result;
use crate::dataset::Dataset;

/// The way that an ascent has come, and the sums at its last finite θ.
pub(crate) struct AscentRun<'a> {
    formulas: &'a dyn Formulas,
    data: &'a Dataset,
    scaling: Scaling,
    recorder: Recorder<'a>,
    sums: Sums,
    overflowed: bool,
}

impl<'a> AscentRun<'a> {
    /// Fails unless θ suits the data.
    pub fn start(
        formulas: &'a dyn Formulas,
        data: &'a Dataset,
        theta: &Array1<f64>,
    ) -> Result<Self> {
        let sums = checked_sums(data, theta, |rows| formulas.sums(rows, theta))?;
        let mut recorder = Recorder::new(data);
        recorder.record(theta.clone(), sums.value, 1.0);
        Ok(Self {
            formulas,
            data,
            scaling: Scaling::identity(data.n_features()),
            recorder,
            sums,
            overflowed: false,
        })
    }

    /// ∇ℓ at the θ recorded last.
    pub fn gradient(&self) -> &Array1<f64> {
        &self.sums.gradient
    }

    /// Whether the last θ offered was left out, because it or its ℓ was not finite.
    pub fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    /// Records θ after one step on all rows.
    pub fn record_step(&mut self, theta: &Array1<f64>) {
        self.record(theta, 1.0);
    }

    /// Records θ after visiting the rows in random order, which takes as long as 20 steps.
    pub fn record_epoch(&mut self, theta: &Array1<f64>) {
        self.record(theta, 20.0);
    }

    fn record(&mut self, theta: &Array1<f64>, passes: f64) {
        let sums = self.formulas.sums(self.scaling.rows(self.data), theta);
        self.overflowed = !sums.is_finite();
        if !self.overflowed {
            self.recorder.record(theta.clone(), sums.value, passes);
            self.sums = sums;
        }
    }

    /// Ends a run of steps on all rows, in which ℓ ought never to fall.
    pub fn finish_steps(self) -> Fit {
        let status = match self.status() {
            Status::NotConverged if oscillates(&self.recorder.history) => Status::Oscillating,
            status => status,
        };
        self.finish(status)
    }

    /// Ends a stochastic run, in which ℓ rises and falls by chance.
    pub fn finish_epochs(self) -> Fit {
        let status = self.status();
        self.finish(status)
    }

    fn finish(self, status: Status) -> Fit {
        let separation = (status == Status::Separated).then_some(Separation::Complete);
        self.recorder.finish(0.0, status, separation)
    }

    fn status(&self) -> Status {
        if self.overflowed {
            Status::Overflowed
        } else if self.sums.lowest_margin > 0.0 {
            Status::Separated
        } else if self.has_converged() {
            Status::Converged
        } else {
            Status::NotConverged
        }
    }

    fn has_converged(&self) -> bool {
        let history = &self.recorder.history;
        // A conclusion needs a Hessian, which is not worth computing while ℓ is still changing.
        let last_two = history.log_likelihoods.last_chunk();
        last_two.is_none_or(|[before, after]| (after / before - 1.0).abs() < 1e-8) && {
            let objective = ScaledObjective::new(self.formulas, self.data, 0.0);
            let theta = history.thetas.last().expect("the start is recorded");
            let position = objective.at(objective.coordinates(theta));
            matches!(judge_once(&objective, &position), Conclusion::Converged)
        }
    }
}

/// Whether ℓ fell in the later half of the run, or θ ends up hopping between two places.
fn oscillates(history: &History) -> bool {
    // Changes of this relative size are well above rounding.
    const REAL: f64 = 1e-9;
    let values = &history.log_likelihoods;
    let mut later = values[(values.len() - 1) / 2..].windows(2);
    let distance = |a: &Array1<f64>, b: &Array1<f64>| (a - b).abs().sum();
    later.any(|pair| pair[1] < pair[0] * (1.0 + REAL))
        || history.thetas.last_chunk().is_some_and(|[a, b, c]| {
            distance(b, c) > (1e3 * distance(a, c)).max(REAL * c.abs().sum())
        })
}
