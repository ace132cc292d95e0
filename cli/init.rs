//! `logitbook init`: writes out the workbook that this command was built from.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::snapshot;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = "新练习册的文件夹")]
    dir: PathBuf,
}

/// Writes the files that are missing, and nothing at all if one is there with other content.
pub fn main(args: Args) -> Result<()> {
    let mut missing = Vec::new();
    for (name, content) in snapshot::files() {
        let path = args.dir.join(name);
        if path.symlink_metadata().is_err() {
            missing.push((path, content));
            continue;
        }
        ensure!(
            fs::read(&path).is_ok_and(|found| found == content),
            "{} 已经存在，而且内容不同，所以什么也没有写。请换一个新的文件夹。",
            path.display()
        );
    }
    for (path, content) in missing {
        fs::create_dir_all(path.parent().context("a file has a folder")?)
            .and_then(|()| File::create_new(&path)?.write_all(content))
            .with_context(|| format!("写不了 {}", path.display()))?;
    }
    eprintln!(
        "练习册在 {}。进入这个文件夹，运行 `logitbook` 就能打开它。",
        args.dir.display()
    );
    Ok(())
}
