//! Right lines: the printed routes, others, and the ways in which people type.

use std::path::Path;

use super::{mark, transcript};
use crate::derivation::cell::Derivation;
use crate::derivation::exercises::ALL;
use crate::derivation::sheet::Progress;
use crate::derivation::verdict::State;
use crate::notebook::Notebook;
use crate::workbook::Workbook;

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).unwrap().1;
    rest.split_once(end).unwrap().0
}

/// What is said of a route that does not finish its exercise.
fn failure(id: &str, lines: &[&str]) -> Option<String> {
    let sheet = mark(id, lines);
    (sheet.progress() != Progress::Finished).then(|| format!("{id}\n{}", transcript(lines, &sheet)))
}

#[test]
fn every_exercise_is_in_the_book_once_and_its_printed_route_finishes_it() {
    let workbook = Workbook::around(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (mut printed, mut failures) = (Vec::new(), Vec::new());
    for path in workbook.notebooks().unwrap() {
        let cells = Notebook::read(&path).unwrap().cells;
        for pair in cells
            .windows(2)
            .filter(|pair| pair[0].has_tag("derivation"))
        {
            let Derivation { exercise, lines } = Derivation::of(&pair[0].source).unwrap();
            assert_eq!(mark(exercise.id, &lines).progress(), Progress::Untouched);
            let solution = &pair[1].source;
            let rows = between(solution, "\\begin{aligned}\n", "\\end{aligned}").lines();
            let mut route = Vec::from_iter(
                rows.map(|row| row.split("&&").next().unwrap().trim_end_matches("[4pt]")),
            );
            assert!(solution.matches("<summary>提示").count() >= 2);
            failures.extend(failure(exercise.id, &route));
            route.push(between(solution, "这样输入：`", "`"));
            failures.extend(failure(exercise.id, &route));
            printed.push(exercise.id);
        }
    }
    assert!(failures.is_empty(), "{}", failures.concat());
    assert_eq!(
        printed,
        Vec::from_iter(ALL.iter().map(|exercise| exercise.id))
    );
}

#[test]
fn other_routes_finish_too() {
    let routes = include_str!("routes.txt")
        .split("\n\n")
        .map(|route| Vec::from_iter(route.lines()));
    let routes = Vec::from_iter(routes);
    let failures = String::from_iter(
        routes
            .iter()
            .filter_map(|route| failure(route[0], &route[1..])),
    );
    assert!(failures.is_empty(), "{failures}");
    assert!(
        ALL.iter()
            .all(|exercise| routes.iter().any(|route| route[0] == exercise.id))
    );
}

#[test]
fn a_right_line_of_another_form_does_not_finish() {
    let repeated = ALL.iter().map(|exercise| (exercise.id, exercise.left));
    let others = [
        ("sigmoid-slope", "dh/dz"),
        ("sigmoid-slope", "e^(-z)/(1+e^(-z))^2"),
        ("other-class", "1 - h"),
        ("other-class", "1/(1+e^z)"),
        ("log-odds", "logit(h)"),
        ("log-odds", "ln(e^z)"),
        ("softplus-form", "y z + ln(1-h)"),
        ("three-factors", "(y-h)/(h(1-h)) h(1-h) x_j"),
        ("three-factors", "(y(1-h) - (1-y)h) x_j"),
        ("log-likelihood", "l"),
        ("log-likelihood", "sum_i l_i"),
        ("matrix-form", "grad l"),
        ("update-rule", "theta + alpha sum_i (y_i-h_i) x_i"),
        ("hessian", "H"),
    ];
    for (id, line) in repeated.chain(others) {
        let sheet = mark(id, &[line]);
        let state = sheet.verdicts[0].as_ref().unwrap().state;
        assert_eq!(state, State::Right, "{id}\n{}", transcript(&[line], &sheet));
    }
}

#[test]
fn neither_a_name_for_the_question_nor_a_wrong_line_on_the_way_finishes() {
    for lines in [
        &["u = g'(z)", "u"][..],
        &["h = g'(z)", "h"],
        &["h(1+h)", "h(1-h)"],
        &["h(1-h)", "g'(z)"],
        &["h(1-h) = h(1+h) = h(1-h)"],
    ] {
        assert!(failure("sigmoid-slope", lines).is_some(), "{lines:?}");
    }
}
