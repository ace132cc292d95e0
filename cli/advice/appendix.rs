//! Appendix B's tables of errors are written from the rules. With `LOGITBOOK_UPDATE` set, the test
//! rewrites them. `tests/cli/slips.rs` runs each row in a real kernel.

use std::path::Path;

use logitbook::exercise::PANIC_HINTS;

use super::code::Code;
use super::rules::{HABITS, rules};
use super::search::mend_habits;
use crate::notebook::{Kind, Notebook};
use crate::workbook::Workbook;

fn book() -> Vec<Notebook> {
    let workbook = Workbook::around(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = workbook.notebooks().unwrap();
    paths
        .iter()
        .map(|path| Notebook::read(path).unwrap())
        .collect()
}

fn tables() -> String {
    // A line break is shown as ↵, since a table's cell has one line.
    let code = |text: &str| match text {
        "" => String::new(),
        _ => format!("`{}`", text.replace('|', r"\|").replace('\n', "↵")),
    };
    let row = |typed: &str, fixed: &str, advice: &str| {
        let advice = advice.replace("`{}`", "这个名字").replace('|', r"\|");
        format!("| {} | {advice} | {} |\n", code(typed), code(fixed))
    };
    let head = "| 写成了 | 原因和办法 | 改成 |\n|---|---|---|\n";
    let habits: String = HABITS
        .iter()
        .map(|h| row(h.typed, h.fixed, h.advice))
        .collect();
    let rules: String = rules().map(|r| row(r.typed, r.fixed, r.advice)).collect();
    let panics = PANIC_HINTS
        .map(|(signs, hint)| format!("| {} | {} |\n", code(signs[0]), hint.replace('*', r"\*")));
    format!(
        "### 不是 Rust 的写法\n\n{head}{habits}\n### 编译器不接受的写法\n\n{head}{rules}\n\
         ### 运行到一半停下\n\n| 原文里有 | 原因和办法 |\n|---|---|\n{}",
        panics.concat().trim_end()
    )
}

#[test]
fn the_appendix_lists_the_rules() {
    let is_generated = |cell: &crate::notebook::Cell| cell.has_tag("error-tables");
    let book = book();
    let appendix = book
        .iter()
        .find(|notebook| notebook.cells.iter().any(is_generated))
        .unwrap();
    let index = appendix.cells.iter().position(is_generated).unwrap();
    if std::env::var_os("LOGITBOOK_UPDATE").is_some() {
        let mut file = appendix.json().unwrap();
        file["cells"][index]["source"] = tables().split_inclusive('\n').collect();
        return appendix.replace_with(&file).unwrap();
    }
    assert!(
        appendix.cells[index].source == tables(),
        "run this test with LOGITBOOK_UPDATE=1"
    );
}

/// The book's code cells and printed answers, without evcxr's commands.
fn right_code() -> Vec<String> {
    let cells = book().into_iter().flat_map(|notebook| notebook.cells);
    let code = cells.filter_map(|cell| match cell.kind {
        Kind::Code => Some(cell.source),
        _ => Some(
            cell.source
                .rsplit_once("```rust\n")?
                .1
                .split_once("```")?
                .0
                .to_owned(),
        ),
    });
    code.filter(|source| !source.starts_with(':')).collect()
}

#[test]
fn no_habit_is_found_in_right_code() {
    let sources = right_code();
    assert!(sources.len() > 150);
    for source in sources {
        let found = mend_habits(Code::new(source.clone())).findings;
        assert!(found.is_empty(), "{}\n{source}", found[0].advice);
    }
}

#[test]
fn no_rule_panics_on_mangled_code() {
    use super::compiler::Diagnostic;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sources = Vec::from_iter(HABITS.iter().map(|habit| habit.typed));
    sources.extend(rules().map(|rule| rule.typed));
    let stray = Vec::from_iter("()[]{}，：θ“”'\"#*^@.:;=-&|\n 1".chars());
    for source in sources.repeat(5) {
        let mut chars = Vec::from_iter(source.chars());
        chars.insert(rng.usize(..=chars.len()), stray[rng.usize(..stray.len())]);
        chars.remove(rng.usize(..chars.len()));
        let code = Code::new(String::from_iter(chars));
        mend_habits(code.clone());
        let mut place = || code.text.floor_char_boundary(rng.usize(..=code.text.len()));
        let (a, b) = (place(), place());
        let error = Diagnostic::from_evcxr("cannot find value\nexpected `f64`, found integer", "");
        let (span, lost) = (a.min(b)..a.max(b), &Default::default());
        let fault = super::fault::Fault {
            code: &code,
            error: &error,
            span,
            lost,
        };
        for edits in rules().filter_map(|rule| (rule.find)(&fault)).flatten() {
            code.edited(&edits);
        }
    }
}
