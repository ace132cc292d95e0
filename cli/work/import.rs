//! `logitbook import`: brings a reader's work from an older workbook into this one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::cells::{are_editions, carry};
use crate::chinese::explain;
use crate::notebook::Notebook;
use crate::workbook::Workbook;

/// What an edition has had beside its notebooks and data, and what its commands make.
const NOT_THE_READERS: &str = "\
    CHANGELOG.md Cargo.lock Cargo.toml LICENSE-APACHE LICENSE-MIT README.md biome.json build.rs \
    data/README.md node_modules package-lock.json package.json pyproject.toml site target tsconfig.json";
/// Folders of the book's, in which only a notebook is taken to be the reader's.
const SOURCES: [&str; 5] = ["benches", "cli", "docs", "src", "tests"];

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        value_name = "OLD_WORKBOOK",
        help = "旧练习册的文件夹。只读取它，不会改动"
    )]
    old: PathBuf,
}

struct Import {
    old: PathBuf,
    new: PathBuf,
    done: Vec<String>,
    left: Vec<String>,
}

pub fn main(args: Args) -> Result<()> {
    let new = Workbook::find()?.root;
    let old =
        dunce::canonicalize(&args.old).with_context(|| format!("读不了 {}", args.old.display()))?;
    let old = Workbook::around(&old)
        .with_context(|| {
            format!(
                "{} 不是一份练习册。请给出含有 notebooks 文件夹和 Cargo.toml 的那个文件夹。",
                old.display()
            )
        })?
        .root;
    ensure!(
        old != new,
        "{} 就是当前的这一份。请进入新的练习册，再给出旧练习册的文件夹。",
        old.display()
    );
    let mut import = Import {
        old,
        new,
        done: Vec::new(),
        left: Vec::new(),
    };
    import.folder(Path::new(""))?;

    if import.done.is_empty() {
        println!("没有需要搬过来的新内容。");
    } else {
        println!("搬过来了：\n  {}", import.done.join("\n  "));
    }
    if !import.left.is_empty() {
        println!(
            "下面这些没有搬，它们还在 {} 里，需要的话请自己复制：",
            import.old.display()
        );
        println!("  {}", import.left.join("\n  "));
    }
    Ok(())
}

impl Import {
    /// `folder`, like every `name` here, is a path below both workbooks.
    fn folder(&mut self, folder: &Path) -> Result<()> {
        let entries = fs::read_dir(self.old.join(folder))?.collect::<io::Result<Vec<_>>>()?;
        let mut names = Vec::from_iter(entries.iter().map(|entry| folder.join(entry.file_name())));
        names.sort();
        for name in names {
            if let Err(error) = self.entry(&name) {
                self.left
                    .push(format!("{}：{}", name.display(), explain(&error)));
            }
        }
        Ok(())
    }

    fn entry(&mut self, name: &Path) -> Result<()> {
        let (from, to) = (self.old.join(name), self.new.join(name));
        let is_hidden = name
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_notebook = name.extension().is_some_and(|end| end == "ipynb");
        let is_source =
            SOURCES.iter().any(|folder| name.starts_with(folder)) && !is_notebook && !from.is_dir();
        if is_hidden
            || is_source
            || from == self.new
            || NOT_THE_READERS
                .split(' ')
                .any(|ours| name == Path::new(ours))
        {
            return Ok(());
        }
        if from.is_dir() {
            ensure!(!from.is_symlink(), "它是指向别处的链接。");
            return self.folder(name);
        }
        if to.symlink_metadata().is_err() {
            copy(&from, &to)?;
            self.done.push(name.display().to_string());
            return Ok(());
        }
        if fs::metadata(&from)?.len() == fs::metadata(&to)?.len()
            && fs::read(&from)? == fs::read(&to)?
        {
            return Ok(());
        }
        const TAKEN: &str = "新的练习册里已经有同名而内容不同的文件。";
        ensure!(is_notebook, TAKEN);
        let (old, new) = (Notebook::read(&from)?, Notebook::read(&to)?);
        ensure!(are_editions(&old, &new), TAKEN);
        let carried = carry(&old, &new)?;
        let counts = [
            (carried.answers, "道练习的答案"),
            (carried.edits, "个改过的单元格"),
            (carried.additions, "个添加的单元格"),
        ];
        let counts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"));
        let counts = Vec::from_iter(counts).join("，");
        self.done
            .extend((!counts.is_empty()).then(|| format!("{}：{counts}", name.display())));
        self.left
            .extend(carried.left.into_iter().map(|(index, why)| {
                let opening = old.cells[index]
                    .source
                    .trim_start()
                    .lines()
                    .next()
                    .unwrap_or_default();
                format!(
                    "{}（{}）：{why}。",
                    old.place(index),
                    String::from_iter(opening.chars().take(30))
                )
            }));
        Ok(())
    }
}

/// The file appears whole or not at all, and never in the place of another.
fn copy(from: &Path, to: &Path) -> Result<()> {
    ensure!(fs::metadata(from)?.is_file(), "它不是普通的文件。");
    let folder = to.parent().context("a file has a folder")?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut File::open(from)?, &mut file)?;
    file.as_file()
        .set_permissions(fs::metadata(from)?.permissions())?;
    file.persist_noclobber(to)?;
    Ok(())
}
