//! Takes the snapshot of the workbook that `logitbook init` writes out.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What a learner needs beside the notebooks and the manifest: no tests, benchmarks or linters.
/// `data/` is listed file by file, since testSet.txt and a reader's own tables must stay out.
const CONTENTS: &str = "\
    .gitattributes .gitignore CHANGELOG.md Cargo.lock LICENSE-APACHE LICENSE-MIT README.md \
    build.rs cli docs src data/README.md data/breast_cancer.csv data/example.csv data/loans.csv \
    data/standin.txt";

/// Names and contents.
type Files = Vec<(String, Vec<u8>)>;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        return Ok(());
    }
    // Not `notebooks`: a reader who saves one must not wait for the command to be rebuilt.
    for watched in ["cli", "src", "Cargo.toml", "Cargo.lock", ".git/logs/HEAD"] {
        if Path::new(watched).exists() {
            println!("cargo::rerun-if-changed={watched}");
        }
    }

    let mut files = vec![("Cargo.toml".to_owned(), manifest()?.into_bytes())];
    for name in CONTENTS.split(' ') {
        read(name, &mut files)?;
    }
    match committed_notebooks() {
        Some(notebooks) => files.extend(notebooks),
        None => read("notebooks", &mut files)?,
    }
    let (mut bytes, mut index) = (Vec::new(), String::new());
    for (name, content) in files {
        let start = bytes.len();
        bytes.extend(content);
        writeln!(index, "({name:?}, {start}..{}),", bytes.len()).map_err(io::Error::other)?;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("snapshot.bin"), bytes)?;
    fs::write(out.join("snapshot.rs"), format!("&[{index}]"))
}

/// The manifest without its benchmarks, whose files Cargo would miss.
fn manifest() -> io::Result<String> {
    // `cargo package` rewrites the manifest, and keeps ours beside it.
    let mut text =
        fs::read_to_string("Cargo.toml.orig").or_else(|_| fs::read_to_string("Cargo.toml"))?;
    text.truncate(text.find("\n# Keep the benchmarks").unwrap_or(text.len()));
    Ok(text)
}

/// The notebooks of a clone's last commit. Its folder also holds a reader's answers and files.
fn committed_notebooks() -> Option<Files> {
    let git = |args: &[&str]| {
        let output = Command::new("git")
            .arg("--git-dir=.git")
            .args(args)
            .output()
            .ok()?;
        output.status.success().then_some(output.stdout)
    };
    let names = git(&["ls-tree", "-rz", "--name-only", "HEAD:notebooks"])?;
    let file = |name: &str| {
        let name = format!("notebooks/{name}");
        let content = git(&["cat-file", "blob", &format!("HEAD:{name}")])?;
        Some((name, content))
    };
    str::from_utf8(&names)
        .ok()?
        .split_terminator('\0')
        .map(file)
        .collect()
}

/// Adds a file, or all the files below a folder but hidden ones and Python's caches.
fn read(name: &str, files: &mut Files) -> io::Result<()> {
    if Path::new(name).is_file() {
        files.push((name.to_owned(), fs::read(name)?));
    } else if Path::new(name).is_dir() {
        for entry in fs::read_dir(name)? {
            let child = entry?.file_name().to_string_lossy().into_owned();
            if !child.starts_with('.') && child != "__pycache__" {
                read(&format!("{name}/{child}"), files)?;
            }
        }
    }
    Ok(())
}
