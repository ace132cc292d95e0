//! Finding what Cargo has compiled in a kernel's build directory.

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

/// The folders of compiled crates and cells, for each target and for the compiler's own use.
pub fn folders(build: &Path) -> Vec<PathBuf> {
    let target = build.join("target");
    let all = entries(&target)
        .map(|entry| entry.path())
        .chain([target.clone()]);
    all.flat_map(|folder| ["debug", "debug/deps"].map(|below| folder.join(below)))
        .filter(|folder| folder.is_dir())
        .collect()
}

/// The latest file in them whose name `fits`.
pub fn newest(build: &Path, fits: impl Fn(&str) -> bool) -> Option<PathBuf> {
    let files = folders(build)
        .into_iter()
        .flat_map(|folder| entries(&folder));
    let files = files.filter(|file| fits(&file.file_name().to_string_lossy()));
    let file = files.max_by_key(|file| file.metadata().and_then(|data| data.modified()).ok())?;
    Some(file.path())
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
