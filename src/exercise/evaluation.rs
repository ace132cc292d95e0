//! Judging and reading a model: exercises of chapters 7 and 10.

use ndarray::{Axis, array};

use super::draws::{Draws, drawn};
use super::trial::Trial;
use super::{VALID, Vector, Verdict, sections};
use crate::Result;
use crate::data::Dataset;
use crate::math::sigmoid;
use crate::metrics::{Confusion, confusion};

const INTEGER_DIVISION: &str = "整数相除会丢掉小数部分。先把两个数都 as f64，再相除。";

/// Checks the share of rows that are right, from `(predicted, y)` (chapter 7).
pub fn accuracy(f: fn(&Vector, &Vector) -> f64) -> Verdict {
    let cases = [
        (&array![1.0], &array![1.0]),
        (&array![0.0], &array![0.0]),
        (&array![1.0, 1.0], &array![1.0, 0.0]),
        (
            &array![1.0, 0.0, 0.0, 1.0, 0.0],
            &array![1.0, 0.0, 1.0, 0.0, 0.0],
        ),
    ];
    let wide = predictions();
    let cases = cases.into_iter().chain(wide.iter().map(|(a, b)| (a, b)));
    let answer = |(predicted, y): (&Vector, &Vector)| rate_correct(predicted, y);
    Trial::new(&["predicted", "y"], cases, |(p, y)| f(p, y), answer)
        .mistake(
            "算成了错误率。准确率数的是预测和标签相同的行。",
            |case| 1.0 - answer(case),
        )
        .mistake(
            "返回的是百分数。题目要的是 0 到 1 之间的比例。",
            |case| 100.0 * answer(case),
        )
        .mistake(
            "返回的是答对的行数，还要除以总行数。",
            |case| answer(case) * case.1.len() as f64,
        )
        .mistake(INTEGER_DIVISION, |case| answer(case).floor())
        .mistake(
            "只数了答对的 1。预测是 0、标签也是 0，同样算对。",
            |(p, y)| p.dot(y) / y.len() as f64,
        )
        .mistake(
            "两种错误互相抵消了。预测减标签有正有负，要先取绝对值。",
            |(p, y)| 1.0 - (p - y).sum() / y.len() as f64,
        )
        .report(sections::PREDICT)
}

/// Checks TP / (TP + FP), from `(predicted, y, positive)` (chapter 10).
pub fn precision(f: fn(&Vector, &Vector, f64) -> f64) -> Verdict {
    const RECALL: &str = "算成了召回率。精确率的分母是被预测为正类的行数，不是实际为正类的行数。";
    share_of_positives(f, Confusion::precision, RECALL)
}

/// Checks TP / (TP + FN), from `(predicted, y, positive)` (chapter 10).
pub fn recall(f: fn(&Vector, &Vector, f64) -> f64) -> Verdict {
    const PRECISION: &str =
        "算成了精确率。召回率的分母是实际为正类的行数，不是被预测为正类的行数。";
    share_of_positives(f, Confusion::recall, PRECISION)
}

/// Checks e^(wΔ), from `(weight, change)` (chapter 10).
pub fn odds_ratio(f: fn(f64, f64) -> f64) -> Verdict {
    let cases: [(f64, f64); 4] = [(0.0, 1.0), (0.5, 1.0), (0.5, 2.0), (-1.2, 0.25)];
    let wide = [
        (0.5, -2.0),
        (-1.5, -3.0),
        (0.02, 200.0),
        (0.1, -50.0),
        (40.0, 0.1),
        (-60.0, 0.1),
    ];
    let cases = cases.into_iter().chain(wide);
    Trial::new(
        &["weight", "change"],
        cases,
        |(w, d)| f(w, d),
        |(w, d)| (w * d).exp(),
    )
    .mistake(
        "这是对数几率的增量。几率变成多少倍，还要再取指数。",
        |(w, d)| w * d,
    )
    .mistake(
        "change 要放在指数上。每增加一个单位，几率就再乘一次 e^weight，是连乘而不是累加。",
        |(w, d)| w.exp() * d,
    )
    .mistake(
        "没有用上 change，这只是增加一个单位时的几率比。",
        |(w, _)| w.exp(),
    )
    .mistake(
        "算成了概率。几率比是一个倍数，可以大于 1，不经过 sigmoid。",
        |(w, d)| sigmoid(w * d),
    )
    .mistake(
        "比反了。几率比是改变之后的几率除以改变之前的。",
        |(w, d)| (-w * d).exp(),
    )
    .report(sections::ODDS_RATIO)
}

/// Precision and recall are each other with the predictions and the labels exchanged.
fn share_of_positives(
    f: fn(&Vector, &Vector, f64) -> f64,
    metric: fn(&Confusion) -> Result<f64>,
    the_other: &'static str,
) -> Verdict {
    let answer = |p: &Vector, y: &Vector, positive| metric(&counts(p, y, positive)).expect(VALID);
    let predicted = &array![1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let y = &array![1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    let cases = [
        (&array![1.0, 0.0], &array![1.0, 0.0], 1.0),
        (&array![1.0, 1.0, 0.0], &array![1.0, 0.0, 0.0], 1.0),
        (&array![1.0, 1.0, 0.0], &array![1.0, 0.0, 0.0], 0.0),
        (predicted, y, 1.0),
        (predicted, y, 0.0),
    ];
    let wide = predictions();
    let wide = wide.iter().flat_map(|(p, y)| [(p, y, 1.0), (p, y, 0.0)]);
    let cases = cases.into_iter().chain(wide);
    Trial::new(
        &["predicted", "y", "positive"],
        cases,
        |(p, y, c)| f(p, y, c),
        |(p, y, c)| answer(p, y, c),
    )
    .mistake(the_other, |(p, y, c)| answer(y, p, c))
    .mistake(
        "总是把 1 当作正类。正类由 positive 指定；在乳腺癌数据里，恶性的标签是 0。",
        |(p, y, _)| answer(p, y, 1.0),
    )
    .mistake(
        "总是把 0 当作正类。正类由 positive 指定，它也可以是 1。",
        |(p, y, _)| answer(p, y, 0.0),
    )
    .mistake(
        "正类和负类弄反了。等于 positive 的才是正类。",
        |(p, y, c)| answer(p, y, 1.0 - c),
    )
    .mistake(
        "算成了准确率。这里的分子只数真阳性，不数真阴性。",
        |(p, y, _)| rate_correct(p, y),
    )
    .mistake(
        "分母用了总行数。分母只是混淆矩阵的一行或一列。",
        |(p, y, c)| counts(p, y, c).true_positives as f64 / y.len() as f64,
    )
    .mistake(INTEGER_DIVISION, |(p, y, c)| answer(p, y, c).floor())
    .report(sections::CONFUSION)
}

/// Predictions and labels, each with both classes, so that no share has 0 below the line.
fn predictions() -> Vec<(Vector, Vector)> {
    drawn(|draws, m| {
        let [mut predicted, mut y] = [(); 2].map(|()| draws.vector(m, Draws::label));
        (predicted[1], y[1]) = (1.0 - predicted[0], 1.0 - y[0]);
        (predicted, y)
    })
}

fn rate_correct(predicted: &Vector, y: &Vector) -> f64 {
    counts(predicted, y, 1.0).accuracy().rate()
}

/// The crate's metrics judge a model, so this uses one whose only feature is its prediction.
fn counts(predicted: &Vector, y: &Vector, positive: f64) -> Confusion {
    let data = Dataset::new(predicted.clone().insert_axis(Axis(1)), y.clone()).expect(VALID);
    confusion(&data, &array![-0.5, 1.0], positive).expect(VALID)
}
