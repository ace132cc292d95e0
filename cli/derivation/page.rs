//! What a page asks of the checker, and what it gets back. Both are plain strings.

use super::exercises;
use super::sheet::Marker;
use crate::typesetter::{Formula, Typesetter};
use crate::verify::checker::Checker;

/// Takes an exercise's id and the reader's lines. Gives its progress, a summary, and the HTML of
/// each line's verdict. Each is on a line of its own.
pub fn mark(request: &str, marker: &mut Marker) -> String {
    let mut lines = request.split('\n');
    let Some(exercise) = lines.next().and_then(exercises::find) else {
        return String::new();
    };
    let sheet = marker.mark(exercise, &Vec::from_iter(lines));
    let mut typeset = |tex: &str| Typesetter::default().large(tex).unwrap_or_default();
    let verdicts = sheet.verdicts.iter().map(|verdict| {
        let html = verdict.as_ref().map(|verdict| verdict.html(&mut typeset));
        html.unwrap_or_default()
            .replace(".ipynb#", ".html#")
            .replace('\n', " ")
    });
    let head = [format!("{:?}", sheet.progress()), sheet.summary()];
    Vec::from_iter(head.into_iter().chain(verdicts)).join("\n")
}

/// For the test that holds the module to the command. Takes paragraphs in which `$` or `$$`
/// always delimits a formula, with a NUL between them, and gives the outcome of each step.
pub fn outcomes(request: &str) -> String {
    let (mut checker, mut all) = (Checker::new(), Vec::new());
    for source in request.split('\0') {
        let (mut formulas, mut done) = (Vec::new(), 0);
        while let Some(start) = source[done..].find('$').map(|at| done + at) {
            let sign = if source[start..].starts_with("$$") {
                "$$"
            } else {
                "$"
            };
            let Some((tex, rest)) = source[start + sign.len()..].split_once(sign) else {
                break;
            };
            done = source.len() - rest.len();
            formulas.push(Formula {
                tex: tex.to_owned(),
                display: sign == "$$",
                span: start..done,
            });
        }
        let claims = checker
            .cell(source, &formulas)
            .into_iter()
            .flatten()
            .flatten();
        all.push(format!(
            "{:?}",
            Vec::from_iter(claims.flat_map(|claim| claim.judge(|judge| Vec::from_iter(
                (0..claim.chain.relations.len()).filter_map(|at| judge.outcome(at))
            ))))
        ));
    }
    all.join("\n")
}
