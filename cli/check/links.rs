//! Links to files and anchors. Addresses on the web are not visited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use comrak::Arena;
use comrak::nodes::NodeValue;
use percent_encoding::percent_decode_str;

use crate::html::attributes;
use crate::markdown::{self, Document};
use crate::notebook::{Cell, Kind, Notebook};

/// Remembers the anchors of each notebook that has been linked to.
#[derive(Default)]
pub struct Links(BTreeMap<PathBuf, Vec<String>>);

impl Links {
    pub fn problems(&mut self, document: &Document, cell: &Cell, notebook: &Path) -> Vec<String> {
        let mut problems = Vec::new();
        for node in document.root.descendants() {
            let (urls, ids) = match &node.data().value {
                NodeValue::Link(link) | NodeValue::Image(link) => (vec![link.url.clone()], vec![]),
                NodeValue::HtmlInline(html) => in_html(html),
                NodeValue::HtmlBlock(html) => in_html(&html.literal),
                _ => continue,
            };
            for url in urls {
                let dead = match url.strip_prefix("attachment:") {
                    Some(name) => attached(cell, name).err(),
                    None => self.follow(&url, notebook).err(),
                };
                problems.extend(dead.map(|why| format!("链接 {url} 失效：{why:#}")));
            }
            for id in ids {
                let same =
                    |anchors: &[String]| anchors.iter().filter(|other| **other == id).count();
                if !id.is_ascii() {
                    problems.push(format!(
                        "锚点 {id} 在 JupyterLab 里跳不过去，请只用 ASCII 字符。"
                    ));
                } else if self
                    .anchors(notebook)
                    .is_ok_and(|anchors| same(anchors) > 1)
                {
                    problems.push(format!("锚点 {id} 出现了不止一次。"));
                }
            }
        }
        problems
    }

    fn follow(&mut self, url: &str, from: &Path) -> Result<()> {
        let has_scheme = url
            .split(['/', '#', '?'])
            .next()
            .is_some_and(|start| start.contains(':'));
        if has_scheme || url.starts_with("//") {
            return Ok(());
        }
        ensure!(!url.is_empty(), "地址是空的。");
        let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
        let (file, anchor) = (
            decoded(file.split('?').next().unwrap_or(file)),
            decoded(anchor),
        );
        let target = if file.is_empty() {
            from.to_owned()
        } else {
            from.with_file_name(&file)
        };
        ensure!(target.exists(), "没有 {file} 这个文件。");
        if !anchor.is_empty() && target.extension().is_some_and(|end| end == "ipynb") {
            ensure!(
                anchor.is_ascii(),
                "中文锚点在 JupyterLab 里跳不过去，请在标题后加 <a id=\"ascii\"></a>。"
            );
            ensure!(
                self.anchors(&target)?.contains(&anchor),
                "没有 {anchor} 这个锚点。"
            );
        }
        Ok(())
    }

    fn anchors(&mut self, path: &Path) -> Result<&[String]> {
        if !self.0.contains_key(path) {
            let mut anchors = Vec::new();
            for cell in Notebook::read(path)?
                .cells
                .iter()
                .filter(|c| c.kind == Kind::Markdown)
            {
                let arena = Arena::new();
                anchors
                    .extend(Document::parse(&arena, &cell.source, &markdown::options()).anchors());
            }
            self.0.insert(path.to_owned(), anchors);
        }
        Ok(&self.0[path])
    }
}

fn attached(cell: &Cell, name: &str) -> Result<()> {
    let has = |name: &str| cell.attachments.get(name).is_some();
    ensure!(
        has(name) || has(&decoded(name)),
        "这个单元格里没有这个附件，请重新粘贴图片。"
    );
    Ok(())
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The addresses and the ids in a piece of HTML.
fn in_html(html: &str) -> (Vec<String>, Vec<String>) {
    (
        attributes(html, &["href", "src"]),
        attributes(html, &["id"]),
    )
}
