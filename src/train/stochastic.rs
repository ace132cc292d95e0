//! Gradient ascent on one row at a time, or on a few (chapter 8).

use ndarray::{Array1, aview1};

use super::ascent::ensure_step_size;
use crate::Result;
use crate::data::Dataset;
use crate::error::ensure;
use crate::math::sigmoid;
use crate::objective::LOGISTIC;
use crate::solver::{AscentRun, Fit};

/// The step size α of stochastic ascent as training goes on (chapter 8).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Always this α.
    Constant(f64),
    /// α = start / (1 + t / half_life) after t epochs.
    Decaying {
        /// The first α.
        start: f64,
        /// The number of epochs after which α is half of that.
        half_life: f64,
    },
}

impl Step {
    /// α after this many epochs, whole or not.
    pub fn at(self, epochs: f64) -> f64 {
        match self {
            Self::Constant(alpha) => alpha,
            Self::Decaying { start, half_life } => start / (1.0 + epochs / half_life),
        }
    }

    fn validate(self) -> Result<()> {
        if let Self::Decaying { half_life, .. } = self {
            ensure!(
                half_life > 0.0,
                "half_life 必须是正数，收到的是 {half_life}。"
            );
        }
        ensure_step_size(self.at(0.0))
    }
}

/// θ ← θ + α(y − h)x for one row at a time: [`minibatch_ascent`] with batches of 1 (chapter 8).
///
/// ```
/// use logitbook::prelude::*;
/// let step = Step::Decaying { start: 0.5, half_life: 10.0 };
/// let run = stochastic_ascent(&study_hours(), &array![0.0, 0.0], step, 200, 7)?;
/// assert!(run.log_likelihood > -4.0);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn stochastic_ascent(
    data: &Dataset,
    start: &Array1<f64>,
    step: Step,
    epochs: usize,
    seed: u64,
) -> Result<Fit> {
    minibatch_ascent(data, start, step, 1, epochs, seed)
}

/// θ ← θ + α ∑(y − h)x, summed over `batch_size` rows at a time (chapter 8).
///
/// Each epoch visits every row once, in a new order that `seed` decides. Its last batch may be
/// smaller.
///
/// ```
/// use logitbook::prelude::*;
/// let run = minibatch_ascent(&study_hours(), &array![0.0, 0.0], Step::Constant(0.05), 4, 30, 7)?;
/// assert_eq!(run.steps(), 30);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn minibatch_ascent(
    data: &Dataset,
    start: &Array1<f64>,
    step: Step,
    batch_size: usize,
    epochs: usize,
    seed: u64,
) -> Result<Fit> {
    step.validate()?;
    ensure!(batch_size > 0, "每批至少要有一行，batch_size 却是 0。");
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut order: Vec<usize> = (0..data.n_rows()).collect();
    let mut visited = 0;
    let mut theta = start.as_standard_layout().into_owned();
    let mut run = AscentRun::start(LOGISTIC, data, &theta)?;
    for _ in 0..epochs {
        rng.shuffle(&mut order);
        let batches = order.chunks(batch_size).map(|batch| {
            let alpha = step.at(visited as f64 / data.n_rows() as f64);
            visited += batch.len();
            (batch, alpha)
        });
        epoch(data, batches, &mut theta);
        run.record_epoch(&theta);
        if run.has_overflowed() {
            break;
        }
    }
    Ok(run.finish_epochs())
}

/// θ ← θ + α ∑(y − h)x for each batch of rows, with its α.
fn epoch<'a>(
    data: &Dataset,
    batches: impl Iterator<Item = (&'a [usize], f64)>,
    theta: &mut Array1<f64>,
) {
    let mut intercept = theta[0];
    let weights = &mut theta.as_slice_mut().expect("θ is stored in order")[1..];
    let n = weights.len();
    let features = data.features().as_slice().expect("so are the rows");
    let x = |i: usize| &features[i * n..][..n];
    let mut errors = Vec::new();
    for (batch, alpha) in batches {
        errors.resize(batch.len(), 0.0);
        for (&i, error) in batch.iter().zip(&mut errors) {
            let z = intercept + aview1(x(i)).dot(&aview1(weights));
            *error = data.labels()[i] - sigmoid(z);
        }
        for (&i, error) in batch.iter().zip(&errors) {
            intercept += alpha * error;
            for (weight, x) in weights.iter_mut().zip(x(i)) {
                *weight += alpha * error * x;
            }
        }
    }
    theta[0] = intercept;
}
