//! Finding the workbook around the current folder.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// A folder with the `logitbook` crate and its `notebooks/`.
pub struct Workbook {
    pub root: PathBuf,
}

impl Workbook {
    /// The workbook that the current folder is in.
    pub fn find() -> Result<Self> {
        Self::around(&env::current_dir()?).context(
            "这里不是练习册的文件夹。请先进入练习册，或者用 `logitbook init 文件夹名` 新建一份。",
        )
    }

    /// The nearest workbook at or above `path`.
    pub fn around(path: &Path) -> Option<Self> {
        let path = dunce::canonicalize(path).ok()?;
        let root = path.ancestors().find(|folder| {
            folder.join("notebooks").is_dir()
                && fs::read_to_string(folder.join("Cargo.toml"))
                    .is_ok_and(|manifest| manifest.contains("name = \"logitbook\""))
        })?;
        Some(Self {
            root: root.to_owned(),
        })
    }

    /// Every notebook directly in `notebooks/`, in reading order.
    pub fn notebooks(&self) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(self.root.join("notebooks"))? {
            let entry = entry?;
            // macOS leaves `._name.ipynb` files beside the real ones on some disks.
            let hidden = entry.file_name().to_string_lossy().starts_with('.');
            if !hidden && entry.path().extension().is_some_and(|end| end == "ipynb") {
                paths.push(entry.path());
            }
        }
        paths.sort();
        Ok(paths)
    }
}

/// The notebooks named on the command line, or the whole book if none is.
pub fn named_or_all(named: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if named.is_empty() {
        Workbook::find()?.notebooks()
    } else {
        Ok(named.to_vec())
    }
}
