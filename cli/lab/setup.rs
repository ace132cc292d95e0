//! `logitbook setup`: every step checks for its result first, so it can be run again at any time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::build_dir::BuildDir;
use super::execute::{dep_lines, execute};
use super::home::Home;
use super::session::Session;
use super::step::Step;
use super::template::Template;
use super::toolchain::rustc;
use super::{evcxr, python, startup, testset};
use crate::files::take_turn;
use crate::notebook::Notebook;
use crate::workbook::Workbook;

pub fn main() -> Result<()> {
    let home = ensure(&Workbook::find()?, true)?;
    let builds = home.builds()?;
    eprintln!("准备好了。工具和缓存都在 {}。", home.root.display());
    if !builds.starts_with(&home.root) {
        eprintln!(
            "evcxr 不能在这个路径下编译，所以编译缓存另放在 {}。",
            builds.display()
        );
    }
    Ok(())
}

/// Does whatever is missing. The steps that can fail for want of a prerequisite come first.
pub fn ensure(workbook: &Workbook, retry_download: bool) -> Result<Home> {
    which::which("cargo")
        .ok()
        .context("没有找到 cargo，请从 https://rustup.rs 安装 Rust 后再运行一次。")?;
    let home = Home::open()?;
    testset::ensure(&home, workbook, retry_download)?;
    python::ensure(&home)?;
    evcxr::ensure(&home)?;
    warm(&home, workbook)?;
    Ok(home)
}

/// Builds the crate in a real kernel, and keeps the result for later kernels to copy.
fn warm(home: &Home, workbook: &Workbook) -> Result<()> {
    let builds = home.builds()?;
    let template = Template::of(&builds, workbook)?;
    if template.is_fresh() {
        return Ok(());
    }
    let lock = take_turn(&template.warming_lock())?;
    if template.is_fresh() {
        return Ok(());
    }
    let step = Step::start("预先编译笔记本要用的库（第一次要一两分钟）……");
    fetch(&step, &lock, &workbook.root.join("Cargo.toml"))
        .context("没有下载到依赖。请检查网络或 cargo 镜像，然后再运行一次")?;
    if add_standard_library_source(&step, &lock, workbook).is_err() {
        eprintln!("没有装上 rust-src。全书照常运行，只是你自己写的顶层 let 要注明类型。");
    }
    // Fetching may have brought the lock file up to date.
    let template = Template::of(&builds, workbook)?;
    let build = BuildDir::create(&builds)?;
    let mut session = Session::start(
        home,
        workbook,
        &workbook.root.join("notebooks"),
        Some(&build.path()),
    )?;
    for cell in warming_cells(&builds, workbook)? {
        let shown = execute(&mut session, &cell, None)?;
        if let Some(failure) = shown.map_or_else(Some, |shown| Some(shown.error?.text())) {
            bail!("练习册的库（src/）{failure}");
        }
    }
    // Where evcxr cannot tell a variable's type it runs `cargo check`, which has a cache of its own.
    execute(&mut session, "let untyped = 2.0.ln();", None)?.ok();
    drop(session);
    template.replace_with(&build.path())
}

/// Puts a manifest's dependencies into Cargo's cache, without the network if they are there.
fn fetch(step: &Step, lock: &File, manifest: &Path) -> Result<()> {
    let cargo = |options: &[&str]| {
        let mut cargo = Command::new("cargo");
        cargo
            .arg("fetch")
            .args(options)
            .arg("--manifest-path")
            .arg(manifest);
        // The standard library's manifest uses unstable features.
        cargo.env("RUSTC_BOOTSTRAP", "1");
        cargo
    };
    step.run(cargo(&["--offline", "--locked"]), lock)
        .or_else(|_| step.run(cargo(&[]), lock))
}

/// evcxr needs the standard library's source, and its dependencies, to infer a variable's type.
fn add_standard_library_source(step: &Step, lock: &File, workbook: &Workbook) -> Result<()> {
    let sysroot = rustc(workbook, &["--print", "sysroot"])?;
    let manifest = Path::new(&sysroot).join("lib/rustlib/src/rust/library/Cargo.toml");
    if !manifest.exists() {
        let mut rustup = Command::new("rustup");
        rustup
            .args(["component", "add", "rust-src"])
            .current_dir(&workbook.root);
        step.run(rustup, lock)?;
    }
    fetch(step, lock, &manifest)
}

/// A cell that loads the crate, then one for each other set of crates that a chapter loads.
///
/// Only crates that the manifest names are in the cache; any other is a reader's own business.
fn warming_cells(builds: &Path, workbook: &Workbook) -> Result<Vec<String>> {
    let manifest = fs::read_to_string(workbook.root.join("Cargo.toml"))?;
    let is_ours = |line: &&str| {
        let name = line.split([' ', '=']).nth(1).unwrap_or_default();
        manifest.contains(&format!("\n{name} ="))
            || manifest.contains(&format!("dependencies.{name}]"))
    };
    let mut others = BTreeSet::new();
    for notebook in workbook
        .notebooks()?
        .iter()
        .filter_map(|path| Notebook::read(path).ok())
    {
        for cell in notebook
            .cells
            .iter()
            .filter(|cell| cell.source.starts_with(":dep logitbook"))
        {
            others.insert(
                dep_lines(&cell.source)
                    .filter(is_ours)
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
        }
    }
    others.remove("");
    Ok([startup::preload(builds, workbook)?]
        .into_iter()
        .chain(others)
        .collect())
}
