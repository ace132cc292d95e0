//! Carrying a reader's cells from one edition of a chapter to another.

use anyhow::{Context, Result};
use serde_json::Value;

use super::published::{is_untouched, versions};
use crate::derivation::cell::Derivation;
use crate::notebook::{Cell, Notebook};

#[derive(Default)]
pub struct Carried {
    pub answers: usize,
    pub edits: usize,
    pub additions: usize,
    /// The index of each old cell that has no place, and why.
    pub left: Vec<(usize, &'static str)>,
}

/// Whether the two are editions of one chapter.
pub fn are_editions(old: &Notebook, new: &Notebook) -> bool {
    [old, new].iter().all(|notebook| {
        notebook
            .cells
            .iter()
            .any(|cell| versions(cell) > 0 || is_untouched(cell))
    })
}

/// Writes what the reader did in `old` into `new`, wherever that overwrites nothing of theirs.
pub fn carry(old: &Notebook, new: &Notebook) -> Result<Carried> {
    let (source, mut file) = (old.json()?, new.json()?);
    let mut carried = Carried::default();
    // The reader's own cells, by the index of the new cell that they are to stand before.
    let mut added: Vec<(usize, Value)> = Vec::new();
    let mut next = 0;
    for (index, cell) in old.cells.iter().enumerate() {
        let json = &source["cells"][index];
        let place = counterpart(cell, old, new);
        next = place.map_or(next, |at| at + 1);
        let is_empty = cell.source.trim().is_empty();
        if is_empty
            || is_untouched(cell)
            || place.is_some_and(|at| new.cells[at].source == cell.source)
        {
            continue;
        }
        let is_answer = cell.is_exercise();
        match place {
            None if versions(cell) > 0 => carried.left.push((index, "新版里没有这个单元格了")),
            None => added.push((next, json.clone())),
            Some(at) if !is_untouched(&new.cells[at]) => {
                carried.left.push((index, "新的练习册里你也改过它"))
            }
            Some(_) if !is_answer && versions(cell) > 1 => {
                carried.left.push((index, "你改过它，新版也改写了它"))
            }
            Some(at) => {
                let mut replacement = json.clone();
                replacement["id"] = file["cells"][at]["id"].clone();
                file["cells"][at] = replacement;
                *(if is_answer {
                    &mut carried.answers
                } else {
                    &mut carried.edits
                }) += 1;
            }
        }
    }
    carried.additions = added.len();
    let cells = file["cells"]
        .as_array_mut()
        .context("a notebook has cells")?;
    for (number, (at, mut cell)) in added.into_iter().enumerate().rev() {
        if cell["id"].is_null() {
            cell["id"] = crate::files::digest(format!("{number}{cell}"))[..12].into();
        }
        cells.insert(at, cell);
    }
    new.replace_with(&file)?;
    Ok(carried)
}

/// The same cell in the new edition. Cutting and pasting gives a cell a new id, and some editors
/// drop ids, so an exercise is also known by its checker, and any other cell by its text.
fn counterpart(cell: &Cell, old: &Notebook, new: &Notebook) -> Option<usize> {
    let has_id = |notebook: &Notebook, other: &Cell| {
        let mut cells = notebook.cells.iter();
        cells.position(|cell| cell.id.is_some() && cell.id == other.id)
    };
    let is_first_try = old
        .cells
        .iter()
        .find(|other| checker(other) == checker(cell))
        .is_some_and(|first| std::ptr::eq(first, cell));
    has_id(new, cell).or_else(|| {
        new.cells.iter().position(|other| {
            let is_same_exercise =
                is_first_try && checker(cell).is_some() && checker(other) == checker(cell);
            has_id(old, other).is_none() && (is_same_exercise || other.source == cell.source)
        })
    })
}

/// Which exercise a cell is: its checker, or its derivation.
pub fn checker(cell: &Cell) -> Option<String> {
    if let Some(derivation) = Derivation::of(&cell.source) {
        return Some(format!("derivation {}", derivation.exercise.id));
    }
    let name = cell.source.split_once("check::")?.1.split_once('(')?.0;
    cell.has_tag("exercise").then(|| name.to_owned())
}
