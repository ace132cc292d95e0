//! A derivation exercise in a page: an empty box that the book's script fills, and its checker.

use anyhow::Result;

use super::links::data_uri;
use crate::derivation::cell::Derivation;
use crate::html::Token;
use crate::notebook::{Cell, Kind};
use crate::typesetter::Typesetter;

pub const CLASS: &str = "lb-derivation";
const MODULE: &[u8] = include_bytes!("assets/checker.wasm.gz");

/// A cell with someone's lines in it is theirs to show, as any other cell is.
pub fn unanswered(cell: &Cell) -> Option<Derivation<'_>> {
    let derivation = Derivation::of(&cell.source).filter(|_| cell.kind == Kind::Code)?;
    let is_empty = derivation.lines.iter().all(|line| line.is_empty());
    is_empty.then_some(derivation)
}

pub fn render(derivation: &Derivation) -> Result<Vec<Token>> {
    let exercise = derivation.exercise;
    let question = Typesetter::default().large(&exercise.tex())?;
    Ok(vec![
        Token::open("div", &[("class", CLASS), ("data-exercise", exercise.id)]),
        Token::markup(format!(
            "<template><div class=\"lb-question\">{question}</div></template>"
        )),
        Token::close("div"),
    ])
}

pub fn checker_script() -> String {
    let detail = data_uri("application/gzip", MODULE);
    format!(
        "document.currentScript.dispatchEvent(new CustomEvent(\"logitbook-checker\", {{ detail: \"{detail}\" }}));\n"
    )
}
