//! Writing a run's outputs into its notebook, and nothing else.

use anyhow::{Result, ensure};
use logitbook::data::STAND_IN_NOTICE;
use serde_json::{Value, json};

use super::execute::Shown;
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

    let mut file = notebook.json()?;
    for (count, (index, shown)) in (1..).zip(results) {
        let cell = &mut file["cells"][index];
        cell["execution_count"] = json!(count);
        cell["outputs"] = outputs(shown, count).into();
    }
    notebook.replace_with(&file)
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
    let error = shown.error.iter().map(|error| {
        json!({"ename": error.ename, "evalue": error.evalue, "output_type": "error", "traceback": error.traceback})
    });
    streams.chain(value).chain(error).collect()
}
