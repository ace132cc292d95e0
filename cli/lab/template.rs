//! The warm build that each of a workbook's kernels starts from a copy of.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::build_dir::copy_target;
use super::toolchain::rustc;
use super::{evcxr, startup};
use crate::files::{digest, lock_file, short_name, write_whole};
use crate::workbook::Workbook;

/// What a template was built from.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    workbook: PathBuf,
    toolchain: String,
    sources: String,
}

pub struct Template {
    builds: PathBuf,
    wanted: Stamp,
}

impl Template {
    pub fn of(builds: &Path, workbook: &Workbook) -> Result<Self> {
        let compiler = rustc(workbook, &["-vV"])?;
        let mut sources = Vec::new();
        for name in [
            "Cargo.toml",
            "Cargo.lock",
            "build.rs",
            "src",
            "data/breast_cancer.csv",
        ] {
            gather(&workbook.root.join(name), &mut sources)?;
        }
        let wanted = Stamp {
            workbook: workbook.root.clone(),
            toolchain: digest([&compiler, evcxr::VERSION, &startup::build_settings()].concat()),
            sources: digest(sources),
        };
        Ok(Self {
            builds: builds.to_owned(),
            wanted,
        })
    }

    /// Whether it was built from today's crate by today's compiler.
    pub fn is_fresh(&self) -> bool {
        read_stamp(&self.folder()).is_some_and(|stamp| stamp == self.wanted)
    }

    /// The lock to hold while warming it.
    pub fn warming_lock(&self) -> PathBuf {
        self.folder().with_extension("lock")
    }

    /// Fills a build directory with as much as can be trusted. True if that is everything.
    ///
    /// A stale template, or another workbook's, still has the dependencies. Its build of our own
    /// crate is left behind, since Cargo would judge that by modification times alone.
    pub fn copy_to(&self, build: &Path) -> Result<bool> {
        let turn = self.turn()?;
        turn.lock_shared()?;
        let fresh = self.is_fresh();
        let same_compiler = |folder: &PathBuf| {
            read_stamp(folder).is_some_and(|stamp| stamp.toolchain == self.wanted.toolchain)
        };
        if let Some(source) = [self.folder()]
            .into_iter()
            .chain(self.all())
            .find(same_compiler)
        {
            let skip = |name: &str| !fresh && name.contains("logitbook");
            copy_target(&source.join("target"), &build.join("target"), &skip)?;
        }
        Ok(fresh)
    }

    /// Makes a warmed build directory the template, and drops those of deleted workbooks.
    pub fn replace_with(&self, build: &Path) -> Result<()> {
        let turn = self.turn()?;
        turn.lock()?;
        for folder in self.all() {
            if folder == self.folder()
                || !read_stamp(&folder).is_some_and(|stamp| stamp.workbook.exists())
            {
                // The stamp goes first, so that half a template is never taken for a whole one.
                fs::remove_file(folder.join("stamp.json")).ok();
                fs::remove_dir_all(&folder)?;
                if folder != self.folder() {
                    let name = folder.file_name().unwrap_or_default();
                    fs::remove_dir_all(self.builds.join("generics").join(name)).ok();
                }
            }
        }
        copy_target(
            &build.join("target"),
            &self.folder().join("target"),
            &is_cell_output,
        )?;
        write_whole(
            &self.folder().join("stamp.json"),
            &serde_json::to_string(&self.wanted)?,
        )
    }

    fn folder(&self) -> PathBuf {
        self.builds
            .join("warm")
            .join(short_name(&self.wanted.workbook))
    }

    fn all(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.builds.join("warm"))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .map(|entry| entry.path())
            .filter(|path| path.is_dir())
    }

    fn turn(&self) -> Result<File> {
        lock_file(&self.builds.join("warm.lock"))
    }
}

/// evcxr compiles each cell as the crate `ctx`, and keeps the result as `code_N`.
fn is_cell_output(name: &str) -> bool {
    let name = name.strip_prefix("lib").unwrap_or(name);
    name.starts_with("ctx") || name.starts_with("code_") || name == "incremental"
}

fn read_stamp(folder: &Path) -> Option<Stamp> {
    serde_json::from_slice(&fs::read(folder.join("stamp.json")).ok()?).ok()
}

/// Appends the name, date and content of a file, or of all the library's files below a folder.
fn gather(path: &Path, bytes: &mut Vec<u8>) -> Result<()> {
    if path.is_file() {
        bytes.extend(path.as_os_str().as_encoded_bytes());
        // Cargo rebuilds after a save that changed nothing, so the date counts too.
        bytes.extend(format!("{:?}", fs::metadata(path)?.modified()?).bytes());
        bytes.extend(fs::read(path)?);
    } else if path.is_dir() {
        let mut entries: Vec<PathBuf> = fs::read_dir(path)?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        // Editors and JupyterLab keep their swap files and checkpoints under hidden names.
        entries.retain(|entry| {
            !entry
                .file_name()
                .unwrap_or_default()
                .as_encoded_bytes()
                .starts_with(b".")
        });
        entries.sort();
        for entry in entries {
            gather(&entry, bytes)?;
        }
    }
    Ok(())
}
