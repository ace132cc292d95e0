//! A chapter without the reader's attempts at its exercises.

use anyhow::{Context, Result};
use serde_json::Value;

use super::cells::checker;
use super::published::is_untouched;
use crate::notebook::{Cell, Notebook};
use crate::snapshot;

/// Each of the book's exercises is as it was printed, once. The file itself is not changed.
pub fn without_attempts(notebook: Notebook) -> Result<Notebook> {
    let is_attempt = |cell: &Cell| cell.is_exercise() && !is_untouched(cell);
    if !notebook.cells.iter().any(is_attempt) {
        return Ok(notebook);
    }
    let starters = starters()?;
    let (mut file, mut seen) = (notebook.json()?, Vec::new());
    let cells = file["cells"]
        .as_array_mut()
        .context("a notebook has cells")?;
    for (cell, json) in notebook.cells.iter().zip(std::mem::take(cells)) {
        let by_name = || {
            starters
                .iter()
                .position(|(starter, _)| checker(starter) == checker(cell))
        };
        let by_id = starters
            .iter()
            .position(|(starter, _)| starter.id == cell.id);
        match by_id.or_else(by_name) {
            Some(at) if seen.contains(&at) => {}
            Some(at) => {
                seen.push(at);
                cells.push(starters[at].1.clone());
            }
            None => cells.push(json),
        }
    }
    Notebook::parse(&notebook.path, file.to_string())
}

fn starters() -> Result<Vec<(Cell, Value)>> {
    let mut all = Vec::new();
    for (name, bytes) in snapshot::files().filter(|(name, _)| name.ends_with(".ipynb")) {
        let notebook = Notebook::parse(name.as_ref(), String::from_utf8_lossy(bytes).into_owned())?;
        let file = notebook.json()?;
        let cells = notebook.cells.into_iter().enumerate();
        all.extend(
            cells
                .filter(|(_, cell)| cell.is_exercise())
                .map(|(at, cell)| (cell, file["cells"][at].clone())),
        );
    }
    Ok(all)
}
