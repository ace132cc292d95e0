//! Beyond the plain model: exercises of chapters 12 and 13, and of appendix C.

use ndarray::array;

use super::draws::{drawn, ladder};
use super::trial::Trial;
use super::{Matrix, Vector, Verdict, sections};
use crate::math::softplus;

/// Checks (x₁, x₂, x₁², x₁x₂, x₂²), from `(x1, x2)` (chapter 12).
pub fn quadratic(f: fn(f64, f64) -> Vector) -> Verdict {
    let wide = drawn(|d, _| (d.signed(1e3), d.signed(1e3)));
    let cases = [(2.0, 3.0), (-5.0, 0.5), (40.0, -60.0), (-70.0, 50.0)]
        .into_iter()
        .chain(wide);
    let answer = |(a, b): (f64, f64)| array![a, b, a * a, a * b, b * b];
    Trial::new(&["x1", "x2"], cases, |(a, b)| f(a, b), answer)
        .mistake(
            "少了乘积 x1 * x2。没有它，椭圆就不能倾斜。",
            |(a, b)| array![a, b, a * a, b * b],
        )
        .mistake(
            "原来的两个特征也要留着，放在最前面。",
            |(a, b)| array![a * a, a * b, b * b],
        )
        .mistake(
            "次序不对：乘积在两个平方的中间。",
            |(a, b)| array![a, b, a * a, b * b, a * b],
        )
        .mistake(
            "不用添上 1，截距由模型另外处理。",
            |(a, b)| array![1.0, a, b, a * a, a * b, b * b],
        )
        .report(sections::PRODUCTS)
}

/// Checks 2PR / (P + R), from `(precision, recall)` (chapter 12).
pub fn f1(f: fn(f64, f64) -> f64) -> Verdict {
    let wide = drawn(|d, _| (d.probability(), d.probability()));
    let cases = [(1.0, 1.0), (0.5, 1.0), (0.8, 0.2)].into_iter().chain(wide);
    let answer = |(p, r): (f64, f64)| 2.0 * p * r / (p + r);
    Trial::new(&["precision", "recall"], cases, |(p, r)| f(p, r), answer)
        .mistake(
            "这是算术平均。F1 是调和平均，它更靠近较小的那个数。",
            |(p, r)| p.midpoint(r),
        )
        .mistake(
            "这是几何平均。F1 是调和平均：先取倒数，平均以后再取倒数。",
            |(p, r)| (p * r).sqrt(),
        )
        .mistake(
            "漏了系数 2。两个数相等时，F1 应当就等于这个数。",
            |case| answer(case) / 2.0,
        )
        .mistake("分母少了括号，要除以两个数的和。", |(_, r)| 3.0 * r)
        .report(sections::IMBALANCE)
}

/// Checks θ₀ + ln(keep), from `(intercept, keep)` (chapter 12).
pub fn corrected_intercept(f: fn(f64, f64) -> f64) -> Verdict {
    let wide = drawn(|d, _| (d.signed(1e3), d.probability()));
    let cases = [
        (0.0, 1.0),
        (0.0, 0.5),
        (-2.0, 0.1),
        (50.0, 0.01),
        (-50.0, 0.01),
    ]
    .into_iter()
    .chain(wide);
    let answer = |(b, keep): (f64, f64)| b + keep.ln();
    Trial::new(
        &["intercept", "keep"],
        cases,
        |(b, keep)| f(b, keep),
        answer,
    )
    .mistake(
        "方向反了。丢掉标签为 0 的样本抬高了几率，截距要往下调。",
        |(b, keep)| b - keep.ln(),
    )
    .mistake(
        "乘上 keep 的是几率。截距是对数几率，要加上 keep 的对数。",
        |(b, keep)| b * keep,
    )
    .mistake(
        "要用自然对数 ln，不是以 10 为底的对数。",
        |(b, keep)| b + keep.log10(),
    )
    .report(sections::IMBALANCE)
}

/// Checks e^(zₖ) / ∑ e^(zⱼ), computed without overflow, from `z` (chapter 13).
pub fn softmax(f: fn(&Vector) -> Vector) -> Verdict {
    let small = [
        array![0.0, 0.0],
        array![1.0, 2.0, 3.0],
        array![-4.0, 5.0],
        array![40.0, 38.0, -40.0],
    ];
    let far = [
        array![1000.0, 999.0],
        array![-1000.0, -1001.0],
        array![800.0, -800.0],
    ];
    let wide = drawn(|d, m| d.vector(m, |d| d.signed(10.0)));
    let shares = |votes: Vector| &votes / votes.sum();
    let shifted = |z: &Vector, start, pick: fn(f64, f64) -> f64| {
        (z - z.fold(start, |a, &b| pick(a, b))).exp()
    };
    let answer = |z: &Vector| shares(shifted(z, f64::MIN, f64::max));
    Trial::new(&["z"], small.iter().chain(&wide).chain(&far), f, answer)
        .mistake(
            "公式是对的，但得分很大或很小时指数会溢出。先让每个得分减去最大的那个。",
            |z| shares(z.exp()),
        )
        .mistake(
            "找最大值时不能从 0 开始：得分可能全是负数。",
            |z| shares(shifted(z, 0.0, f64::max)),
        )
        .mistake(
            "还要除以总和，各类的概率加起来才是 1。",
            |z| shifted(z, f64::MIN, f64::max),
        )
        .mistake(
            "这是各自过一遍 sigmoid，加起来不是 1。",
            |z| z.mapv(crate::math::sigmoid),
        )
        .report(sections::SOFTMAX)
}

/// Checks Xᵀ(Y − H), from `(x, y, h)` (chapter 13).
pub fn softmax_gradient(f: fn(&Matrix, &Matrix, &Matrix) -> Matrix) -> Verdict {
    let tables = drawn(|d, m| {
        let (columns, classes) = (2 + d.below(3), 2 + d.below(3));
        let x = Matrix::from_shape_fn(
            (m, columns),
            |(_, j)| if j == 0 { 1.0 } else { d.signed(1e3) },
        );
        let (mut y, mut h) = (Matrix::zeros((m, classes)), Matrix::zeros((m, classes)));
        for i in 0..m {
            let (guess, p) = (d.below(classes), d.probability());
            (
                y[[i, d.below(classes)]],
                h[[i, guess]],
                h[[i, (guess + 1) % classes]],
            ) = (1.0, p, 1.0 - p);
        }
        (x, y, h)
    });
    let first = (
        array![[1.0, 2.0]],
        array![[1.0, 0.0, 0.0]],
        array![[0.5, 0.3, 0.2]],
    );
    let cases = [&first]
        .into_iter()
        .chain(&tables)
        .map(|(x, y, h)| (x, y, h));
    let answer = |(x, y, h): (&Matrix, &Matrix, &Matrix)| x.t().dot(&(y - h));
    Trial::new(&["x", "y", "h"], cases, |(x, y, h)| f(x, y, h), answer)
        .mistake(
            "符号反了。对数似然的梯度用的是标签减概率。",
            |case| -answer(case),
        )
        .mistake(
            "多除了样本数。ℓ 是总和，不是平均。",
            |case| answer(case) / case.0.nrows() as f64,
        )
        .mistake(
            "得到的是转置。梯度和参数的形状一样：一行一个特征，一列一类。",
            |case| answer(case).reversed_axes(),
        )
        .report(sections::SOFTMAX_GRADIENT)
}

/// Checks ln(1 + e^(−yz)) for a label of ±1, from `(y, z)` (appendix C).
pub fn signed_loss(f: fn(f64, f64) -> f64) -> Verdict {
    let scores = [0.0].into_iter().chain(ladder(60.0));
    let cases = scores.flat_map(|z| [(1.0, z), (-1.0, z)]);
    let answer = |(y, z): (f64, f64)| softplus(-y * z);
    Trial::new(&["y", "z"], cases, |(y, z)| f(y, z), answer)
        .mistake(
            "指数的符号反了。分对时 yz 是正的，损失应当小。",
            |(y, z)| softplus(y * z),
        )
        .mistake("这是对数似然。损失是它的相反数。", |case| {
            -answer(case)
        })
        .mistake(
            "这是标签为 0 和 1 时的写法，不能代入 −1。",
            |(y, z)| softplus(z) - y * z,
        )
        .report(sections::NOTATIONS)
}
