//! Derivatives of one variable: the exercises of chapter 4.

use super::draws::{drawn, ladder};
use super::mistakes::*;
use super::trial::Trial;
use super::value::Arguments;
use super::{Verdict, sections};
use crate::math::sigmoid;

/// Checks ∂ℓ/∂h = y/h − (1 − y)/(1 − h) for one sample, from `(h, y)` (chapter 4).
pub fn dl_dh(f: fn(f64, f64) -> f64) -> Verdict {
    let cases = [
        (0.5, 1.0),
        (0.5, 0.0),
        (0.8, 1.0),
        (0.8, 0.0),
        (0.1, 0.0),
        (0.001, 1.0),
    ];
    let wide = drawn(|d, _| (d.probability(), d.label()));
    let cases = cases.into_iter().chain(wide);
    let answer = |(h, y): (f64, f64)| y / h - (1.0 - y) / (1.0 - h);
    Trial::new(&["h", "y"], cases, |(h, y)| f(h, y), answer)
        .mistake(FLIPPED_SIGN, |case| -answer(case))
        .mistake(LN_DERIVATIVE, |(h, y)| y * h - (1.0 - y) * (1.0 - h))
        .mistake(LN_DERIVATIVE, |(h, y)| y * h + (1.0 - y) * (1.0 - h))
        .mistake(MISSING_INNER_DERIVATIVE, |(h, y)| {
            y / h + (1.0 - y) / (1.0 - h)
        })
        .mistake(MISSING_SECOND_TERM, |(h, y)| y / h)
        .mistake(
            "分母少了括号。除以两个数的乘积，要写成 / (h * (1.0 - h))。",
            |(h, y)| (y - h) / h * (1.0 - h),
        )
        .mistake(
            "这是对 z 的导数，已经乘过 h(1 − h) 了。题目只要第一个因子，也就是对 h 的导数。",
            |(h, y)| y - h,
        )
        .report(sections::LN_EXP)
}

/// Checks g′(z) = g(z)(1 − g(z)) (chapter 4).
pub fn sigmoid_derivative(f: fn(f64) -> f64) -> Verdict {
    let answer = |z: f64| sigmoid(z) * sigmoid(-z);
    const ONE_FACTOR: &str = "只写了一个因子。g′ 是 g 和 1 − g 的乘积；写成分式的话，分母要平方。";
    let cases = [0.0, 1.0, -2.0, 5.0].into_iter().chain(ladder(40.0));
    Trial::new(&["z"], cases, f, answer)
        .mistake(FLIPPED_SIGN, |z| -answer(z))
        .mistake(MISSING_SIGMOID, |z| z * (1.0 - z))
        .mistake(TANH, |z| 1.0 - z.tanh().powi(2))
        .mistake(TANH, |z| z.tanh() * (1.0 - z.tanh()))
        .mistake(ONE_FACTOR, sigmoid)
        .mistake(ONE_FACTOR, |z| sigmoid(-z))
        .mistake(
            "第二个因子是 1 − g(z)，不是 g(1 − z)。先算出 g(z)，再用 1 去减。",
            |z| sigmoid(z) * sigmoid(1.0 - z),
        )
        .report(sections::SIGMOID_DERIVATIVE)
}

/// Checks (f(t + ε) − f(t − ε)) / 2ε, from `(f, t, eps)` (chapter 4).
pub fn central_difference(f: fn(Function, f64, f64) -> f64) -> Verdict {
    // Steps this wide tell the formulas apart; with a tiny one they would all agree.
    let cases = [
        (Named("t²", |t| t * t), 3.0, 0.1),
        (Named("t³", |t| t * t * t), 2.0, 0.5),
        (Named("sigmoid", sigmoid), 1.0, 0.01),
        (Named("t²", |t| t * t), -50.0, 2.0),
        (Named("t³", |t| t * t * t), 40.0, 35.0),
    ];
    let rise = |(Named(_, f), t, eps): (Named, f64, f64)| f(t + eps) - f(t - eps);
    let answer = |case: (Named, f64, f64)| rise(case) / (2.0 * case.2);
    const ONE_SIDED: &str = "只往一边迈了一步。中心差分在 t 的两边各取一点：t + eps 和 t − eps。";
    Trial::new(
        &["f", "t", "eps"],
        cases,
        |(g, t, eps)| f(g.1, t, eps),
        answer,
    )
    .mistake(FLIPPED_SIGN, |case| -answer(case))
    .mistake(ONE_SIDED, |(Named(_, f), t, eps)| (f(t + eps) - f(t)) / eps)
    .mistake(ONE_SIDED, |(Named(_, f), t, eps)| (f(t) - f(t - eps)) / eps)
    .mistake("分母少了 2。两个点相距 2 × eps。", |case| {
        rise(case) / case.2
    })
    .mistake(
        "分母少了括号。/ 2.0 * eps 是先除以 2 再乘 eps，要写成 / (2.0 * eps)。",
        |case| rise(case) / 2.0 * case.2,
    )
    .mistake("只算了高度差。斜率还要除以两点的水平距离。", rise)
    .report(sections::FINITE_DIFFERENCE)
}

type Function = fn(f64) -> f64;

/// A function, with the formula that a verdict prints for it.
#[derive(Clone, Copy)]
struct Named(&'static str, Function);

impl Arguments for Named {
    fn texts(self) -> Vec<String> {
        vec![self.0.to_owned()]
    }
}
