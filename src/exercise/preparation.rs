//! Preparing features and labels: exercises of chapters 7 and 11.

use ndarray::{Axis, array, concatenate, s};

use super::draws::drawn;
use super::trial::Trial;
use super::{VALID, Vector, Verdict, sections};
use crate::data::{Dataset, Standardizer};

/// Checks (test − μ) / σ with μ and σ of the training values, from `(train, test)` (chapter 7).
pub fn standardize(f: fn(&Vector, &Vector) -> Vector) -> Verdict {
    let cases = [
        (&array![1.0, 5.0], &array![7.0, 9.0]),
        (&array![2.0, 4.0, 9.0, 13.0], &array![-1.0, 6.0, 20.0]),
        (&array![0.1, 0.3], &array![-9.0, 5.0]),
    ];
    let wide = drawn(|d, m| (d.numbers(m), d.numbers(3)));
    let cases = cases.into_iter().chain(wide.iter().map(|(a, b)| (a, b)));
    let by = |values: &Vector, centre: &Vector, spread: &Vector| {
        (values - moments(centre).0) / moments(spread).1
    };
    const TEST_STATISTICS: &str =
        "用了测试集自己的均值或标准差。模型是按训练集的尺子学的，测试集必须用同一把尺子。";
    Trial::new(
        &["train", "test"],
        cases,
        |(train, test)| f(train, test),
        |(train, test)| by(test, train, train),
    )
    .mistake(TEST_STATISTICS, |(_, test)| by(test, test, test))
    .mistake(TEST_STATISTICS, |(train, test)| by(test, test, train))
    .mistake(TEST_STATISTICS, |(train, test)| by(test, train, test))
    .mistake(TEST_STATISTICS, |(_, test)| {
        (test - moments(test).0) / test.std(1.0)
    })
    .mistake(
        "均值和标准差是把两份数据合起来算的，测试集的信息泄漏了进来。只能用训练集来算。",
        |(train, test)| {
            let all = concatenate![Axis(0), *train, *test];
            by(test, &all, &all)
        },
    )
    .mistake(
        "返回的是标准化后的训练集。题目要的是测试集。",
        |(train, _)| by(train, train, train),
    )
    .mistake(
        "求平均时除以了 m − 1。本书除以 m；在 ndarray 里是 .std(0.0)。",
        |(train, test)| (test - moments(train).0) / train.std(1.0),
    )
    .mistake(
        "忘了开方。差的平方取平均以后再开方，才是标准差。",
        |(train, test)| by(test, train, train) / moments(train).1,
    )
    .mistake(
        "只减了均值，还要除以标准差。",
        |(train, test)| test - moments(train).0,
    )
    .mistake(
        "只除以了标准差，要先减去均值。",
        |(train, test)| test / moments(train).1,
    )
    .report(sections::STANDARDIZE)
}

/// Checks labels that are 1 from a cut-off on, from `(values, at_least)` (chapter 11).
pub fn binarize(f: fn(&Vector, f64) -> Vector) -> Verdict {
    let cases = [
        (&array![5.0, 8.0], 7.0),
        (&array![7.0], 7.0),
        (&array![3.0, -1.0, 2.5, 2.4, 9.0], 2.5),
        (&array![-3.0, -2.0, 0.0, 1.0], -2.0),
        (&array![40.0, 59.9, 60.0, 500.0], 60.0),
        (&array![-500.0, -60.0, -40.0], -50.0),
    ];
    let wide = drawn(|d, m| (d.numbers(m), d.signed(1e3)));
    let cases = cases
        .into_iter()
        .chain(wide.iter().map(|(v, cut)| (v, *cut)));
    let by = |test: fn(&f64, &f64) -> bool, (values, cut): (&Vector, f64)| {
        values.map(|value| f64::from(test(value, &cut)))
    };
    const REVERSED: &str = "0 和 1 反了。达到 at_least 的记为 1。";
    Trial::new(
        &["values", "at_least"],
        cases,
        |(values, cut)| f(values, cut),
        |case| by(f64::ge, case),
    )
    .mistake(
        "恰好等于 at_least 的被记成了 0。“至少”包含相等，要用 >=。",
        |case| by(f64::gt, case),
    )
    .mistake(
        "只有恰好等于 at_least 的被记成了 1。比它大的也算。",
        |case| by(f64::eq, case),
    )
    .mistake(REVERSED, |case| by(f64::lt, case))
    .mistake(REVERSED, |case| by(f64::le, case))
    .report(sections::LABELS)
}

/// Checks wⱼ = θⱼ/σⱼ and b = θ₀ − ∑ wⱼμⱼ, from `(theta, mean, std)` (chapter 11).
pub fn original_units(f: fn(&Vector, &Vector, &Vector) -> Vector) -> Verdict {
    let cases = [
        (&array![1.0, 4.0], &array![3.0], &array![2.0]),
        (
            &array![-0.5, 1.5, -2.0],
            &array![10.0, -4.0],
            &array![5.0, 0.25],
        ),
    ];
    let wide = drawn(|d, n| (d.numbers(n + 1), d.numbers(n), d.numbers(n).abs()));
    let cases = cases
        .into_iter()
        .chain(wide.iter().map(|(t, m, s)| (t, m, s)));
    let weights = |theta: &Vector, std: &Vector| &theta.slice(s![1..]) / std;
    let join = |b: f64, w: Vector| concatenate![Axis(0), array![b], w];
    let answer = |(theta, mean, std): (&Vector, &Vector, &Vector)| {
        let w = weights(theta, std);
        join(theta[0] - w.dot(mean), w)
    };
    Trial::new(
        &["theta", "mean", "std"],
        cases,
        |(theta, mean, std)| f(theta, mean, std),
        answer,
    )
    .mistake(
        "截距没有跟着变。减去均值会给每个特征带来一个常数项，它们都要并入截距。",
        |(theta, _, std)| join(theta[0], weights(theta, std)),
    )
    .mistake(
        "截距的修正项符号反了。标准化时减去了均值，展开以后也是减。",
        |(theta, mean, std)| answer((theta, &-mean, std)),
    )
    .mistake(
        "修正截距时用了没有除以标准差的权重。要减去的是 θⱼμⱼ/σⱼ。",
        |(theta, mean, std)| answer((theta, &(mean * std), std)),
    )
    .symptom(
        "权重乘了标准差。标准差在分母上，展开以后权重是 θⱼ/σⱼ。",
        |(theta, _, std), _, actual| actual.iter().skip(1).eq(&(&theta.slice(s![1..]) * std)),
    )
    .symptom(
        "下标错开了一位。theta[0] 是截距，所以 std[j] 对应的是 theta[j + 1]。",
        |(theta, _, std), _, actual| actual.iter().skip(1).eq(&(&theta.slice(s![..-1]) / std)),
    )
    .mistake(
        "只返回了权重。结果的第 0 个分量应当是截距。",
        |(theta, _, std)| weights(theta, std),
    )
    .report(sections::UNITS)
}

/// μ and σ of one feature, as the crate measures them.
fn moments(values: &Vector) -> (f64, f64) {
    let column = values.clone().insert_axis(Axis(1));
    let data = Dataset::new(column, Vector::zeros(values.len())).expect(VALID);
    let scaler = Standardizer::fit(&data);
    (scaler.mean[0], scaler.std[0])
}
