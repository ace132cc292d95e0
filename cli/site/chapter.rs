//! One notebook, cell by cell, to the body of a page.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::contents::{Contents, Page};
use super::links::Links;
use super::outline::{Outline, Section};
use super::renderer::Renderer;
use super::{code, derivation, output, prose};
use crate::html::{self, Token};
use crate::notebook::{Bundle, Cell, Kind, Notebook};
use crate::typesetter::Typesetter;
use crate::work::reset::without_attempts;

pub struct Chapter {
    pub page: Page,
    /// Plain text, like the description.
    pub title: String,
    pub description: String,
    pub lang: &'static str,
    /// The title as HTML, and everything below it.
    pub heading: String,
    pub body: String,
    pub sections: Vec<Section>,
    /// The notebook's file, for the download link.
    pub source: String,
    /// What the page shows differently from the notebook.
    pub notices: Vec<String>,
}

/// The parts of the file that only a page needs.
#[derive(Deserialize)]
struct Extras {
    #[serde(default)]
    metadata: Value,
    cells: Vec<CellExtras>,
}

#[derive(Deserialize)]
struct CellExtras {
    attachments: Option<BTreeMap<String, Bundle>>,
}

impl Chapter {
    pub fn render(page: &Page, contents: &Contents) -> Result<Self> {
        let mut notebook = Notebook::read(&page.path)?;
        if contents.is_the_book {
            notebook = without_attempts(notebook)?;
        }
        let extras: Extras = serde_json::from_str(notebook.text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("{} 的附件已损坏", notebook.name()))?;
        let language = ["/kernelspec/language", "/language_info/name"]
            .iter()
            .find_map(|pointer| extras.metadata.pointer(pointer)?.as_str());
        let mut renderer = Renderer {
            typesetter: Typesetter::default(),
            links: Links::new(page, contents),
            language: language.unwrap_or("rust"),
        };

        let (mut tokens, mut faults, mut notices) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (cell, extra)) in notebook.cells.iter().zip(extras.cells).enumerate() {
            let place = notebook.place(index);
            renderer.links.attachments = extra.attachments.unwrap_or_default();
            match render_cell(cell, &mut renderer) {
                Ok(rendered) => tokens.extend(rendered),
                Err(error) => faults.push(format!("{place}：{error:#}")),
            }
            let new = renderer.links.notices.drain(..);
            notices.extend(new.map(|notice| format!("{place}：{notice}")));
        }
        if let Some(index) = notebook.cells.iter().position(is_unexecuted) {
            faults.push(format!(
                "{}：还没有运行过。请在 JupyterLab 里运行并保存，或者执行 logitbook run --write \"{}\"",
                notebook.place(index),
                notebook.path.display()
            ));
        }
        ensure!(faults.is_empty(), "{}", faults.join("\n"));

        let outline = Outline::of(&mut tokens, &page.stem);
        let chinese = |section: &Section| section.text.chars().any(prose::is_han);
        let chinese =
            outline.title.chars().any(prose::is_han) || outline.sections.iter().any(chinese);
        Ok(Self {
            page: page.clone(),
            title: outline.title,
            description: outline.description,
            lang: if chinese { "zh-CN" } else { "en" },
            heading: outline.heading,
            body: html::write(&box_tables(tokens)),
            sections: outline.sections,
            source: notebook.text,
            notices,
        })
    }
}

fn render_cell(cell: &Cell, renderer: &mut Renderer) -> Result<Vec<Token>> {
    if cell.source.trim().is_empty() && cell.outputs.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(derivation) = derivation::unanswered(cell) {
        return derivation::render(&derivation);
    }
    let tokens = match cell.kind {
        Kind::Markdown => html::wrap("div", "lb-text", prose::render(&cell.source, renderer)?),
        Kind::Raw => code::block(&cell.source, "text"),
        Kind::Code => {
            let mut tokens = code::block(&cell.source, renderer.language);
            if cell.metadata["jupyter"]["source_hidden"] == true {
                tokens = fold("代码", tokens);
            }
            tokens.extend(output::render(cell, renderer)?);
            let class = if cell.has_tag("exercise") {
                "lb-cell lb-exercise"
            } else {
                "lb-cell"
            };
            html::wrap("div", class, tokens)
        }
    };
    let exposed = cell.has_tag("solution") && !cell.source.contains("<details");
    Ok(if exposed {
        fold("参考答案", tokens)
    } else {
        tokens
    })
}

fn is_unexecuted(cell: &Cell) -> bool {
    cell.kind == Kind::Code
        && cell.execution_count.is_none()
        && cell.outputs.is_empty()
        && !cell.source.trim().is_empty()
        && derivation::unanswered(cell).is_none()
}

fn fold(summary: &str, mut tokens: Vec<Token>) -> Vec<Token> {
    tokens.insert(0, Token::markup(format!("<summary>{summary}</summary>")));
    html::wrap("details", "lb-fold", tokens)
}

/// Gives each table a box to scroll in, and says whether it holds sentences or only figures.
fn box_tables(tokens: Vec<Token>) -> Vec<Token> {
    let is_sentence = |token: &Token| matches!(token, Token::Text(text) if text.chars().filter(|&c| prose::is_han(c)).count() > 12);
    let mut boxed = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        if token.opens("table") {
            let mut inside = tokens.as_slice().iter().take_while(|t| !t.closes("table"));
            let class = if inside.any(is_sentence) {
                "lb-table"
            } else {
                "lb-table lb-figures"
            };
            boxed.push(Token::open("div", &[("class", class)]));
        }
        let ends = token.closes("table");
        boxed.push(token);
        if ends {
            boxed.push(Token::close("div"));
        }
    }
    boxed
}
