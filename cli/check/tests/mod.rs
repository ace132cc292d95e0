//! Tests that need the book's chains as trees. The command itself is tested in `tests/cli`.

mod formulas;
mod mutation;

use std::path::Path;

use comrak::Arena;

use super::checker::Checker;
use super::definitions::Definitions;
use super::mark::{self, Mark};
use super::tex::{self, Chain};
use crate::markdown::{self, Document};
use crate::notebook::{Kind, Notebook};
use crate::typesetter::Typesetter;
use crate::workbook::Workbook;

/// A chain as the book prints it, with what is defined at that place.
struct Printed {
    place: String,
    chain: Chain,
    kind: mark::Kind,
    definitions: Definitions,
}

fn book() -> Vec<Printed> {
    let workbook = Workbook::around(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut all = Vec::new();
    for path in workbook.notebooks().unwrap() {
        let notebook = Notebook::read(&path).unwrap();
        let (mut checker, mut typesetter) = (Checker::new(), Typesetter::default());
        let cells = notebook.cells.iter().enumerate();
        for (index, cell) in cells.filter(|(_, cell)| cell.kind == Kind::Markdown) {
            let arena = Arena::new();
            let formulas = Document::parse(&arena, &cell.source, &markdown::options()).formulas;
            for formula in formulas.iter().filter(|formula| formula.display) {
                let mark = Mark::before(&cell.source[..formula.span.start]).unwrap();
                if matches!(mark.kind, mark::Kind::Definition | mark::Kind::Probability) {
                    checker.display(&formula.tex, &mark).unwrap();
                }
                let definitions = checker.assuming(&mark).unwrap();
                let chains = tex::chains(&formula.tex, &mut typesetter).unwrap();
                all.extend(chains.into_iter().map(|chain| Printed {
                    place: notebook.place(index),
                    chain,
                    kind: mark.kind,
                    definitions: definitions.clone(),
                }));
            }
        }
    }
    all
}
