//! Finding or building the evcxr kernel.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::home::Home;
use super::step::Step;
use crate::files::take_turn;

pub const VERSION: &str = "0.22.0";

/// Our own build of the kernel, or else the right version on PATH.
pub fn find(home: &Home) -> Option<PathBuf> {
    let own = folder(home)
        .join("bin")
        .join(format!("evcxr_jupyter{EXE_SUFFIX}"));
    if own.is_file() {
        return Some(own);
    }
    which::which_all("evcxr_jupyter")
        .ok()?
        .find(|path| is_our_version(path))
}

/// The program has no `--version`, but its banner is in the file.
fn is_our_version(program: &Path) -> bool {
    let banner = format!("EvCxR {VERSION} - ");
    fs::read(program).is_ok_and(|bytes| memchr::memmem::find(&bytes, banner.as_bytes()).is_some())
}

/// Builds the kernel unless it is there. An interrupted build resumes.
pub fn ensure(home: &Home) -> Result<()> {
    if find(home).is_some() {
        return Ok(());
    }
    let lock = take_turn(&home.root.join("evcxr.lock"))?;
    if find(home).is_some() {
        return Ok(());
    }
    let step = Step::start(&format!(
        "编译 Rust 内核 evcxr {VERSION}（只需一次，要几分钟）……"
    ));
    let target = folder(home).join("target");
    let mut cargo = Command::new("cargo");
    cargo.args([
        "install",
        "evcxr_jupyter",
        "--locked",
        "--force",
        "--version",
        VERSION,
    ]);
    cargo
        .arg("--root")
        .arg(folder(home))
        .arg("--target-dir")
        .arg(&target);
    // These parts of rust-analyzer are large, and evaluating a cell never runs them.
    for part in ["ide", "ide_assists", "ide_diagnostics", "ide_ssr"] {
        cargo.arg(format!(
            "--config=profile.release.package.ra_ap_{part}.opt-level=0"
        ));
    }
    step.run(cargo, &lock)
        .context("evcxr 没有编译成功。请检查网络或 cargo 镜像，再运行一次就会接着编译")?;
    Ok(fs::remove_dir_all(target)?)
}

fn folder(home: &Home) -> PathBuf {
    home.root.join(format!("evcxr-{VERSION}"))
}
