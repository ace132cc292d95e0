//! Putting files into the output folder: all of them or none, and never over someone else's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::format::{Files, Format};

const RECORD: &str = ".logitbook-site.json";

/// What earlier runs wrote. A file is ours only while its contents have a digest listed here.
#[derive(Clone, Serialize, Deserialize)]
struct Record {
    format: Format,
    files: BTreeMap<String, BTreeSet<String>>,
}

/// A file to write, or without contents, to delete.
type Change<'a> = (&'a str, Option<&'a [u8]>);

pub fn publish(out: &Path, format: Format, files: &Files) -> Result<()> {
    let old = Record::read(out, format)?;
    let mut new = Record::empty(format);
    let (mut changes, mut foreign): (Vec<Change>, _) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        let path = out.join(name);
        let present = read(&path)?;
        let ours = present
            .as_ref()
            .is_none_or(|present| old.owns(name, present));
        if present.as_ref() != Some(bytes) {
            changes.push((name, Some(bytes)));
            foreign.extend((!ours).then(|| path.display().to_string()));
        }
        if ours {
            new.add(name, bytes);
        }
    }
    ensure!(
        foreign.is_empty(),
        "下面的文件不是 logitbook 生成的，或者生成后被改过，所以不会覆盖。请把它们移走，或者用 --out 换一个文件夹。\n{}",
        foreign.join("\n")
    );
    // A book is replaced as a whole, while a blog gains its posts one by one.
    let keeps_others = format != Format::Book && format == old.format;
    for name in old.files.keys().filter(|name| !files.contains_key(*name)) {
        match fs::read(out.join(name)) {
            Ok(bytes) if old.owns(name, &bytes) && keeps_others => new.add(name, &bytes),
            Ok(bytes) if old.owns(name, &bytes) => changes.insert(0, (name, None)),
            _ => {}
        }
    }
    apply(out, &changes, &old, &new).with_context(|| format!("写不进 {}", out.display()))
}

/// Writes everything beside the site first, so that only renames are left, and those can be undone.
fn apply(out: &Path, changes: &[Change], old: &Record, new: &Record) -> Result<()> {
    fs::create_dir_all(out)?;
    let stage = tempfile::Builder::new()
        .prefix(".logitbook-")
        .tempdir_in(out)?;
    let staged = |side: &str, index: usize| stage.path().join(format!("{side}{index}"));
    for (index, (_, bytes)) in changes.iter().enumerate() {
        if let Some(bytes) = bytes {
            fs::write(staged("new", index), bytes)?;
        }
    }
    // Should the process be killed among the renames, the next run knows both versions as ours.
    let mut both = old.clone();
    for (name, digests) in &new.files {
        both.files
            .entry(name.clone())
            .or_default()
            .extend(digests.clone());
    }
    both.write(out)?;

    let mut moves: Vec<(PathBuf, PathBuf)> = Vec::new();
    let mut rename = |from: PathBuf, to: PathBuf| {
        fs::create_dir_all(to.parent().unwrap_or(out))?;
        fs::rename(&from, &to).map(|()| moves.push((from, to)))
    };
    let swapped = changes
        .iter()
        .enumerate()
        .try_for_each(|(index, (name, bytes))| {
            let path = out.join(name);
            if path.exists() {
                rename(path.clone(), staged("old", index)).context(name.to_string())?;
            }
            if bytes.is_some() {
                rename(staged("new", index), path).context(name.to_string())?;
            }
            Ok(())
        });
    let result = swapped.and_then(|()| new.write(out));
    if result.is_err() {
        if moves
            .iter()
            .rev()
            .any(|(from, to)| fs::rename(to, from).is_err())
        {
            bail!(
                "原来的文件没能全部放回去，它们在 {}",
                stage.keep().display()
            );
        }
        old.write(out)?;
    }
    for (name, _) in changes.iter().filter(|(_, bytes)| bytes.is_none()) {
        // Removing a folder fails unless it is empty.
        for folder in Path::new(name)
            .ancestors()
            .skip(1)
            .filter(|f| f.parent().is_some())
        {
            let _ = fs::remove_dir(out.join(folder));
        }
    }
    result
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => bail!(
            "不能写到 {}（{error}）。请用 --out 换一个文件夹。",
            path.display()
        ),
    }
}

/// Of the contents without carriage returns, which Git adds and removes on Windows.
fn digest(bytes: &[u8]) -> String {
    let mut hasher = Sha256::new();
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', bytes).chain([bytes.len()]) {
        hasher.update(&bytes[start..at]);
        start = at + 1;
    }
    BASE64_STANDARD.encode(hasher.finalize())
}

impl Record {
    fn empty(format: Format) -> Self {
        let files = BTreeMap::new();
        Self { format, files }
    }

    fn read(out: &Path, format: Format) -> Result<Self> {
        let path = out.join(RECORD);
        let Some(bytes) = read(&path)? else {
            return Ok(Self::empty(format));
        };
        let inside = |name: &String| {
            let mut parts = Path::new(name).components();
            parts.all(|part| matches!(part, Component::Normal(_)))
        };
        let record = serde_json::from_slice::<Self>(&bytes).ok();
        record
            .filter(|record| record.files.keys().all(inside))
            .with_context(|| {
                format!(
                    "{} 已损坏，分不清哪些文件是上次生成的。请用 --out 换一个文件夹。",
                    path.display()
                )
            })
    }

    fn write(&self, out: &Path) -> Result<()> {
        let draft = out.join(format!("{RECORD}.{}", std::process::id()));
        fs::write(&draft, serde_json::to_vec_pretty(self)?)?;
        Ok(fs::rename(draft, out.join(RECORD))?)
    }

    fn owns(&self, name: &str, bytes: &[u8]) -> bool {
        (self.files.get(name)).is_some_and(|digests| digests.contains(&digest(bytes)))
    }

    fn add(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.to_owned(), [digest(bytes)].into());
    }
}
