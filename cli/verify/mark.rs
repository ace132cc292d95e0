//! The comment before a display that says what it is: `<!-- math: definition, let u = … -->`.

use anyhow::{Result, bail};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Derivation,
    Definition,
    Equation,
    Probability,
    Argmax,
    Unchecked,
}

#[derive(Clone, Default)]
pub struct Mark {
    pub kind: Kind,
    /// The TeX after each `let`.
    pub lets: Vec<String>,
}

/// What a comment that starts at `<!--` says after `math:`, if it is a mark.
pub fn content(comment: &str) -> Option<&str> {
    let (inside, _) = comment.strip_prefix("<!--")?.split_once("-->")?;
    inside
        .trim_start()
        .strip_prefix("math")?
        .trim_start()
        .strip_prefix([':', '：'])
}

/// The contents of the marks with which `before` ends, in order.
pub fn trailing(mut before: &str) -> Vec<&str> {
    let mut marks = Vec::new();
    while let Some(start) = before.rfind("<!--")
        && let Some((_, after)) = before[start..].split_once("-->")
        && after.chars().all(|c| c.is_whitespace() || c == '>')
    {
        marks.extend(content(&before[start..]));
        before = &before[..start];
    }
    marks.reverse();
    marks
}

impl Mark {
    /// The mark with which the text `before` a display ends.
    pub fn before(before: &str) -> Result<Self> {
        let mut mark = Self::default();
        for content in trailing(before) {
            let mut parts = content.split("let ");
            let word = parts.next().unwrap_or_default();
            mark.kind = match word.trim_matches([' ', '\n', ',', ';']) {
                "" => mark.kind,
                "definition" => Kind::Definition,
                "equation" => Kind::Equation,
                "probability" => Kind::Probability,
                "argmax" => Kind::Argmax,
                "unchecked" => Kind::Unchecked,
                other => bail!(
                    "不认识标记 {other}。可用的有 definition、equation、probability、argmax、unchecked 和 let。"
                ),
            };
            mark.lets.extend(parts.map(String::from));
        }
        Ok(mark)
    }
}
