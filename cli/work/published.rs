//! Every cell that an edition of the book has had, by which the reader's own are told apart.

use crate::files::digest;
use crate::notebook::Cell;

/// A line for each version of each cell: its id and a digest of its text. Lines are never removed.
const CELLS: &str = include_str!("published.txt");

fn fingerprint(cell: &Cell) -> String {
    digest(cell.source.replace("\r\n", "\n").trim_end())[..10].to_owned()
}

fn lines() -> impl Iterator<Item = (&'static str, &'static str)> {
    CELLS.lines().filter_map(|line| line.split_once(' '))
}

/// Whether its text is the book's, in some edition.
pub fn is_untouched(cell: &Cell) -> bool {
    let text = fingerprint(cell);
    lines().any(|(_, known)| known == text)
}

/// How many different texts the book has had in this cell: none, if the reader added it.
pub fn versions(cell: &Cell) -> usize {
    lines()
        .filter(|(id, _)| Some(*id) == cell.id.as_deref())
        .count()
}

/// With `LOGITBOOK_UPDATE` set, this adds what is missing.
#[test]
fn todays_cells_are_listed() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut all = std::collections::BTreeSet::from_iter(CELLS.lines().map(str::to_owned));
    let before = all.len();
    for path in crate::workbook::Workbook::around(root)
        .unwrap()
        .notebooks()
        .unwrap()
    {
        let cells = crate::notebook::Notebook::read(&path).unwrap().cells;
        all.extend(
            cells
                .iter()
                .map(|cell| format!("{} {}", cell.id.as_ref().unwrap(), fingerprint(cell))),
        );
    }
    if std::env::var_os("LOGITBOOK_UPDATE").is_some() {
        let text = String::from_iter(all.into_iter().map(|line| line + "\n"));
        return std::fs::write(root.join("cli/work/published.txt"), text).unwrap();
    }
    assert_eq!(all.len(), before, "run this test with LOGITBOOK_UPDATE=1");
}
