//! Digests, locks and whole writes: what keeps files consistent when a process may die at any time.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file name that stands for a path.
pub fn short_name(path: &Path) -> String {
    digest(path.as_os_str().as_encoded_bytes())[..12].to_owned()
}

/// Opens a file that exists only to be locked. The lock ends when its last holder does.
pub fn lock_file(path: &Path) -> Result<File> {
    fs::create_dir_all(path.parent().context("a lock file has a folder")?)?;
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path);
    file.with_context(|| format!("打不开 {}", path.display()))
}

/// Takes a set-up step's lock, and says so if that means waiting.
pub fn take_turn(path: &Path) -> Result<File> {
    let file = lock_file(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("另一个 logitbook 正在做同一步准备，等它做完……");
            file.lock()?;
        }
        other => other?,
    }
    Ok(file)
}

/// Gives a file this content in one step, so that no reader sees half of it.
pub fn write_whole(path: &Path, content: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    let write = || -> Result<()> {
        let folder = path.parent().context("a file has a folder")?;
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(content.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("写不了 {}", path.display()))
}
