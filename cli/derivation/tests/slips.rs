//! Wrong lines: each slip is named, and a counterexample can be checked by hand.

use std::collections::BTreeSet;

use super::mark;
use crate::derivation::exercises::ALL;
use crate::derivation::slips::*;
use crate::derivation::verdict::{State, Verdict};

fn verdict(id: &str, line: &str) -> Verdict {
    mark(id, &[line]).verdicts.remove(0).unwrap()
}

#[test]
fn every_known_slip_is_named_however_it_is_written() {
    let listed = ALL.iter().flat_map(|exercise| {
        exercise
            .slips
            .iter()
            .map(|(slip, line)| (exercise.id, *line, *slip))
    });
    let typed = [
        ("sigmoid-slope", "-1/(1+e^(-z))^2", &INNER),
        ("sigmoid-slope", "-e^(-z)/(1+e^(-z))^2", &INNER),
        ("first-factor", "(h-y)/(h(1-h))", &SIGN),
        ("first-factor", "y/h - (1-y)/1-h", &BRACKETS),
        ("three-factors", "(h-y) xj", &SIGN),
        ("three-factors", "dl/dh dz/dtheta_j", &LOST_SLOPE),
        ("three-factors", "(y-g(z)) g'(z) x_j", &STRAY_SLOPE),
        ("matrix-form", "X (y-h)", &TRANSPOSE),
        ("matrix-form", "(y-h)^T X", &TRANSPOSE),
        ("matrix-form", "(y-h) X^T", &ORDER),
        ("matrix-form", "(y-h) X", &ORDER),
        ("cost-gradient", "1/m X^T (y-h)", &SIGN),
        ("update-rule", "theta + alpha X (y-h)", &TRANSPOSE),
        ("update-rule", "theta + alpha X^T (h-y)", &DOWNHILL),
        ("hessian", "X^T W X", &SIGN),
        ("three-factors", "dL/dh dh/dz x_j", &CAPITAL),
        ("matrix-form", "x^T (y-h)", &CAPITAL),
        ("hessian", "-X W X^T", &TRANSPOSE),
        ("hessian", "-sum_i h_i(1-h_i) x_i^T x_i", &ORDER),
        ("log-likelihood", "y ln h + (1-y) ln(1-h)", &LOST_SUM),
        ("all-samples", "(y-h) x_j", &LOST_SUM),
    ];
    let (mut names, mut faults) = (BTreeSet::new(), String::new());
    for (id, line, slip) in listed.chain(typed) {
        let verdict = verdict(id, line);
        if verdict.state != State::Wrong
            || verdict
                .slip
                .is_none_or(|(named, _)| named.name != slip.name)
        {
            faults += &format!("{id}: {line} is {}, but: {}\n", slip.name, verdict.text());
        }
        names.insert(slip.name);
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(names.len() >= 40, "{}", names.len());
}

#[test]
fn a_counterexample_has_few_and_round_numbers() {
    for (id, line, example) in [
        (
            "sigmoid-slope",
            "h(1+h)",
            "z = 0，h = 0.5 时，题目的式子 = 0.25，这一行 = 0.75",
        ),
        (
            "first-factor",
            "y/h + (1-y)/(1-h)",
            "h = 0.5，y = 0 时，题目的式子 = -2，这一行 = 2",
        ),
        (
            "all-samples",
            "sum_i (y_i-h_i)",
            "x_j = 2，y = 1，h = 0.5，m = 1 时，题目的式子 = 1，这一行 = 0.5",
        ),
    ] {
        assert_eq!(verdict(id, line).words, format!("反例：{example}。"));
    }
}

#[test]
fn an_unknown_slip_gets_no_name() {
    let verdict = verdict("three-factors", "3(y-h) x_j");
    assert!(verdict.state == State::Wrong && verdict.slip.is_none());
}

#[test]
fn what_is_not_understood_is_pointed_at() {
    for (line, place) in [
        ("(y-h x_j", "("),
        ("(y-h)) x_j", ")"),
        ("(y-h) q_j", "q"),
        ("np.dot(y-h, x_j)", "dot"),
        ("(y-h) 乘 x_j", "乘"),
        ("(y-h) x_j +", "+"),
        (r"(y-h) \foo", r"\foo"),
    ] {
        let text = verdict("three-factors", line).text();
        assert!(
            text.starts_with(&format!("？没读懂。在“{place}”处")),
            "{line}: {text}"
        );
    }
}
