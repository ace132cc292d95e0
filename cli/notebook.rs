//! The `.ipynb` format, version 4: what the commands read of it, and writing it back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::files::write_whole;

pub struct Notebook {
    pub path: PathBuf,
    pub cells: Vec<Cell>,
    /// The file as it was read.
    pub text: String,
}

#[derive(Deserialize)]
pub struct Cell {
    #[serde(default)]
    pub id: Option<String>,
    #[serde(rename = "cell_type")]
    pub kind: Kind,
    #[serde(deserialize_with = "joined")]
    pub source: String,
    #[serde(default)]
    pub metadata: Value,
    #[serde(default)]
    pub attachments: Value,
    #[serde(default)]
    pub execution_count: Option<u64>,
    #[serde(default)]
    pub outputs: Vec<Output>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "output_type", rename_all = "snake_case")]
pub enum Output {
    Stream {
        name: String,
        #[serde(deserialize_with = "joined")]
        text: String,
    },
    /// A cell's value, or anything else that it displayed.
    #[serde(rename = "execute_result", alias = "display_data")]
    Data {
        data: Bundle,
    },
    Error(CellError),
}

#[derive(Clone, Deserialize)]
pub struct CellError {
    #[serde(default)]
    pub ename: String,
    pub evalue: String,
    pub traceback: Vec<String>,
}

impl CellError {
    /// Its title and its text, without colours.
    pub fn text(&self) -> String {
        let text = self.traceback.join("\n");
        format!("{}：\n{}", self.ename, console::strip_ansi_codes(&text))
    }
}

/// One output in each of its MIME types.
#[derive(Clone, Deserialize)]
pub struct Bundle(pub BTreeMap<String, Value>);

impl Notebook {
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("读不了 {}", path.display()));
        Self::parse(path, text?)
    }

    pub fn parse(path: &Path, text: String) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            nbformat: u32,
            cells: Vec<Cell>,
        }
        let name = path.display();
        let file: File = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("{name} 不是完好的 Jupyter 笔记本"))?;
        ensure!(
            file.nbformat == 4,
            "{name} 是第 {} 版的笔记本格式，只支持第 4 版。",
            file.nbformat
        );
        Ok(Self {
            path: path.to_owned(),
            cells: file.cells,
            text,
        })
    }

    /// The whole file, with the fields that [`Cell`] leaves out.
    pub fn json(&self) -> Result<Value> {
        Ok(serde_json::from_str(
            self.text.trim_start_matches('\u{feff}'),
        )?)
    }

    /// Writes `file` in its place, unless someone has changed it since it was read.
    pub fn replace_with(&self, file: &Value) -> Result<()> {
        ensure!(
            fs::read_to_string(&self.path).is_ok_and(|now| now == self.text),
            "{} 在运行期间被改动了，所以没有写入。请再运行一次。",
            self.name()
        );
        if *file == self.json()? {
            return Ok(());
        }
        write_whole(
            &dunce::canonicalize(&self.path)?,
            &in_the_style_of(&self.text, file)?,
        )
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// Names the cell at `index` for a message. Cells of every kind count, from 1.
    pub fn place(&self, index: usize) -> String {
        format!("{} 第 {} 个单元格", self.name(), index + 1)
    }
}

impl Cell {
    /// Whether it is where a reader writes an answer.
    pub fn is_exercise(&self) -> bool {
        self.has_tag("exercise") || self.has_tag("derivation")
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.metadata["tags"]
            .as_array()
            .is_some_and(|tags| tags.iter().any(|t| t == tag))
    }
}

impl Bundle {
    /// The content of one textual MIME type.
    pub fn text(&self, mime: &str) -> Option<String> {
        joined(self.0.get(mime)?).ok()
    }
}

/// The format stores text either whole or as a list of lines.
fn joined<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Text {
        Whole(String),
        Lines(Vec<String>),
    }
    Ok(match Text::deserialize(deserializer)? {
        Text::Whole(text) => text,
        Text::Lines(lines) => lines.concat(),
    })
}

/// JSON with the indentation and line ends of the original, so that a diff shows only outputs.
fn in_the_style_of(original: &str, file: &Value) -> Result<String> {
    let indent = original
        .lines()
        .nth(1)
        .map_or(" ", |line| &line[..line.len() - line.trim_start().len()]);
    let mut bytes = Vec::new();
    file.serialize(&mut Serializer::with_formatter(
        &mut bytes,
        PrettyFormatter::with_indent(indent.as_bytes()),
    ))?;
    let text = String::from_utf8(bytes)? + "\n";
    Ok(if original.contains("\r\n") {
        text.replace('\n', "\r\n")
    } else {
        text
    })
}
