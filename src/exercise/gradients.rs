//! The gradient and the Hessian: exercises of chapters 4, 5 and 9.
//!
//! The ways to get the gradient wrong are listed once, for every exercise that uses it.

use ndarray::{Axis, array, s};

use super::draws::{Draws, drawn, two_digits};
use super::mistakes::*;
use super::trial::Trial;
use super::value::Arguments;
use super::{Matrix, VALID, Vector, Verdict, sections};
use crate::data::Dataset;
use crate::math::sigmoid;
use crate::objective;

/// Checks (y − h)x for one sample, from `(theta, x, y)` (chapter 4).
pub fn sample_gradient(f: fn(&Vector, &Vector, f64) -> Vector) -> Verdict {
    let samples = samples();
    let cases = samples.iter().map(|(theta, x, y)| (theta, x, *y));
    let with = |gradient: Gradient, (theta, x, y): (&Vector, &Vector, f64)| {
        gradient(&one_row(x), &array![y], theta)
    };
    Trial::new(
        &["theta", "x", "y"],
        cases,
        |(theta, x, y)| f(theta, x, y),
        |case| with(SUMMED, case),
    )
    .wrong_gradients(with)
    .mistake(MISSING_FEATURE, |case| array![with(SUMMED, case)[0]])
    .report(sections::THREE_FACTORS)
}

/// Checks ∇ℓ = Xᵀ(y − h), from `(x, y, theta)` (chapter 5).
pub fn gradient(f: fn(&Matrix, &Vector, &Vector) -> Vector) -> Verdict {
    let problems = problems();
    let cases = problems.iter().map(|(x, y, theta)| (x, y, theta));
    Trial::new(
        &["x", "y", "theta"],
        cases,
        |(x, y, theta)| f(x, y, theta),
        |(x, y, theta)| SUMMED(x, y, theta),
    )
    .wrong_gradients(|gradient, (x, y, theta)| gradient(x, y, theta))
    .mistake(STRAY_MEAN, |(x, y, theta)| MEAN(x, y, theta))
    .mistake(
        "这是 J 的梯度。题目要的是 ℓ 的梯度：不变号，也不除以 m。",
        |(x, y, theta)| -MEAN(x, y, theta),
    )
    .mistake(MISSING_FEATURE, |(x, y, theta)| y - h(x, theta))
    .report(sections::MATRIX)
}

/// Checks the Hessian of ℓ, −XᵀWX, from `(x, theta)` (chapter 9).
pub fn hessian(f: fn(&Matrix, &Vector) -> Matrix) -> Verdict {
    let problems = problems();
    let cases = problems.iter().map(|(x, _, theta)| (x, theta));
    let weighted = |x: &Matrix, w: Vector| -(&x.t() * &w).dot(x);
    let answer = |(x, theta): (&Matrix, &Vector)| {
        // The Hessian does not depend on the labels.
        objective::hessian(&dataset(x, &Vector::zeros(x.nrows())), theta).expect(VALID)
    };
    Trial::new(&["x", "theta"], cases, |(x, theta)| f(x, theta), answer)
        .mistake(FLIPPED_SIGN, |case| -answer(case))
        .mistake(STRAY_MEAN, |case| answer(case) / case.0.nrows() as f64)
        .mistake(
            "这是 J 的海森矩阵。题目要的是 ℓ 的：带负号，不除以 m。",
            |case| -answer(case) / case.0.nrows() as f64,
        )
        .mistake(TANH, |(x, theta)| {
            weighted(x, slope(x.dot(theta).mapv(f64::tanh)))
        })
        .mistake(MISSING_SIGMOID, |(x, theta)| {
            weighted(x, slope(x.dot(theta)))
        })
        .mistake(MISSING_INTERCEPT, |(x, theta)| {
            answer((x, &without_intercept(theta)))
        })
        .mistake(LAST_TERM_ONLY, |(x, theta)| {
            answer((&x.slice(s![-1.., ..]).to_owned(), theta))
        })
        .mistake(
            "漏掉了权重 W。每一行要乘上自己的 h(1 − h)。",
            |(x, _)| -x.t().dot(x),
        )
        .mistake(
            "权重少了一个因子。它是 sigmoid 的导数 h(1 − h)，不是 h。",
            |(x, theta)| weighted(x, h(x, theta)),
        )
        .mistake(
            "权重乘了两次。XᵀWX 里只有一个 W，两个 X 只给其中一个加权。",
            |(x, theta)| weighted(x, slope(h(x, theta)).pow2()),
        )
        .mistake(
            "只算了对角线。第 j 行第 k 列是对 θⱼ 和 θₖ 各求一次导，j ≠ k 时一般不是 0。",
            |case| Matrix::from_diag(&answer(case).diag()),
        )
        .report(sections::HESSIAN)
}

/// Checks the gradient of ℓ − (λ/2)‖w‖², from `(x, y, theta, lambda)` (chapter 9).
pub fn penalized_gradient(f: fn(&Matrix, &Vector, &Vector, f64) -> Vector) -> Verdict {
    let problems = problems();
    let cases = problems
        .iter()
        .zip([1.0, 1.0, 0.5, 3.0, 0.0, 0.01, 100.0].into_iter().cycle());
    let cases = cases.map(|((x, y, theta), lambda)| (x, y, theta, lambda));
    let with = |gradient: Gradient, (x, y, theta, lambda): Case| {
        gradient(x, y, theta) - lambda * without_intercept(theta)
    };
    let scaled = |(x, y, theta, lambda): Case, by: f64| with(SUMMED, (x, y, theta, by * lambda));
    let m = |case: Case| case.1.len() as f64;
    const FACTOR: &str = "惩罚项差了 2 倍。(λ/2)θⱼ² 求导时，指数上的 2 正好约掉 1/2，剩下 λθⱼ。";
    Trial::new(
        &["x", "y", "theta", "lambda"],
        cases,
        |(x, y, theta, lambda)| f(x, y, theta, lambda),
        |case| scaled(case, 1.0),
    )
    .mistake(
        "截距也被惩罚了。w 不包含 θ₀，梯度的第 0 个分量不减 λθ₀。",
        |(x, y, theta, lambda)| SUMMED(x, y, theta) - lambda * theta,
    )
    .mistake(
        "惩罚项的符号反了。我们在求最大值，惩罚要把权重拉向 0，所以是减去 λθⱼ。",
        |case| scaled(case, -1.0),
    )
    .mistake(
        "没有加上惩罚项，这只是 ℓ 的梯度。",
        |case| scaled(case, 0.0),
    )
    .mistake(FACTOR, |case| scaled(case, 2.0))
    .mistake(FACTOR, |case| scaled(case, 0.5))
    .mistake(FLIPPED_SIGN, |case| -scaled(case, 1.0))
    .mistake(STRAY_MEAN, |case| with(MEAN, case))
    .mistake(STRAY_MEAN, |case| scaled(case, 1.0) / m(case))
    .mistake(STRAY_MEAN, |case| scaled(case, 1.0 / m(case)))
    .wrong_gradients(with)
    .report(sections::L2)
}

/// X, y, θ and one number: a step or a penalty.
pub(super) type Case<'a> = (&'a Matrix, &'a Vector, &'a Vector, f64);

/// A way, right or wrong, to get a gradient from X, y and θ.
pub(super) type Gradient = fn(&Matrix, &Vector, &Vector) -> Vector;

/// ∇ℓ, as the crate computes it.
pub(super) const SUMMED: Gradient =
    |x, y, theta| objective::gradient(&dataset(x, y), theta).expect(VALID);

/// ∇ℓ / m.
pub(super) const MEAN: Gradient = |x, y, theta| SUMMED(x, y, theta) / y.len() as f64;

const WRONG_GRADIENTS: [(Mistake, Gradient); 14] = [
    (FLIPPED_SIGN, |x, y, t| -SUMMED(x, y, t)),
    (MISSING_FEATURE, |x, y, t| {
        Vector::from_elem(t.len(), SUMMED(x, y, t)[0])
    }),
    (LEFTOVER_SLOPE, |x, y, t| chain(x, t, |h| y - h)),
    (LN_DERIVATIVE, |x, y, t| {
        chain(x, t, |h| y * h - (1.0 - y) * (1.0 - h))
    }),
    (LN_DERIVATIVE, |x, y, t| {
        chain(x, t, |h| y * h + (1.0 - y) * (1.0 - h))
    }),
    (MISSING_INNER_DERIVATIVE, |x, y, t| {
        chain(x, t, |h| y / h + (1.0 - y) / (1.0 - h))
    }),
    (MISSING_SLOPE, |x, y, t| {
        ((y - h(x, t)) / slope(h(x, t))).dot(x)
    }),
    (TANH, |x, y, t| (y - x.dot(t).mapv(f64::tanh)).dot(x)),
    (MIRRORED_SIGMOID, |x, y, t| SUMMED(x, y, &-t)),
    (MISSING_SIGMOID, |x, y, t| (y - x.dot(t)).dot(x)),
    (CLASS_FOR_PROBABILITY, |x, y, t| {
        (y - x.dot(t).mapv(|z| f64::from(z > 0.0))).dot(x)
    }),
    (MISSING_INTERCEPT, |x, y, t| {
        SUMMED(x, y, &without_intercept(t))
    }),
    (MISSING_INTERCEPT, |x, y, t| {
        without_intercept(&SUMMED(x, y, t))
    }),
    (LAST_TERM_ONLY, |x, y, t| {
        (y - h(x, t))[y.len() - 1] * &x.row(y.len() - 1)
    }),
];

impl<I: Arguments> Trial<I, Vector> {
    /// Every wrong gradient, for an exercise that `solve` answers when given the right one.
    pub(super) fn wrong_gradients(self, solve: impl Fn(Gradient, I) -> Vector) -> Self {
        WRONG_GRADIENTS
            .into_iter()
            .fold(self, |trial, (mistake, gradient)| {
                trial.mistake(mistake, |case| solve(gradient, case))
            })
    }
}

fn dataset(x: &Matrix, y: &Vector) -> Dataset {
    Dataset::new(x.slice(s![.., 1..]).to_owned(), y.clone()).expect(VALID)
}

fn h(x: &Matrix, theta: &Vector) -> Vector {
    x.dot(theta).mapv(sigmoid)
}

fn slope(h: Vector) -> Vector {
    h.mapv(|h| h * (1.0 - h))
}

/// The chain rule's three factors, given the first as a function of h.
fn chain(x: &Matrix, theta: &Vector, first: impl Fn(&Vector) -> Vector) -> Vector {
    let h = h(x, theta);
    (first(&h) * slope(h)).dot(x)
}

fn without_intercept(theta: &Vector) -> Vector {
    let mut weights = theta.clone();
    weights[0] = 0.0;
    weights
}

pub(super) fn one_row(x: &Vector) -> Matrix {
    x.clone().insert_axis(Axis(0))
}

/// θ, one row and its label. At θ = 0, h is one half, so the first can be done on paper.
pub(super) fn samples() -> Vec<(Vector, Vector, f64)> {
    let simple = vec![
        (array![0.0, 0.0], array![1.0, 2.0], 1.0),
        (array![-1.0, 1.0], array![1.0, 2.0], 0.0),
        (array![0.5, -1.0, 0.25], array![1.0, 3.0, -2.0], 1.0),
    ];
    let wide = drawn(|d, _| {
        let (x, y, theta) = problem(d, 1);
        (theta, x.row(0).to_owned(), y[0])
    });
    let large = (array![0.5, 0.01, 0.02], array![1.0, 80.0, -90.0], 1.0);
    [simple, wide, vec![large]].concat()
}

/// X, y and θ. No X is square, so a missing transpose never passes for arithmetic.
pub(super) fn problems() -> Vec<(Matrix, Vector, Vector)> {
    let three = array![[1.0, 2.0], [1.0, -1.0], [1.0, 4.0]];
    let four = array![
        [1.0, 0.5, 2.0],
        [1.0, -1.5, 1.0],
        [1.0, 3.0, -0.5],
        [1.0, 2.0, 2.5]
    ];
    let simple = vec![
        (array![[1.0, 2.0]], array![1.0], array![0.0, 0.0]),
        (array![[1.0, 2.0]], array![0.0], array![-1.0, 1.0]),
        (three, array![1.0, 0.0, 1.0], array![0.0, 0.0]),
        (four, array![1.0, 0.0, 0.0, 1.0], array![0.5, -0.3, 0.2]),
    ];
    [simple, drawn(problem)].concat()
}

/// X, y and θ with m rows, and features in large or small units.
///
/// Scores stay within about ±12. Beyond that 1 − h loses digits, and a right answer that divides
/// by it would be refused.
fn problem(draws: &mut Draws, m: usize) -> (Matrix, Vector, Vector) {
    let columns = if m == 3 { 4 } else { 3 };
    let unit = [0.01, 1.0, 100.0][draws.below(3)];
    let mut value = || (2.0 * draws.label() - 1.0) * draws.between(0.3, 3.0);
    let units = |j: usize| if j == 0 { 1.0 } else { unit };
    let mut x = Matrix::from_shape_simple_fn((m, columns), || two_digits(value() * unit));
    x.column_mut(0).fill(1.0);
    let theta = Vector::from_shape_fn(columns, |j| value() / units(j));
    let largest = x.dot(&theta).fold(0.0, |most, z| z.abs().max(most));
    let theta = theta * (draws.between(3.0, 12.0) / largest);
    (x, draws.vector(m, Draws::label), theta.mapv(two_digits))
}
