//! Writing a run's outputs into its notebook, and nothing else.

use std::fs;

use anyhow::{Result, ensure};
use logitbook::data::STAND_IN_NOTICE;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use super::execute::Shown;
use super::files::write_whole;
use crate::notebook::{Notebook, Output};

/// Replaces the outputs of the cells at these indices, and numbers those cells from 1.
pub fn save(notebook: &Notebook, results: &[(usize, Shown)]) -> Result<()> {
    let announces = |output: &Output| matches!(output, Output::Stream { text, .. } if text.contains(STAND_IN_NOTICE));
    let saved = || notebook.cells.iter().flat_map(|cell| &cell.outputs);
    let was_real = saved().next().is_some() && !saved().any(announces);
    ensure!(
        !(was_real
            && results
                .iter()
                .any(|(_, shown)| shown.stdout.contains(STAND_IN_NOTICE))),
        "{} 里存的是真实数据的输出，不能用替代数据的输出覆盖。请先把 testSet.txt 放进 data/。",
        notebook.name()
    );

    let before: Value = serde_json::from_str(notebook.text.trim_start_matches('\u{feff}'))?;
    let mut file = before.clone();
    for (count, (index, shown)) in (1..).zip(results) {
        let cell = &mut file["cells"][index];
        cell["execution_count"] = json!(count);
        cell["outputs"] = outputs(shown, count).into();
    }
    ensure!(
        fs::read_to_string(&notebook.path).is_ok_and(|now| now == notebook.text),
        "{} 在运行期间被改动了，所以没有写入。请再运行一次。",
        notebook.name()
    );
    if file == before {
        return Ok(());
    }
    write_whole(
        &dunce::canonicalize(&notebook.path)?,
        &in_the_style_of(&notebook.text, &file)?,
    )
}

/// The outputs as Jupyter saves them: keys in order, text as a list of lines.
fn outputs(shown: &Shown, count: usize) -> Vec<Value> {
    let lines = |text: &str| Value::from_iter(text.split_inclusive('\n'));
    let streams = [("stdout", &shown.stdout), ("stderr", &shown.stderr)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| json!({"name": name, "output_type": "stream", "text": lines(text)}));
    let value = shown.value.iter().map(|bundle| {
        let data = Value::from_iter(bundle.0.iter().map(|(mime, content)| match content.as_str() {
            Some(text) if mime.starts_with("text/") || mime == "image/svg+xml" => (mime, lines(text)),
            _ => (mime, content.clone()),
        }));
        json!({"data": data, "execution_count": count, "metadata": {}, "output_type": "execute_result"})
    });
    streams.chain(value).collect()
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
