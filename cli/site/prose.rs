//! Markdown to HTML, with its formulas typeset and its Chinese set with care.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use comrak::nodes::NodeValue;
use comrak::{Arena, Node};

use super::renderer::Renderer;
use super::{code, formula};
use crate::html::{self, Token};
use crate::markdown::{self, Document};

/// As in JupyterLab, Markdown may hold HTML, but no script and no style sheet.
static SANITIZER: LazyLock<ammonia::Builder> = LazyLock::new(|| {
    let mut builder = ammonia::Builder::default();
    builder
        .add_tags([
            "audio", "font", "input", "section", "source", "tfoot", "video",
        ])
        .add_generic_attributes(["align", "class", "id", "style"])
        .add_tag_attributes("a", ["name"])
        .add_tag_attributes("audio", ["controls", "src"])
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("font", ["color", "size"])
        .add_tag_attributes("input", ["checked", "disabled", "type"])
        .add_tag_attributes("source", ["src", "type"])
        .add_tag_attributes("video", ["controls", "height", "loop", "src", "width"])
        .add_url_schemes(["attachment", "data", "file"])
        .link_rel(None);
    builder
});

pub fn render(source: &str, renderer: &mut Renderer) -> Result<Vec<Token>> {
    let mut options = markdown::options();
    options.extension.cjk_friendly_emphasis = true;
    let arena = Arena::new();
    let document = Document::parse(&arena, source, &options);
    for node in document.root.descendants() {
        adjust(node);
        if let NodeValue::Text(text) = &node.data().value
            && let Some(fault) = document.stray_tex(text)
        {
            bail!("{fault}。如果它不是公式，请用反引号把它写成代码。");
        }
    }
    let mut rendered = String::new();
    comrak::format_html(document.root, &options, &mut rendered)?;

    // The sanitizer has removed any `<formula>` of the author's, so each one left is ours.
    let mut formulas = Vec::new();
    let marked = document.fill(&SANITIZER.clean(&rendered).to_string(), |formula| {
        let typeset = formula::typeset(formula, &mut renderer.typesetter);
        formulas.push((formula.display, typeset));
        "<formula/>".to_owned()
    });
    let mut formulas = formulas.into_iter();
    let mut input = renderer.links.resolve(html::parse(&marked))?.into_iter();
    let mut tokens = Vec::new();
    while let Some(token) = input.next() {
        match token {
            Token::Open(tag) if tag.name == "formula" => {
                input.next();
                if let Some((display, typeset)) = formulas.next() {
                    let (before, after) = (tokens.last_mut(), input.as_mut_slice().first_mut());
                    let placed = if display {
                        vec![typeset?]
                    } else {
                        formula::with_punctuation(before, typeset?, after)
                    };
                    tokens.extend(placed);
                }
            }
            Token::Open(tag) if tag.name == "pre" && fence(input.as_slice()).is_some() => {
                let (language, text) = fence(input.as_slice()).unwrap_or_default();
                tokens.extend(code::block(text, language));
                input.find(|token| token.closes("pre"));
            }
            Token::Open(mut tag) => {
                let text = match input.as_slice().first() {
                    Some(Token::Text(text)) => text.as_str(),
                    _ => "",
                };
                match tag.name.as_str() {
                    "em" if text.chars().any(is_han) => tag.set("class", "lb-han"),
                    // A line would otherwise break inside `-inf` or `--release`.
                    "code" if text.len() <= 20 => tag.set("class", "lb-unbroken"),
                    "input" => tag.set("aria-label", "是否完成"),
                    _ => {}
                }
                tokens.push(Token::Open(tag));
            }
            other => tokens.push(other),
        }
    }
    Ok(tokens)
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}')
}

fn is_wide_punctuation(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff60}')
}

fn adjust(node: Node) {
    let replacement = match &node.data().value {
        // Chinese has no spaces, so a line break in the source must not become one.
        NodeValue::SoftBreak => {
            let text = |side: Option<Node>| side.map(|n| n.collect_text()).unwrap_or_default();
            let before = text(node.previous_sibling()).pop().unwrap_or(' ');
            let after = text(node.next_sibling()).chars().next().unwrap_or(' ');
            let sides = [before, after];
            (sides.into_iter().all(is_han) || sides.into_iter().any(is_wide_punctuation))
                .then(String::new)
        }
        // `Vec<f64>` is no tag: show it, where the sanitizer would drop half of it.
        NodeValue::HtmlInline(tag) if !tag.starts_with("<!--") => {
            let name = tag.trim_start_matches(['<', '/']).to_ascii_lowercase();
            let name = name.split([' ', '\n', '/', '>']).next().unwrap_or("");
            (!SANITIZER.clone_tags().contains(name)).then(|| tag.clone())
        }
        // `\\$` is how JupyterLab is asked for a plain dollar.
        NodeValue::Text(text) if text.contains(r"\$") => Some(text.replace(r"\$", "$")),
        _ => None,
    };
    if let Some(text) = replacement {
        node.data_mut().value = NodeValue::Text(text.into());
    }
}

/// The language and text of the code that follows a `<pre>`.
fn fence(tokens: &[Token]) -> Option<(&str, &str)> {
    let [Token::Open(code), Token::Text(text), _, end, ..] = tokens else {
        return None;
    };
    let language = code.get("class").and_then(|c| c.strip_prefix("language-"));
    (code.name == "code" && end.closes("pre")).then(|| (language.unwrap_or("text"), text.as_str()))
}
