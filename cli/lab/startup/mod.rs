//! What evcxr and Cargo read as a kernel starts, so that its cells answer quickly.

use std::fs;
use std::path::Path;

use anyhow::Result;
use regex_lite::{NoExpand, Regex};
use serde_json::json;

use crate::files::{short_name, write_whole};
use crate::workbook::Workbook;

const CARGO_CONFIG: &str = include_str!("cargo-config.toml");
const CELL_GENERICS: &str = include_str!("cell_generics.rs");

/// Whatever here affects compiled code. A build is out of date once this differs.
pub fn build_settings() -> String {
    [CARGO_CONFIG, CELL_GENERICS].concat()
}

/// The line that loads a workbook's crate, spelt as evcxr expands the notebooks' own `:dep`.
/// Any other spelling would make the first cell load it all over again.
fn dep_line(workbook: &Workbook) -> Result<String> {
    let path = json!(fs::canonicalize(&workbook.root)?);
    Ok(format!(
        ":dep logitbook = {{ path = {path}, default-features = false }}"
    ))
}

/// Points the book's usual `:dep` at this workbook, unless `..` already is one.
pub fn with_reachable_crate(commands: &str, workbook: &Workbook) -> Result<String> {
    let parent = dunce::canonicalize("..").ok();
    if Workbook::around(Path::new("..")).is_some_and(|around| Some(around.root) == parent) {
        return Ok(commands.to_owned());
    }
    let usual = Regex::new(r#"(?m)^ *:dep +logitbook *=.*path *= *"\.\./?".*$"#)?;
    Ok(usual
        .replace(commands, NoExpand(&dep_line(workbook)?))
        .into_owned())
}

/// A cell that loads the crate and does all that is slow the first time.
pub fn preload(builds: &Path, workbook: &Workbook) -> Result<String> {
    let dep = dep_line(workbook)?;
    let generics = builds.join("generics").join(short_name(&workbook.root));
    let package = "[package]\nname = \"cell_generics\"\nedition = \"2024\"\n[dependencies]";
    let manifest = format!("{package}\n{}", dep.trim_start_matches(":dep "));
    write_whole(&generics.join("Cargo.toml"), &manifest)?;
    write_whole(&generics.join("src").join("lib.rs"), CELL_GENERICS)?;
    Ok(format!(
        "{dep}\n:dep cell_generics = {{ path = {} }}\n{}",
        json!(generics),
        include_str!("preload.evcxr")
    ))
}

/// Configures the kernel that is to build in `build`, a folder below `builds`.
pub fn configure(builds: &Path, build: &Path, workbook: &Workbook, warm: bool) -> Result<()> {
    fs::create_dir_all(build)?;
    // evcxr rewrites the `.cargo` in `build` itself, and Cargo also reads the one beside it.
    write_whole(
        &build.with_file_name(".cargo").join("config.toml"),
        CARGO_CONFIG,
    )?;
    fs::write(
        build.join("evcxr.toml"),
        "[evcxr]\noffline_mode = true\nopt_level = \"0\"\n",
    )?;
    // evcxr wipes any lock file as it starts. Put ours back then, so that the crate gets the
    // versions that were tested and warmed, whatever else is in Cargo's cache.
    let (ours, theirs) = (workbook.root.join("Cargo.lock"), build.join("Cargo.lock"));
    fs::write(
        build.join("init.evcxr"),
        format!(include_str!("init.evcxr"), ours, theirs),
    )?;
    // A compile error in the prelude would kill the kernel, so a crate that has been edited is
    // left for the notebook's own `:dep` to load.
    if warm {
        fs::write(build.join("prelude.rs"), preload(builds, workbook)?)?;
    }
    Ok(())
}
