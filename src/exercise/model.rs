//! From features to a class: the exercises of chapters 0 and 1, and the boundary of chapter 6.

use ndarray::{Axis, array, s};

use super::draws::{drawn, ladder};
use super::mistakes::*;
use super::trial::Trial;
use super::{VALID, Vector, Verdict, sections};
use crate::{math, model};

/// Checks θ₀ + θ₁x, from `(theta0, theta1, x)` (chapter 0).
pub fn line(f: fn(f64, f64, f64) -> f64) -> Verdict {
    let cases = [(1.0, 2.0, 3.0), (-4.0, 1.5, 2.0), (0.5, -3.0, -2.5)];
    let wide = drawn(|d, _| (d.signed(1e3), d.signed(1e3), d.signed(1e3)));
    let cases = cases.into_iter().chain(wide);
    Trial::new(
        &["theta0", "theta1", "x"],
        cases,
        |(a, b, x)| f(a, b, x),
        |(a, b, x)| a + b * x,
    )
    .mistake(MISSING_INTERCEPT, |(_, b, x)| b * x)
    .mistake(
        "两个参数用反了。和 x 相乘的是斜率 theta1，截距 theta0 单独加上。",
        |(a, b, x)| b + a * x,
    )
    .mistake(
        "截距也乘上了 x。只有 theta1 和 x 相乘。",
        |(a, b, x)| (a + b) * x,
    )
    .report(sections::RUST)
}

/// Checks ∑ aᵢbᵢ, from `(a, b)` (chapter 0).
pub fn dot(f: fn(&Vector, &Vector) -> f64) -> Verdict {
    let cases = [
        (&array![2.0], &array![3.0]),
        (&array![1.0, 2.0], &array![3.0, 4.0]),
        (&array![0.5, -1.0, 2.0, 7.0], &array![4.0, 3.0, -2.5, 0.1]),
    ];
    let wide = drawn(|d, n| (d.numbers(n), d.numbers(n)));
    let cases = cases.into_iter().chain(wide.iter().map(|(a, b)| (a, b)));
    Trial::new(&["a", "b"], cases, |(a, b)| f(a, b), |(a, b)| a.dot(b))
        .mistake(LAST_TERM_ONLY, |(a, b)| (a * b)[a.len() - 1])
        .mistake(
            "对应的元素相加了。点积是对应元素先相乘，再把乘积加起来。",
            |(a, b)| (a + b).sum(),
        )
        .mistake(
            "先各自求和再相乘，会混进 a[0] * b[1] 这样的交叉项。只有位置相同的元素才相乘。",
            |(a, b)| a.sum() * b.sum(),
        )
        .mistake("漏掉了第一项。下标从 0 开始。", |(a, b)| {
            (a * b).slice(s![1..]).sum()
        })
        .mistake(
            "漏掉了最后一项。0..n 本来就不包含 n，不必再减 1。",
            |(a, b)| (a * b).slice(s![..-1]).sum(),
        )
        .report(sections::NDARRAY)
}

/// Checks z = θᵀx, from `(theta, features)` where the features lack x₀ (chapter 1).
pub fn score(f: fn(&Vector, &Vector) -> f64) -> Verdict {
    let cases = [
        (&array![1.0, 2.0], &array![3.0]),
        (&array![-1.0, 2.0, 0.5], &array![3.0, 4.0]),
        (&array![0.3, -1.5, 0.25, 2.0], &array![2.0, -6.0, 0.7]),
    ];
    let wide = drawn(|d, n| (d.numbers(n + 1), d.numbers(n)));
    let cases = cases.into_iter().chain(wide.iter().map(|(a, b)| (a, b)));
    let answer = |(theta, x): (&Vector, &Vector)| {
        model::scores(&x.clone().insert_axis(Axis(0)), theta).expect(VALID)[0]
    };
    let shifted = |theta: &Vector, x: &Vector| theta.slice(s![..-1]).dot(x);
    const SHIFTED: &str = "下标错开了一位。theta[0] 是截距，features[j] 对应的是 theta[j + 1]。";
    Trial::new(
        &["theta", "features"],
        cases,
        |(theta, x)| f(theta, x),
        answer,
    )
    .mistake(MISSING_INTERCEPT, |(theta, x)| theta.slice(s![1..]).dot(x))
    .mistake(SHIFTED, |(theta, x)| shifted(theta, x))
    .mistake(SHIFTED, |(theta, x)| shifted(theta, x) + theta[0])
    .mistake(SHIFTED, |(theta, x)| shifted(theta, x) + theta[x.len()])
    .mistake(
        "多做了一步 sigmoid。得分 z 是变成概率之前的那个数。",
        |case| math::sigmoid(answer(case)),
    )
    .report(sections::SCORE)
}

/// Checks g(z) = 1 / (1 + e⁻ᶻ) (chapter 1).
pub fn sigmoid(f: fn(f64) -> f64) -> Verdict {
    Trial::new(
        &["z"],
        [0.0, 1.0, -1.0, 2.5, -6.0].into_iter().chain(ladder(40.0)),
        f,
        math::sigmoid,
    )
    .mistake(TANH, f64::tanh)
    .mistake(TANH, |z| (1.0 + z.tanh()) / 2.0)
    .mistake(MIRRORED_SIGMOID, |z| math::sigmoid(-z))
    .mistake(
        "分母少了括号。除法先于加法，1.0 / 1.0 + … 只除了第一个 1。",
        |z| 1.0 + (-z).exp(),
    )
    .mistake(
        "负号没有进到指数里。-z.exp() 是 −(e^z)，e^(−z) 要写成 (-z).exp()。",
        |z| 1.0 / (1.0 - z.exp()),
    )
    .mistake(
        "分母里写成了减号。它是 1 + e^(−z)，总比 1 大。",
        |z| 1.0 / (1.0 - (-z).exp()),
    )
    .symptom(
        "很接近，但精度不够。用 f64 的 .exp()，不要自己写 e 的近似值。",
        |_, right, actual| (actual - right).abs() < 2e-3,
    )
    .report(sections::SIGMOID)
}

/// Checks the class for a probability h: 1 above one half, otherwise 0 (chapter 1).
pub fn classify(f: fn(f64) -> f64) -> Verdict {
    let cases = [0.8, 0.2, 0.5, 0.501, 0.499, 0.0, 1.0, 0.500001];
    let cases = cases.into_iter().chain(drawn(|d, _| d.probability()));
    const REVERSED: &str = "两类弄反了。h 是类别 1 的概率，h 大的时候才判为 1。";
    Trial::new(&["h"], cases, f, |h| f64::from(h > 0.5))
        .mistake(
            "恰好 0.5 时判成了 1。本书约定平局算 0，所以用 > 而不是 >=。",
            |h| f64::from(h >= 0.5),
        )
        .mistake(
            "把 h 当成了得分。得分 z 和 0 比较，概率 h 和 0.5 比较。",
            |h| f64::from(h > 0.0),
        )
        .mistake(REVERSED, |h| f64::from(h < 0.5))
        .mistake(REVERSED, |h| f64::from(h <= 0.5))
        .mistake("返回的还是概率。类别只有 0.0 和 1.0 两种。", |h| h)
        .report(sections::THRESHOLD)
}

/// Checks ln(p / (1 − p)) (chapter 1).
pub fn logit(f: fn(f64) -> f64) -> Verdict {
    let answer = |p| math::logit(p).expect(VALID);
    let cases = [0.5, 0.8, 0.1, 0.999, 0.999999, 1e-6, 1e-20];
    let cases = cases.into_iter().chain(drawn(|d, _| d.probability()));
    Trial::new(&["p"], cases, f, answer)
        .mistake(FLIPPED_SIGN, |p| -answer(p))
        .mistake(LOG_BASE, |p| (p / (1.0 - p)).log10())
        .mistake(LOG_BASE, |p| (p / (1.0 - p)).log2())
        .mistake(
            "算出的是几率 p / (1 − p)，还差一步取对数。",
            |p| p / (1.0 - p),
        )
        .mistake(
            "取的是概率的对数。要先算几率 p / (1 − p)，再取对数。",
            f64::ln,
        )
        .mistake(
            "对数只作用在了分母上。要给整个分式加括号，再调用 .ln()。",
            |p| p / (1.0 - p).ln(),
        )
        .mistake(
            "这是 sigmoid。logit 是它的反函数，从概率回到得分。",
            math::sigmoid,
        )
        .report(sections::LOG_ODDS)
}

/// Checks the x₂ at which z = 0, from `(theta, x1)` (chapter 6).
pub fn boundary(f: fn(&Vector, f64) -> f64) -> Verdict {
    let cases = [
        (&array![4.0, 1.0, -2.0], 0.0),
        (&array![4.0, 1.0, -2.0], 2.0),
        (&array![-1.5, 0.6, 0.8], -3.0),
    ];
    let wide = drawn(|d, _| (d.numbers(3), d.signed(1e3)));
    let cases = cases.into_iter().chain(wide.iter().map(|(t, x)| (t, *x)));
    let answer = |(t, x): (&Vector, f64)| -(t[0] + t[1] * x) / t[2];
    Trial::new(&["theta", "x1"], cases, |(t, x)| f(t, x), answer)
        .mistake(FLIPPED_SIGN, |case| -answer(case))
        .mistake(MISSING_INTERCEPT, |(t, x)| -t[1] * x / t[2])
        .mistake(
            "解的是 z = 0.5。边界上 h = 0.5，对应的是 z = 0。",
            |(t, x)| answer((t, x)) + 0.5 / t[2],
        )
        .mistake(
            "忘了除以 θ₂。移项以后左边是 θ₂x₂，还不是 x₂。",
            |(t, x)| -t[0] - t[1] * x,
        )
        .mistake(
            "只有一项除以了 θ₂。分子要整个放进括号。",
            |(t, x)| -t[0] - t[1] * x / t[2],
        )
        .mistake(
            "移项时只有一项变了号。θ₀ 和 θ₁x₁ 都要变号。",
            |(t, x)| (-t[0] + t[1] * x) / t[2],
        )
        .mistake(
            "θ₁ 和 θ₂ 用反了。要解的是 x₂，所以除以它的系数 θ₂。",
            |(t, x)| -(t[0] + t[2] * x) / t[1],
        )
        .report(sections::BOUNDARY)
}
