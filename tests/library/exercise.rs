//! The checkers: starters, correct answers, and how a failure is reported.

use std::process::Command;

use logitbook::exercise::{CORRECT, Verdict};
use logitbook::prelude::*;

type V = Array1<f64>;
type M = Array2<f64>;

/// Every checker, on a function with the given body.
macro_rules! every_exercise {
    ($body:expr) => {
        [
            check::line(|_, _, _| $body),
            check::dot(|_, _| $body),
            check::score(|_, _| $body),
            check::sigmoid(|_| $body),
            check::classify(|_| $body),
            check::logit(|_| $body),
            check::coin_likelihood(|_, _, _| $body),
            check::sample_probability(|_, _| $body),
            check::likelihood(|_, _| $body),
            check::log_likelihood(|_, _| $body),
            check::cross_entropy(|_, _| $body),
            check::stable_log_probability(|_, _| $body),
            check::dl_dh(|_, _| $body),
            check::sigmoid_derivative(|_| $body),
            check::sample_gradient(|_, _, _| $body),
            check::central_difference(|_, _, _| $body),
            check::gradient(|_, _, _| $body),
            check::ascent_step(|_, _, _, _| $body),
            check::descent_step(|_, _, _, _| $body),
            check::boundary(|_, _| $body),
            check::train(|_, _, _, _| $body),
            check::accuracy(|_, _| $body),
            check::standardize(|_, _| $body),
            check::sgd_step(|_, _, _, _| $body),
            check::visit_order(|_| $body),
            check::hessian(|_, _| $body),
            check::penalized_gradient(|_, _, _, _| $body),
            check::precision(|_, _, _| $body),
            check::recall(|_, _, _| $body),
            check::odds_ratio(|_, _| $body),
            check::binarize(|_, _| $body),
            check::original_units(|_, _, _| $body),
            check::quadratic(|_, _| $body),
            check::f1(|_, _| $body),
            check::corrected_intercept(|_, _| $body),
            check::softmax(|_| $body),
            check::softmax_gradient(|_, _, _| $body),
            check::signed_loss(|_, _| $body),
        ]
    };
}

#[test]
fn every_starter_is_not_started() {
    for verdict in every_exercise!(todo!()) {
        assert_eq!(verdict, Verdict::NotStarted);
    }
    assert_eq!(check::sigmoid(|_| unimplemented!()), Verdict::NotStarted);
    assert_eq!(check::sigmoid(|z| todo!("later {z}")), Verdict::NotStarted);
}

#[test]
fn no_exercise_accepts_zero_or_an_empty_array() {
    for verdict in every_exercise!(Default::default()) {
        assert!(matches!(verdict, Verdict::Wrong { .. }), "{verdict}");
    }
}

fn naive(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

/// Loops, from the last row to the first.
fn looped_gradient(x: &M, y: &V, theta: &V) -> V {
    let mut total = V::zeros(theta.len());
    for i in (0..x.nrows()).rev() {
        for j in 0..x.ncols() {
            total[j] += (y[i] - naive(x.row(i).dot(theta))) * x[[i, j]];
        }
    }
    total
}

fn count(p: &V, y: &V, keep: impl Fn(f64, f64) -> bool) -> f64 {
    p.iter().zip(y).filter(|(p, y)| keep(**p, **y)).count() as f64
}

#[test]
fn different_correct_solutions_pass() {
    let verdicts = [
        check::line(|a, b, x| b.mul_add(x, a)),
        check::dot(|a, b| (0..a.len()).rev().map(|i| a[i] * b[i]).sum()),
        check::score(|t, x| (0..x.len()).fold(t[0], |z, j| z + t[j + 1] * x[j])),
        check::sigmoid(naive),
        check::sigmoid(|z| z.exp() / (1.0 + z.exp())),
        check::sigmoid(|z| 0.5 + 0.5 * (z / 2.0).tanh()),
        check::classify(|h| if h <= 0.5 { 0.0 } else { 1.0 }),
        check::logit(|p| p.ln() - (1.0 - p).ln()),
        check::logit(|p| -(1.0 / p - 1.0).ln()),
        check::coin_likelihood(|p, k, n| (0..n).map(|i| if i < k { p } else { 1.0 - p }).product()),
        check::sample_probability(|h, y| h.powf(y) * (1.0 - h).powf(1.0 - y)),
        check::sample_probability(|h, y| y * h + (1.0 - y) * (1.0 - h)),
        check::likelihood(|h, y| (1.0 - y - h).abs().product()),
        check::log_likelihood(|h, y| y.dot(&h.ln()) + (1.0 - y).dot(&(1.0 - h).ln())),
        check::cross_entropy(|h, y| -(y * h + (1.0 - y) * (1.0 - h)).ln().mean().unwrap()),
        check::stable_log_probability(|z, y| y * z - softplus(z)),
        check::stable_log_probability(|z, y| y * z - z.max(0.0) - (1.0 + (-z.abs()).exp()).ln()),
        check::stable_log_probability(|z, y| y * z - if z > 30.0 { z } else { z.exp().ln_1p() }),
        check::dl_dh(|h, y| (y - h) / (h * (1.0 - h))),
        check::sigmoid_derivative(|z| (-z).exp() / (1.0 + (-z).exp()).powi(2)),
        check::sigmoid_derivative(|z| naive(z) * (1.0 - naive(z))),
        check::sample_gradient(|t, x, y| x * (y - naive(t.dot(x)))),
        check::central_difference(|f, t, e| 0.5 * (f(t + e) / e - f(t - e) / e)),
        check::gradient(looped_gradient),
        check::gradient(|x, y, t| x.t().dot(&(y - x.dot(t).mapv(naive)))),
        check::ascent_step(|x, y, t, a| t + a * looped_gradient(x, y, t)),
        check::descent_step(|x, y, t, a| {
            t - a * x.t().dot(&(x.dot(t).mapv(naive) - y)) / y.len() as f64
        }),
        check::boundary(|t, x| -t[0] / t[2] - t[1] / t[2] * x),
        check::train(|x, y, a, steps| {
            (0..steps).fold(V::ones(x.ncols()), |t, _| {
                &t + a * looped_gradient(x, y, &t)
            })
        }),
        check::accuracy(|p, y| 1.0 - (p - y).abs().mean().unwrap()),
        check::standardize(|train, test| {
            let mean = train.mean().unwrap();
            (test - mean) / (train.pow2().mean().unwrap() - mean * mean).sqrt()
        }),
        check::sgd_step(|t, x, y, a| t - a * (naive(t.dot(x)) - y) * x),
        check::visit_order(|picks| {
            let mut order = Vec::new();
            for &pick in picks {
                order.push((0..).filter(|row| !order.contains(row)).nth(pick).unwrap());
            }
            order
        }),
        check::hessian(|x, t| {
            let h = x.dot(t).mapv(naive);
            x.t().dot(&M::from_diag(&(&h * (&h - 1.0)))).dot(x)
        }),
        check::penalized_gradient(|x, y, t, lambda| {
            let mut gradient = looped_gradient(x, y, t) - lambda * t;
            gradient[0] += lambda * t[0];
            gradient
        }),
        check::precision(|p, y, c| {
            count(p, y, |p, y| p == c && y == c) / count(p, y, |p, _| p == c)
        }),
        check::recall(|p, y, c| {
            1.0 - count(p, y, |p, y| p != c && y == c) / count(p, y, |_, y| y == c)
        }),
        check::odds_ratio(|w, d| w.exp().powf(d)),
        check::quadratic(|a, b| array![a, b, a.powi(2), b * a, b.powi(2)]),
        check::f1(|p, r| 2.0 / (1.0 / p + 1.0 / r)),
        check::corrected_intercept(|b, keep| b - (1.0 / keep).ln()),
        check::softmax(|z| z.mapv(|own| 1.0 / (z - own).exp().sum())),
        check::softmax_gradient(|x, y, h| x.t().dot(y) - x.t().dot(h)),
        check::signed_loss(|y, z| (1.0 + (-y * z).exp()).ln()),
        check::binarize(|v, cut| v.mapv(|v| if v < cut { 0.0 } else { 1.0 })),
        check::original_units(|t, mean, std| {
            let mut raw = t.clone();
            for j in 0..mean.len() {
                raw[j + 1] /= std[j];
                raw[0] -= t[j + 1] * mean[j] / std[j];
            }
            raw
        }),
    ];
    for (i, verdict) in verdicts.iter().enumerate() {
        assert!(verdict.to_string().starts_with(CORRECT), "{i}: {verdict}");
    }
}

#[test]
fn a_wrong_answer_shows_the_first_input_that_fails() {
    let text = check::dot(|a, b| a[0] * b[0]).to_string();
    let lines = [
        "输入：a = [1, 2]，b = [3, 4]",
        "应当得到：11",
        "实际得到：3",
    ];
    assert_eq!(text.lines().skip(1).take(3).collect::<Vec<_>>(), lines);
    assert!(
        text.contains("第 0 章") && !text.contains("可能的原因"),
        "{text}"
    );
}

#[test]
fn a_mistake_is_named_only_if_it_fits_every_input() {
    let verdict = check::sigmoid(|z| if z > 20.0 { 7.0 } else { z.tanh() });
    assert!(matches!(verdict, Verdict::Wrong { mistake: None, .. }));
}

#[test]
fn odd_results_are_described() {
    for (verdict, remark) in [
        (
            check::gradient(|_, _, _| V::zeros(5)),
            "应当有 2 个元素，实际有 5 个元素",
        ),
        (check::gradient(|_, _, _| V::zeros(5000)), "0, …]"),
        (
            check::hessian(|x, _| x.dot(&x.t())),
            "应当是 2 × 2 的矩阵，实际是 1 × 1",
        ),
        (check::sigmoid(|_| f64::NAN), "NaN 表示"),
        (check::logit(|_| f64::INFINITY), "无穷大"),
        (
            check::sigmoid(|z| sigmoid(z) + 1e-8),
            "实际得到：0.50000001",
        ),
    ] {
        assert!(verdict.to_string().contains(remark), "{verdict}");
    }
}

#[test]
fn a_panic_is_one_line_with_a_hint() {
    fn checks_itself(z: f64) -> f64 {
        check::sigmoid(checks_itself);
        z
    }
    for (verdict, hint) in [
        (check::dot(|a, b| a[a.len()] * b[0]), "下标越界"),
        (check::visit_order(|picks| vec![picks[9]]), "下标越界"),
        (check::score(|theta, x| theta.dot(x)), "长度不同"),
        (check::gradient(|x, y, _| x.dot(y)), ".t()"),
        (
            check::sample_gradient(|_, x, _| x + V::ones(7)),
            "形状对不上",
        ),
        (check::sigmoid(|_| panic!("two\nlines")), "two lines"),
        (check::sigmoid(|_| std::panic::panic_any(7)), "z = 0"),
        (check::sigmoid(checks_itself), "花括号外面"),
    ] {
        let text = verdict.to_string();
        assert!(text.contains(hint), "{text}");
        assert!(
            matches!(verdict, Verdict::Panicked { .. }) && !text.contains('\n'),
            "{text}"
        );
    }
}

/// The hook is the process's, so the test runs itself again, alone, and reads what that prints.
#[test]
fn only_the_readers_panics_are_silenced() {
    const ALONE: &str = "LOGITBOOK_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        std::panic::set_hook(Box::new(|info| {
            eprintln!("hook: {}", info.payload_as_str().unwrap())
        }));
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| check::sigmoid(|_| todo!()));
            }
        });
        check::sigmoid(|z| {
            if z == 0.0 {
                std::thread::spawn(|| panic!("during")).join().unwrap_err();
            }
            sigmoid(z)
        });
        std::panic::catch_unwind(|| panic!("after")).unwrap_err();
        return;
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "exercise::only_the_readers_panics_are_silenced",
            "--nocapture",
        ])
        .env(ALONE, "1")
        .output()
        .unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert_eq!(stdout.matches("还没开始").count(), 4, "{stdout}");
    assert_eq!(stdout.matches(CORRECT).count(), 1, "{stdout}");
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "hook: during\nhook: after\n"
    );
}
