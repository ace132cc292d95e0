//! The promise to readers: the notebooks of a released main run on every later one.
//!
//! They come from git's history, so the repository holds no second copy of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::tempdir;

use crate::skip::skip;
use crate::support::{logitbook, read_json, root, source, succeeds};

pub const RELEASE: &str = "f518bf2";

/// Checks the release out in `folder`, or says that the test is skipped.
pub fn check_out(folder: &Path) -> Option<()> {
    let git = |args: &[&str]| {
        let output = Command::new("git").args(args).current_dir(folder).output();
        output.is_ok_and(|output| output.status.success())
    };
    let found = git(&["clone", "--no-checkout", root().to_str().unwrap(), "."])
        && git(&["checkout", RELEASE]);
    if !found {
        skip("the release is not in this copy's git history");
    }
    found.then_some(())
}

/// All that running a notebook with its answers depends on.
fn code(path: &Path) -> Vec<Value> {
    let notebook = read_json(path);
    let cells = notebook["cells"].as_array().unwrap().iter();
    let runs = cells.filter(|cell| match cell["metadata"]["tags"][0].as_str() {
        Some("solution") => source(&cell["source"]).contains("```rust"),
        tag => cell["cell_type"] == "code" && tag != Some("derivation"),
    });
    runs.map(|cell| cell["source"].clone()).collect()
}

#[test]
fn the_released_notebooks_run_and_their_answers_pass() {
    let old = tempdir().unwrap();
    let Some(()) = check_out(old.path()) else {
        return;
    };
    // Without its manifest the folder is no workbook, and its notebooks get today's crate.
    fs::remove_file(old.path().join("Cargo.toml")).unwrap();
    succeeds(logitbook().arg("setup"));
    let testset = "data/testSet.txt";
    fs::copy(root().join(testset), old.path().join(testset)).ok();

    let entries = fs::read_dir(old.path().join("notebooks")).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 14);
    // `book.rs` runs those whose code is still today's.
    paths.retain(|path| {
        code(path) != code(&root().join("notebooks").join(path.file_name().unwrap()))
    });
    assert!(!paths.is_empty());
    succeeds(logitbook().args(["run", "--solutions"]).args(paths));
}
