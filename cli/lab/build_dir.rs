//! A kernel's own build directory: a cheap copy of a warm one, used once.
//!
//! Two kernels in one directory run each other's code, and a killed kernel's compiler can live on.
//! So no directory is shared or used again: whatever is left of one is removed by a later kernel.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::lock_file;

pub struct BuildDir {
    folder: PathBuf,
    /// Held for as long as the directory is in use.
    _lock: File,
}

impl BuildDir {
    /// An empty directory in `builds`. Those of kernels that have died are removed first.
    pub fn create(builds: &Path) -> Result<Self> {
        let live = builds.join("live");
        fs::create_dir_all(&live)?;
        // Nobody may look for dead directories between the making of one and its locking.
        let turn = lock_file(&builds.join("live.lock"))?;
        turn.lock()?;
        for entry in fs::read_dir(&live)?.flatten() {
            let in_use =
                File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_err());
            if !in_use {
                // An orphaned compiler may still be writing; then the next kernel tries again.
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        let folder = tempfile::Builder::new()
            .prefix("kernel-")
            .tempdir_in(live)?
            .keep();
        let lock = lock_file(&folder.join("lock"))?;
        lock.lock()?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    /// Where evcxr builds. The folder above it is this kernel's too, and holds its Cargo settings.
    pub fn path(&self) -> PathBuf {
        self.folder.join("build")
    }
}

impl Drop for BuildDir {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

/// Copies a Cargo target directory so that Cargo finds it fresh, without what `skip` names.
///
/// Compiled libraries are nearly all of its size. rustc replaces them and never writes into them,
/// so they are linked rather than copied.
pub fn copy_target(from: &Path, to: &Path, skip: &dyn Fn(&str) -> bool) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if skip(&entry.file_name().to_string_lossy()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            copy_target(&source, &copy, skip)?;
            continue;
        }
        let library = source
            .extension()
            .is_some_and(|end| end == "rlib" || end == "rmeta");
        if !library || fs::hard_link(&source, &copy).is_err() {
            fs::copy(&source, &copy).with_context(|| format!("复制不了 {}", source.display()))?;
            File::options()
                .write(true)
                .open(&copy)?
                .set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}
