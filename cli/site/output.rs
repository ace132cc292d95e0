//! A code cell's outputs.

use anyhow::{Context, Result, bail};

use super::renderer::Renderer;
use super::{ansi, code, formula, links, prose};
use crate::html::{self, Token};
use crate::notebook::{Bundle, Cell, CellError, Output};
use crate::typesetter::Formula;

pub fn render(cell: &Cell, renderer: &mut Renderer) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut outputs = cell.outputs.iter().peekable();
    while let Some(output) = outputs.next() {
        tokens.extend(match output {
            Output::Stream { name, text } => {
                // A kernel sends one stream in as many pieces as it likes.
                let mut text = text.clone();
                while let Some(Output::Stream { text: more, .. }) = outputs
                    .next_if(|next| matches!(next, Output::Stream { name: n, .. } if n == name))
                {
                    text += more;
                }
                terminal(&text, name == "stderr")
            }
            Output::Data { data } => rich(data, renderer)?,
            Output::Error(CellError { evalue, traceback, .. }) if cell.has_tag("raises-exception") => {
                let lines = traceback.join("\n");
                terminal(if lines.is_empty() { evalue } else { &lines }, true)
            }
            Output::Error(CellError { evalue, .. }) => bail!(
                "运行时出了错（{}）。请改好后重新运行；若是有意展示这个错误，请给单元格加上 raises-exception 标签。",
                evalue.lines().next().unwrap_or("")
            ),
        });
    }
    Ok(tokens)
}

fn terminal(text: &str, is_error: bool) -> Vec<Token> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    let mut class = String::from("lb-output lb-stream");
    if is_error {
        class += " lb-stderr";
    }
    // Sentences may wrap on a narrow screen; columns lined up with spaces may not.
    let has_columns = |line: &str| line.trim().contains("  ") || line.contains('\t');
    if !text.lines().any(has_columns) {
        class += " lb-wraps";
    }
    // The `<samp>` keeps a first empty line, which a browser drops right after `<pre>`.
    let lines = html::wrap("samp", "lb-lines", ansi::render(text.trim_end()));
    html::wrap("pre", &class, lines)
}

/// The richest form of an output that a static page can show.
fn rich(bundle: &Bundle, renderer: &mut Renderer) -> Result<Vec<Token>> {
    let plain = bundle.text("text/plain");
    let picture = links::picture(bundle)?.map(|uri| {
        let described = plain.as_deref().filter(|text| !text.starts_with('<'));
        let alt = described.unwrap_or("单元格输出的图");
        let attributes = [("class", "lb-picture"), ("src", &uri), ("alt", alt)];
        vec![Token::open("img", &attributes)]
    });
    let tokens = if let Some(source) = bundle.text("text/html") {
        match (renderer.links.resolve(fragment(&source)), picture) {
            (Err(_), Some(picture)) => picture,
            (tokens, _) => tokens.context("无法显示这个 HTML 输出")?,
        }
    } else if let Some(source) = bundle.text("text/markdown") {
        html::wrap("div", "lb-text", prose::render(&source, renderer)?)
    } else if let Some(source) = bundle.text("text/latex") {
        html::wrap("div", "lb-text", latex(source, renderer)?)
    } else if let Some(picture) = picture {
        picture
    } else if let Some(json) = bundle.0.get("application/json") {
        code::block(&serde_json::to_string_pretty(json)?, "json")
    } else {
        let others = bundle.0.keys().filter(|mime| *mime != "text/plain");
        let others = others.cloned().collect::<Vec<_>>().join("、");
        return match plain {
            Some(text) if others.is_empty() => Ok(terminal(&text, false)),
            None if bundle.0.is_empty() => Ok(Vec::new()),
            None if others.is_empty() => bail!("text/plain 输出已损坏，请重新运行。"),
            // The text beside a widget or a chart only names it: the page would have a hole.
            _ => bail!(
                "静态网页无法显示 {others} 类型的输出。请改为输出文字、HTML、Markdown、LaTeX 或图片。"
            ),
        };
    };
    Ok(html::wrap("div", "lb-output", tokens))
}

fn latex(source: String, renderer: &mut Renderer) -> Result<Vec<Token>> {
    let source = source.trim();
    let brackets = [(r"\[", r"\]"), (r"\(", r"\)"), ("$$", "$$"), ("$", "$")];
    let inside = brackets
        .iter()
        .find_map(|(open, close)| source.strip_prefix(open)?.strip_suffix(close));
    let tex = inside.unwrap_or(source);
    if tex.contains('$') {
        return prose::render(source, renderer);
    }
    let formula = Formula {
        tex: tex.to_owned(),
        display: true,
        span: 0..source.len(),
    };
    Ok(vec![formula::typeset(&formula, &mut renderer.typesetter)?])
}

/// An HTML output, with its style sheets confined to it.
fn fragment(source: &str) -> Vec<Token> {
    let mut tokens = html::parse(source);
    for at in 1..tokens.len() {
        if let [Token::Open(tag), Token::Verbatim(css)] = &mut tokens[at - 1..=at]
            && tag.name == "style"
        {
            *css = format!("@scope{{{css}}}");
        }
    }
    tokens
}
