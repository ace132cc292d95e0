//! The exercises, answered as readers would answer them.

mod hostile;
mod routes;
mod slips;

use super::exercises;
use super::sheet::{Marker, Sheet};

fn mark(id: &str, lines: &[&str]) -> Sheet {
    Marker::default().mark(exercises::find(id).unwrap(), lines)
}

/// Each line with what is said of it.
fn transcript(lines: &[&str], sheet: &Sheet) -> String {
    let answers = lines.iter().zip(&sheet.verdicts);
    let said = answers.filter_map(|(line, verdict)| {
        Some(format!("  {line}\n      {}\n", verdict.as_ref()?.text()))
    });
    said.collect()
}
