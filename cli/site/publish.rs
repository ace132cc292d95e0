//! Putting files into the output folder: all of them or none, and never over someone else's.

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::format::{Files, Format};
use super::front_matter;
use super::record::{Record, read};

const STAGE: &str = ".logitbook-";

/// A file to write, or without contents, to delete.
type Change<'a> = (&'a str, Option<Cow<'a, [u8]>>);

/// Returns the names of the files that it removed.
pub fn publish(out: &Path, old: &Record, files: &Files) -> Result<Vec<String>> {
    let mut new = old.clone();
    let (mut changes, mut foreign): (Vec<Change>, _) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        let path = out.join(name);
        let present = read(&path)?;
        let wanted = match &present {
            Some(present) if old.wrote(name, present) => Cow::from(bytes),
            Some(present) if old.wrote_the_body(name, present) => {
                let [front, body] =
                    [present, bytes].map(|post| front_matter::split(post).unwrap_or_default());
                [front.0, body.1].concat().into()
            }
            Some(present) => {
                foreign.extend((present != bytes).then(|| path.display().to_string()));
                continue;
            }
            None => bytes.into(),
        };
        new.add(name, bytes);
        if present.as_deref() != Some(&wanted) {
            changes.push((name, Some(wanted)));
        }
    }
    ensure!(
        foreign.is_empty(),
        "下面的文件是别的格式生成的、不是 logitbook 生成的，或者正文被改过，所以不会覆盖。请把它们移走，或者用 --out 换一个文件夹。\n{}",
        foreign.join("\n")
    );
    // A book is replaced as a whole, while a blog gains its posts one by one.
    let mut removed = Vec::new();
    for name in old
        .files
        .keys()
        .filter(|name| old.format == Format::Book && !files.contains_key(*name))
    {
        new.files.remove(name);
        if fs::read(out.join(name)).is_ok_and(|bytes| old.wrote(name, &bytes)) {
            changes.insert(0, (name, None));
            removed.push(name.clone());
        }
    }
    apply(out, &changes, old, &new).with_context(|| format!("写不进 {}", out.display()))?;
    Ok(removed)
}

/// Writes everything beside the site first, so that only renames are left, and those can be undone.
fn apply(out: &Path, changes: &[Change], old: &Record, new: &Record) -> Result<()> {
    fs::create_dir_all(out)?;
    clear_stages(out)?;
    let stage = tempfile::Builder::new().prefix(STAGE).tempdir_in(out)?;
    let in_use = File::create(stage.path().join("lock"))?;
    in_use.lock()?;
    let staged = |side: &str, index: usize| stage.path().join(format!("{side}{index}"));
    for (index, (name, bytes)) in changes.iter().enumerate() {
        if let Some(bytes) = bytes {
            fs::write(staged("new", index), bytes)?;
        }
        // A copy, so that no kill can leave a post's only front matter in the stage.
        if out.join(name).exists() {
            fs::copy(out.join(name), staged("old", index))?;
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

    let mut done: Vec<(PathBuf, PathBuf)> = Vec::new();
    let swapped = changes
        .iter()
        .enumerate()
        .try_for_each(|(index, (name, bytes))| {
            let path = out.join(name);
            let changed = match bytes {
                Some(_) => fs::create_dir_all(path.parent().unwrap_or(out))
                    .and_then(|()| fs::rename(staged("new", index), &path)),
                None => fs::remove_file(&path),
            };
            changed
                .map(|()| done.push((staged("old", index), path)))
                .context(name.to_string())
        });
    let result = swapped.and_then(|()| new.write(out));
    if result.is_err() {
        let undo = |(copy, path): &(PathBuf, PathBuf)| match copy.exists() {
            true => fs::rename(copy, path),
            false => fs::remove_file(path),
        };
        if done.iter().map(undo).filter(Result::is_err).count() > 0 {
            bail!("只更新了一部分文件。请排除原因以后再运行一次");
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

/// Removes what killed runs have left. A living run holds the lock in its own.
fn clear_stages(out: &Path) -> Result<()> {
    for entry in fs::read_dir(out)?.flatten() {
        let is_stage =
            entry.file_name().to_string_lossy().starts_with(STAGE) && entry.file_type()?.is_dir();
        let is_in_use =
            || File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_err());
        if is_stage && !is_in_use() {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
