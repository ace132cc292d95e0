//! Tests that need the book's chains as trees. The command itself is tested in `tests/cli`.

mod formulas;
mod module;
mod mutation;

use std::path::Path;

use comrak::Arena;

use crate::markdown::{self, Document};
use crate::notebook::{Kind, Notebook};
use crate::verify::checker::{Checker, Claim};
use crate::workbook::Workbook;

/// A chain as the book prints it.
struct Printed {
    place: String,
    claim: Claim,
}

fn notebooks() -> Vec<Notebook> {
    let workbook = Workbook::around(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = workbook.notebooks().unwrap();
    paths
        .iter()
        .map(|path| Notebook::read(path).unwrap())
        .collect()
}

fn book() -> Vec<Printed> {
    let mut all = Vec::new();
    for notebook in notebooks() {
        let mut checker = Checker::new();
        let cells = notebook.cells.iter().enumerate();
        for (index, cell) in cells.filter(|(_, cell)| cell.kind == Kind::Markdown) {
            let arena = Arena::new();
            let formulas = Document::parse(&arena, &cell.source, &markdown::options()).formulas;
            let claims = checker
                .cell(&cell.source, &formulas)
                .into_iter()
                .flat_map(Result::unwrap);
            all.extend(claims.map(|claim| Printed {
                place: notebook.place(index),
                claim,
            }));
        }
    }
    all
}
