//! What may be claimed of a fit. A small gradient proves nothing, since separated data have one too:
//! convergence needs a bound on the distance to the optimum, and separation needs a boundary.

use ndarray::{Array1, Zip};

use super::factor::{Factor, SINGULAR};
use super::outcome::{Fit, Status};
use super::recorder::{Recorder, Separation};
use super::scaled_objective::{Position, ScaledObjective, row_sizes};
use super::scaled_rows::Scaling;

/// The relative error that a converged coefficient may have.
const TOLERANCE: f64 = 1e-6;
/// A coefficient that is zero has no relative error. So the error is measured against at least the
/// smaller of its standard error and the value that moves the score by this much over the feature's spread.
const NEGLIGIBLE: f64 = 1e-2;
/// A row is on a boundary if the terms of its score cancel to this share of their size.
const TIE: f64 = 1e-10;

pub(super) enum Conclusion {
    Converged,
    Separated(Separation),
    Undecided,
}

impl Conclusion {
    /// The fit that ends with this conclusion on the last step recorded.
    pub fn into_fit(self, recorder: Recorder, lambda: f64) -> Fit {
        match self {
            Self::Converged => recorder.finish(lambda, Status::Converged, None),
            Self::Separated(how) => recorder.finish(lambda, Status::Separated, Some(how)),
            Self::Undecided => recorder.finish(lambda, Status::NotConverged, None),
        }
    }
}

/// Judges a position whose Newton decrement √(gᵀH⁻¹g) is about `decrement`.
///
/// Rows so far from the boundary that their weight is below (100·decrement)² are set aside.
/// If the rest still determine θ, the optimum is near. If not, they leave a direction free, and the
/// rows set aside may be separated along it. `step` is the last move, which may point that way.
pub(super) fn judge(
    objective: &ScaledObjective,
    position: &Position,
    decrement: f64,
    step: &Array1<f64>,
) -> Conclusion {
    if position.separates {
        return Conclusion::Separated(Separation::Complete);
    }
    let floor =
        (100.0 * decrement.max(1e-12 * position.log_likelihood.abs().min(1.0).sqrt())).powi(2);
    let factor = Factor::new(objective.curvature(&position.u, floor, 1), SINGULAR);
    if Bound::new(objective, &factor, floor).holds(position, 1.0) {
        return Conclusion::Converged;
    }
    if objective.lambda > 0.0 {
        return Conclusion::Undecided;
    }
    // The weights of separated rows fall towards 0 at different speeds. The slow ones may still be
    // above the floor and hide the free direction, so try higher floors too.
    let higher = [1e-12, 1e-6].into_iter().filter(|&higher| higher > floor);
    let higher =
        higher.map(|floor| Factor::new(objective.curvature(&position.u, floor, 1), SINGULAR));
    for factor in std::iter::once(factor).chain(higher) {
        for candidate in [step, &position.u] {
            let mut direction = Array1::zeros(candidate.len());
            for (j, free) in &factor.dependent {
                direction.scaled_add(candidate[*j], free);
            }
            if let Some(separation) = separation(objective, direction) {
                return Conclusion::Separated(separation);
            }
        }
    }
    Conclusion::Undecided
}

/// Judges a position that some other method has reached.
pub(super) fn judge_once(objective: &ScaledObjective, position: &Position) -> Conclusion {
    let factor = objective.factor(&position.u);
    let step = factor.solve(&position.gradient);
    judge(objective, position, factor.norm(&position.gradient), &step)
}

/// A bound on the distance to the optimum, from the curvature of rows with weight ≥ floor.
///
/// Here H is that curvature, XᵀWX (minus the book's Hessian), and g is the gradient. Each such row x
/// adds at least floor·xxᵀ to H, which limits how fast a move can change its score.
///
/// A move of length t, measured by H, changes such a row's score by at most Rt, with R = 1/√floor,
/// and so its weight by at most a factor e^(Rt). The other rows only add curvature. The slope along
/// the move, at first at most ν = √(gᵀH⁻¹g), has therefore fallen by (1 − e^(−Rt))/R or more. If
/// νR ≤ 1/2, it is zero by t = 1.4ν in every direction: an optimum exists, and θⱼ is within
/// 1.4ν·√(H⁻¹)ⱼⱼ of it.
pub(super) struct Bound<'a> {
    objective: &'a ScaledObjective<'a>,
    factor: &'a Factor,
    floor: f64,
    deviations: Array1<f64>,
    inflation: f64,
}

impl<'a> Bound<'a> {
    pub fn new(objective: &'a ScaledObjective<'a>, factor: &'a Factor, floor: f64) -> Self {
        Self {
            objective,
            factor,
            floor,
            deviations: objective.deviations(factor),
            inflation: factor.inflation(),
        }
    }

    /// Whether `position` has converged, given that the curvature there is at least H / `slack`.
    pub fn holds(&self, position: &Position, slack: f64) -> bool {
        // An estimate of what rounding may hide in the gradient, as a decrement √(gᵀH⁻¹g).
        let hidden = 4.0 * f64::EPSILON * (self.inflation * position.value.abs().min(1.0)).sqrt();
        let decrement = slack * (self.factor.norm(&position.gradient) + hidden);
        if !(self.factor.dependent.is_empty() && decrement <= self.floor.sqrt() / 2.0) {
            return false;
        }
        let theta = self.objective.theta(&position.u);
        let within = |errors: Array1<f64>, units: &Array1<f64>| {
            let mut least = Zip::from(&self.deviations)
                .and(units)
                .map_collect(|deviation, unit| deviation.min(NEGLIGIBLE * unit));
            // A feature far from zero makes the intercept's unit huge. Cap it: the intercept is a
            // score, and a score of 1 is never negligible.
            least[0] = least[0].min(1.0);
            let all = Zip::from(&errors).and(&theta).and(&least);
            all.all(|error, theta, least| error.abs() <= TOLERANCE * theta.abs().max(*least))
        };
        // After rebasing, the bound grows with the new basis's units, which can be far larger than the
        // features' own. So it is held to the new units, up to a million times the old. To make up
        // for that, Newton's step, a sharper estimate of the error, is held to the old units.
        let mut units = row_sizes(&self.objective.basis);
        units.zip_mut_with(&self.objective.units, |unit, original| {
            *unit = unit.min(1e6 * original)
        });
        let step = self.objective.theta(&self.factor.solve(&position.gradient));
        within(step, &self.objective.units) && within(&self.deviations * (1.4 * decrement), &units)
    }
}

/// Checks, row by row, that moving along `direction` helps some rows and harms none.
fn separation(objective: &ScaledObjective, mut direction: Array1<f64>) -> Option<Separation> {
    let largest = direction.fold(0.0, |most, d| d.abs().max(most));
    if largest == 0.0 {
        return None;
    }
    direction.mapv_inplace(|d| if d.abs() < TIE * largest { 0.0 } else { d });
    let rows = objective.rows(1);
    let Scaling { center, scale } = rows.scaling;
    let mut helped = 0;
    for (x, y) in rows.data.features().outer_iter().zip(rows.data.labels()) {
        let terms = (0..x.len()).map(|j| (x[j] - center[j]) * scale[j] * direction[j + 1]);
        let (score, size) = terms.fold((direction[0], direction[0].abs()), |(sum, size), term| {
            (sum + term, size + term.abs())
        });
        let margin = (2.0 * y - 1.0) * score;
        if margin < -TIE * size || !size.is_finite() {
            return None;
        }
        helped += usize::from(margin > TIE * size);
    }
    match helped {
        0 => None,
        all if all == rows.len() => Some(Separation::Complete),
        _ => Some(Separation::Partial(features_in(
            &objective.theta(&direction),
        ))),
    }
}

/// The indices of the features whose coefficient is not zero.
pub(super) fn features_in(theta: &Array1<f64>) -> Vec<usize> {
    (0..theta.len() - 1)
        .filter(|j| theta[j + 1] != 0.0)
        .collect()
}
