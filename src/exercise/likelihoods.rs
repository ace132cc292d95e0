//! Likelihoods and their logarithms: the exercises of chapters 2 and 3.

use ndarray::{Zip, array};

use super::draws::{Draws, drawn, ladder};
use super::mistakes::*;
use super::trial::Trial;
use super::value::close;
use super::{Vector, Verdict, sections};
use crate::math::{sigmoid, softplus};

const SUM_FOR_PRODUCT: &str = "把概率加起来了。几件独立的事同时发生，概率要相乘。";
const EARLY_LOG: &str = "取了对数。这道题要的是概率本身，对数是下一章的事。";

/// Checks pᵏ(1 − p)ⁿ⁻ᵏ, from `(p, heads, tosses)` (chapter 2).
pub fn coin_likelihood(f: fn(f64, i32, i32) -> f64) -> Verdict {
    let cases = [
        (0.8, 1, 1),
        (0.8, 0, 1),
        (0.8, 1, 2),
        (0.6, 2, 3),
        (0.3, 7, 10),
        (0.995, 60, 62),
        (0.004, 1, 80),
    ];
    let answer = |(p, k, n): (f64, i32, i32)| p.powi(k) * (1.0 - p).powi(n - k);
    let orders = |k, n| (1..=k).fold(1.0, |c, i| c * f64::from(n - k + i) / f64::from(i));
    Trial::new(
        &["p", "heads", "tosses"],
        cases,
        |(p, k, n)| f(p, k, n),
        answer,
    )
    .mistake(
        "多乘了组合数。题目问的是某一个确定的序列；组合数与 p 无关，也不影响最大值的位置。",
        |(p, k, n)| orders(k, n) * answer((p, k, n)),
    )
    .mistake(
        "只算了正面。每一次反面也要乘上一个 1 − p。",
        |(p, k, _)| p.powi(k),
    )
    .mistake(
        "反面的次数不对。它是 tosses − heads，不是 tosses。",
        |(p, k, n)| answer((p, k, n + k)),
    )
    .mistake(
        "正面和反面弄反了。p 是正面的概率，它的指数是 heads。",
        |(p, k, n)| answer((1.0 - p, k, n)),
    )
    .mistake(SUM_FOR_PRODUCT, |(p, k, n)| {
        p.powi(k) + (1.0 - p).powi(n - k)
    })
    .mistake(EARLY_LOG, |case| answer(case).ln())
    .report(sections::COIN)
}

/// Checks hʸ(1 − h)¹⁻ʸ, from `(h, y)` (chapter 2).
pub fn sample_probability(f: fn(f64, f64) -> f64) -> Verdict {
    let cases = [(0.8, 1.0), (0.8, 0.0), (0.25, 1.0), (0.01, 0.0)];
    let wide = drawn(|d, _| (d.probability(), d.label()));
    let cases = cases.into_iter().chain(wide);
    Trial::new(
        &["h", "y"],
        cases,
        |(h, y)| f(h, y),
        |(h, y)| probability(h, y),
    )
    .mistake(SWAPPED_CLASSES, |(h, y)| probability(h, 1.0 - y))
    .mistake(IGNORED_LABEL, |(h, _)| h)
    .mistake(EARLY_LOG, |(h, y)| probability(h, y).ln())
    .mistake(
        "两个因子相加了。不起作用的那个因子等于 1 而不是 0，所以要相乘。",
        |(h, y)| probability(h, y) + 1.0,
    )
    .mistake(
        "把指数写成了乘数。y 和 1 − y 总有一个是 0，这样乘出来永远是 0；乘方用 .powf()。",
        |_| 0.0,
    )
    .report(sections::ONE_SAMPLE)
}

/// Checks L = ∏ hʸ(1 − h)¹⁻ʸ, from `(h, y)` (chapter 2).
pub fn likelihood(f: fn(&Vector, &Vector) -> f64) -> Verdict {
    let samples = samples();
    let cases = samples.iter().map(|(h, y)| (h, y));
    Trial::new(
        &["h", "y"],
        cases,
        |(h, y)| f(h, y),
        |(h, y)| each(h, y).product(),
    )
    .mistake(SUM_FOR_PRODUCT, |(h, y)| each(h, y).sum())
    .mistake(SWAPPED_CLASSES, |(h, y)| each(h, &(1.0 - y)).product())
    .mistake(IGNORED_LABEL, |(h, _)| h.product())
    .mistake(LAST_TERM_ONLY, |(h, y)| each(h, y)[y.len() - 1])
    .mistake(EARLY_LOG, |(h, y)| each(h, y).ln().sum())
    .mistake(
        "结果总是 0。连乘的初始值应当是 1.0，从 0.0 开始，乘什么都是 0。",
        |_| 0.0,
    )
    .report(sections::PRODUCT)
}

/// Checks ℓ = ∑ y ln h + (1 − y) ln(1 − h), from `(h, y)` (chapter 3).
pub fn log_likelihood(f: fn(&Vector, &Vector) -> f64) -> Verdict {
    log_sum(
        f,
        |sum, _| sum,
        (STRAY_MEAN, |sum, m| sum / m),
        sections::LOG,
    )
}

/// Checks J = −ℓ / m, from `(h, y)` (chapter 3).
pub fn cross_entropy(f: fn(&Vector, &Vector) -> f64) -> Verdict {
    log_sum(
        f,
        |sum, m| -sum / m,
        (MISSING_MEAN, |sum, _| -sum),
        sections::CROSS_ENTROPY,
    )
}

/// Checks ln P(y | z) for scores up to ±10⁴, from `(z, y)` (chapter 3).
pub fn stable_log_probability(f: fn(f64, f64) -> f64) -> Verdict {
    // In f64, g(z) rounds to 1 once z exceeds 37, and eᶻ overflows once z exceeds 709.78.
    let scores = [
        0.0, 2.0, -2.0, 40.0, -40.0, 800.0, -800.0, 1e4, -1e4, 709.9, -709.9,
    ];
    let scores = scores.into_iter().chain(ladder(1e4));
    let cases = scores.flat_map(|z| [(z, 1.0), (z, 0.0)]);
    let answer = |(z, y): (f64, f64)| -softplus((1.0 - 2.0 * y) * z);
    Trial::new(&["z", "y"], cases, |(z, y)| f(z, y), answer)
        .mistake(FLIPPED_SIGN, |case| -answer(case))
        .mistake(SWAPPED_CLASSES, |(z, y)| answer((z, 1.0 - y)))
        .mistake(IGNORED_LABEL, |(z, _)| answer((z, 1.0)))
        .mistake("没有看标签，每个样本都当成了 y = 0。y = 1 的样本，概率是 g(z)。", |(z, _)| answer((z, 0.0)))
        .mistake("返回的是概率，还没有取对数。", |(z, y)| {
            probability(sigmoid(z), y)
        })
        .symptom(
            "先算了概率再取对数。得分很极端时，概率被舍入成 0 或 1，于是出现 ln 0；要直接从 z 算。",
            |(z, y), &right, &actual| match (z, y) {
                (40.0, 0.0) => !actual.is_finite(),
                _ => close(actual, right) || z.abs() > 10.0,
            },
        )
        .symptom(
            "指数溢出了。e 的 710 次方就超出了 f64 的范围；按 z 的正负分开写，让指数永远不是正数。先调用 sigmoid 再取对数也不行：那时概率已经变成了 0。",
            |(z, _), &right, &actual| {
                close(actual, right) || (z.abs() > 709.0 && !actual.is_finite())
            },
        )
        .symptom(EPSILON_PATCH, |_, &right, &actual| patched(right, actual))
        .report(sections::STABLE)
}

/// Turns a sum of logarithms and m into an exercise's result.
type Scale = fn(f64, f64) -> f64;

/// ℓ and J differ only in their scale, so they share their mistakes.
fn log_sum(
    f: fn(&Vector, &Vector) -> f64,
    scale: Scale,
    (mean_mistake, wrong_scale): (Mistake, Scale),
    section: sections::Section,
) -> Verdict {
    let mut samples = samples();
    samples.push((array![1e-200], array![1.0]));
    samples.push((array![1e-200, 1e-200], array![1.0, 1.0]));
    let cases = samples.iter().map(|(h, y)| (h, y));
    let total = |terms: Vector| scale(terms.sum(), terms.len() as f64);
    let logs = |h: &Vector, y: &Vector| each(h, y).ln();
    let misscaled = |(h, y): (&Vector, &Vector)| wrong_scale(logs(h, y).sum(), y.len() as f64);
    Trial::new(
        &["h", "y"],
        cases,
        |(h, y)| f(h, y),
        |(h, y)| total(logs(h, y)),
    )
    .mistake(FLIPPED_SIGN, |(h, y)| -total(logs(h, y)))
    .mistake(mean_mistake, misscaled)
    .mistake(
        "把 ℓ 和 J 弄混了。ℓ 是对数概率之和，不会是正数；J = −ℓ/m，既变号又取平均。",
        |case| -misscaled(case),
    )
    .mistake(SWAPPED_CLASSES, |(h, y)| total(logs(h, &(1.0 - y))))
    .mistake(IGNORED_LABEL, |(h, _)| total(h.ln()))
    .mistake(MISSING_SECOND_TERM, |(h, y)| total(y * h.ln()))
    .mistake(
        "括号放错了。1.0 - h.ln() 是 1 − ln h；ln(1 − h) 要写成 (1.0 - h).ln()。",
        |(h, y)| total(y * h.ln() + (1.0 - y) * (1.0 - h.ln())),
    )
    .mistake(LOG_BASE, |(h, y)| total(each(h, y).log10()))
    .mistake(LOG_BASE, |(h, y)| total(each(h, y).log2()))
    .mistake(LAST_TERM_ONLY, |(h, y)| {
        scale(logs(h, y)[y.len() - 1], y.len() as f64)
    })
    .mistake(LOG_OF_PRODUCT, |(h, y)| {
        scale(each(h, y).product().ln(), y.len() as f64)
    })
    .symptom(EPSILON_PATCH, |_, &right, &actual| {
        // Nearly right on ordinary rows, and much too mild on hopeless ones.
        let sign = right.signum();
        if right.abs() < 100.0 {
            (actual - right).abs() < 0.05
        } else {
            (1.0..right.abs() / 2.0).contains(&(sign * actual))
        }
    })
    .report(section)
}

/// Whatever the epsilon, the log-probability is nearly right until it meets a floor, and the
/// floor is above the logarithm of the smallest f64.
fn patched(right: f64, actual: f64) -> bool {
    if right > -3.0 {
        (actual - right).abs() < 0.01
    } else {
        (-745.0..right.max(-5.0) + 0.2).contains(&actual)
    }
}

fn probability(h: f64, y: f64) -> f64 {
    if y == 1.0 { h } else { 1.0 - h }
}

/// Each row's probability of its own label.
fn each(h: &Vector, y: &Vector) -> Vector {
    Zip::from(h).and(y).map_collect(|&h, &y| probability(h, y))
}

fn samples() -> Vec<(Vector, Vector)> {
    let simple = vec![
        (array![0.8], array![1.0]),
        (array![0.8], array![0.0]),
        (array![0.8, 0.4], array![1.0, 0.0]),
        (array![0.9, 0.3, 0.6, 0.25], array![1.0, 0.0, 0.0, 1.0]),
    ];
    // Not the longest: its logarithms would add up to more than a single hopeless row's.
    let wide = drawn(|d, n| {
        (
            d.vector(n.min(9), Draws::probability),
            d.vector(n.min(9), Draws::label),
        )
    });
    [simple, wide].concat()
}
