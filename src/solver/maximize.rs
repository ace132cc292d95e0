//! The production solver: Newton's method, with a conclusion for any data that f64 can resolve.

use super::conclusion::{Conclusion, judge};
use super::formulas::Formulas;
use super::outcome::Fit;
use super::quasi_newton::{Shortcut, shortcut};
use super::recorder::Recorder;
use super::requirements::{ensure_independent, ensure_two_classes};
use super::scaled_objective::{Position, ScaledObjective};
use crate::Result;
use crate::dataset::Dataset;

/// The θ that maximises ℓ − (λ/2)‖w‖², or the reason why there is none.
pub(crate) fn maximize(formulas: &dyn Formulas, data: &Dataset, lambda: f64) -> Result<Fit> {
    ensure_two_classes(data.labels())?;
    let mut objective = ScaledObjective::new(formulas, data, lambda);
    let mut recorder = Recorder::new(data);
    let (baseline, log_likelihood) = objective.baseline();
    recorder.record(objective.theta(&baseline), log_likelihood, 0.0);
    let Shortcut::Reached(mut start) = shortcut(&objective, &mut recorder) else {
        return Ok(Conclusion::Converged.into_fit(recorder, lambda));
    };
    if lambda == 0.0 {
        ensure_independent(&objective)?;
    }
    // If rounding prevents a conclusion, start again in coordinates that suit where it got stuck.
    for _ in 0..4 {
        let (end, conclusion) = newton_steps(&objective, start, &mut recorder);
        if !matches!(conclusion, Conclusion::Undecided) {
            return Ok(conclusion.into_fit(recorder, lambda));
        }
        match objective.rebased(&end.u) {
            Some(rebased) => objective = rebased,
            None => break,
        }
        start = objective.at(baseline.clone());
    }
    let mut fit = Conclusion::Undecided.into_fit(recorder, lambda);
    fit.explanation = "未收敛：f64 的精度不足以确认最优解。请检查数据里有没有大得离谱的数值，或者加大 L2 惩罚（λ）。".to_owned();
    Ok(fit)
}

/// The Newton decrement √(gᵀH⁻¹g) at which to ask for a conclusion: the coefficients then have about
/// ten right digits. Six are promised, but one step doubles the digits, so the rest cost little.
pub(super) const FINISHED: f64 = 1e-10;

/// Takes Newton steps until there is a conclusion, or rounding prevents one.
pub(super) fn newton_steps(
    objective: &ScaledObjective,
    mut position: Position,
    recorder: &mut Recorder,
) -> (Position, Conclusion) {
    let mut stalls = 0;
    // The slowest case is a far outlier, which holds θ back until its weight h(1 − h) underflows to
    // 0. That happens at a score of 745, and each step adds at least 1 to its score.
    for _ in 0..800 {
        let factor = objective.factor(&position.u);
        let (step, before) = (
            factor.solve(&position.gradient),
            factor.norm(&position.gradient),
        );
        let Some(next) = objective.climb(&position, &step) else {
            let conclusion = judge(objective, &position, before, &step);
            return (position, conclusion);
        };
        let next = stretch(objective, &position, next);
        let moved = ndarray::Zip::from(&position.u)
            .and(&next.u)
            .any(|a, b| (a - b).abs() > 1e-4 * a.abs());
        position = next;
        record(recorder, objective, &position);

        // Near an optimum each step shrinks the decrement a hundredfold or more. One that is small
        // but shrinks slowly points to separated data or to rounding, so ask for a conclusion early.
        let after = factor.norm(&position.gradient);
        let unit = position.value.abs().min(1.0).sqrt();
        let creeping = after < 1e-5 * unit && after > 1e-2 * before;
        if position.separates || after < FINISHED * unit || creeping {
            match judge(
                objective,
                &position,
                after.max(if creeping { before } else { 0.0 }),
                &step,
            ) {
                Conclusion::Undecided => stalls += usize::from(!moved || factor.inflation() > 1e6),
                decided => return (position, decided),
            }
            if stalls > 10 {
                break;
            }
        }
    }
    (position, Conclusion::Undecided)
}

/// Lengthens a step up to eight times while it still climbs.
///
/// Where probabilities near 0 and 1, the curvature fades ahead and Newton's step falls short.
fn stretch(objective: &ScaledObjective, from: &Position, mut to: Position) -> Position {
    let step = &to.u - &from.u;
    if to.gradient.dot(&step) > from.gradient.dot(&step) / 5.0 {
        for length in [2.0, 4.0, 8.0] {
            let further = objective.at(&from.u + &step * length);
            if to.separates
                || further.gradient.dot(&step).partial_cmp(&0.0)
                    != Some(std::cmp::Ordering::Greater)
            {
                break;
            }
            to = further;
        }
    }
    to
}

/// Records a Newton step, whose Hessian costs about one gradient pass for every 16 parameters.
pub(super) fn record(recorder: &mut Recorder, objective: &ScaledObjective, position: &Position) {
    let passes = 3.0 + position.u.len() as f64 / 16.0;
    recorder.record(
        objective.theta(&position.u),
        position.log_likelihood,
        passes,
    );
}
