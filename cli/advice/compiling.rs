//! The report on a cell that did not compile.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::code::{Code, NEW_LINE};
use super::compiler::{Compiler, Diagnostic};
use super::fault::Loss;
use super::report::Report;
use super::search::{Findings, Search};

pub const UNKNOWN: &str = "本书不认识这个错误，给不出可靠的改法。请看下面的原文。";
pub const OFFLINE: &str = "内核默认不联网。要载入新的库，请在 `:dep` 的上一行写 `:offline 0`。";

/// `from_evcxr` is what evcxr reported. Our own compile of the cell says more, if it fails too.
pub fn failed_compiling(
    source: &str,
    from_evcxr: Vec<Diagnostic>,
    compiler: Option<&Compiler>,
    lost: &BTreeMap<String, Loss>,
) -> Report {
    let code = Code::new(source.to_owned());
    let own = compiler.and_then(|compiler| compiler.errors(&code));
    let errors = own
        .filter(|errors| !errors.is_empty())
        .unwrap_or(from_evcxr);
    let mut report = Report::new("编译失败");
    // A fault in a rule must not cost the reader their variables.
    match catch_unwind(AssertUnwindSafe(|| {
        Search::new(compiler, lost).run(&code, &errors)
    })) {
        Ok(found) => describe(&code, &found, &mut report),
        Err(_) => report.say(UNKNOWN),
    }
    report.original("编译器", &rendered(&errors));
    report
}

/// The report on a `:` or `!` line that failed.
pub fn command_failed(errors: &[Diagnostic]) -> Report {
    let mut report = Report::new("命令失败");
    let is_offline = errors.iter().any(|error| error.notes.contains("offline"));
    report.say(if is_offline { OFFLINE } else { UNKNOWN });
    report.original("内核", &rendered(errors));
    report
}

fn rendered(errors: &[Diagnostic]) -> String {
    Vec::from_iter(errors.iter().map(|error| error.rendered.trim_end())).join("\n\n")
}

/// Each line that is at fault, from the top, with its causes and its correction.
fn describe(code: &Code, found: &Findings, report: &mut Report) {
    let left = found.left.as_ref();
    let unknown = left.filter(|left| !left.is_explained);
    let mut indices: BTreeSet<usize> = found
        .findings
        .iter()
        .flat_map(|f| f.lines.clone())
        .collect();
    indices.extend(left.and_then(|left| left.line));
    let lines = code
        .text
        .split('\n')
        .zip(found.corrected.text.split('\n'))
        .enumerate();
    let mut said = BTreeMap::new();
    for (index, (typed, corrected)) in lines.filter(|(index, _)| indices.contains(index)) {
        if !report.lines.is_empty() {
            report.gap();
        }
        report.quote(index, typed);
        let mut earlier = BTreeSet::new();
        for finding in found
            .findings
            .iter()
            .filter(|finding| finding.lines.contains(&index))
        {
            match said.get(&finding.advice) {
                Some(&first) => earlier.extend((first != index).then_some(first + 1)),
                None => {
                    said.insert(&finding.advice, index);
                    report.say(&finding.advice);
                }
            }
        }
        if !earlier.is_empty() {
            let numbers = Vec::from_iter(earlier.iter().map(usize::to_string)).join("、");
            report.say(&format!("原因见第 {numbers} 行。"));
        }
        if unknown.is_some_and(|left| left.line == Some(index)) {
            let has_more = found
                .findings
                .iter()
                .any(|finding| finding.lines.contains(&index));
            report.say(if has_more {
                "改掉这些以后，这一行还有别的错误，本书不认识它。"
            } else {
                UNKNOWN
            });
        } else if corrected != typed && left.is_none_or(|left| !left.all_lines.contains(&index)) {
            report.correct(&corrected.replace(NEW_LINE, "\n"));
        }
    }
    for finding in found
        .findings
        .iter()
        .filter(|finding| finding.lines.is_empty())
    {
        report.say(&finding.advice);
    }
    if unknown.is_some_and(|left| left.line.is_none()) {
        report.say(UNKNOWN);
    }
}
