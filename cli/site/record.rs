//! `.logitbook-site.json`: what earlier runs wrote into a folder, in each format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::format::Format;
use super::front_matter;
use crate::files::write_whole;

const RECORD: &str = ".logitbook-site.json";

type Digests = BTreeMap<String, BTreeSet<String>>;

/// A file is ours only while its contents, or a post's body, have a digest listed here.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: Format,
    pub files: Digests,
    #[serde(default)]
    others: BTreeMap<Format, Digests>,
}

impl Record {
    /// The folder's record, with the files of `format` in front.
    pub fn read(out: &Path, format: Format) -> Result<Self> {
        let (path, mut others) = (out.join(RECORD), BTreeMap::new());
        if let Some(bytes) = read(&path)? {
            let damaged = || {
                format!(
                    "{} 已损坏，分不清哪些文件是上次生成的。请用 --out 换一个文件夹。",
                    path.display()
                )
            };
            let record: Self = serde_json::from_slice(&bytes).ok().with_context(damaged)?;
            others = record.others;
            others.insert(record.format, record.files);
            let mut parts = others
                .values()
                .flatten()
                .flat_map(|(name, _)| Path::new(name).components());
            anyhow::ensure!(
                parts.all(|part| matches!(part, Component::Normal(_))),
                damaged()
            );
        }
        let files = others.remove(&format).unwrap_or_default();
        Ok(Self {
            format,
            files,
            others,
        })
    }

    pub fn write(&self, out: &Path) -> Result<()> {
        write_whole(&out.join(RECORD), &serde_json::to_string_pretty(self)?)
    }

    pub fn has_other(&self, format: Format) -> bool {
        self.others
            .get(&format)
            .is_some_and(|files| !files.is_empty())
    }

    /// Whether a file is just as it was written.
    pub fn wrote(&self, name: &str, bytes: &[u8]) -> bool {
        self.files
            .get(name)
            .is_some_and(|digests| digests.contains(&digest(bytes)))
    }

    /// Whether all that differs is a post's front matter, which belongs to the blogger.
    pub fn wrote_the_body(&self, name: &str, bytes: &[u8]) -> bool {
        front_matter::split(bytes).is_some_and(|(front, body)| {
            // A record may hold the digest of the whole post alone.
            self.wrote(name, body) || self.wrote(name, &[&front_matter::ours(front), body].concat())
        })
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        let body = front_matter::split(bytes).map(|(_, body)| body);
        self.files.insert(
            name.to_owned(),
            [bytes].into_iter().chain(body).map(digest).collect(),
        );
    }
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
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
