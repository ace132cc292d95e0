//! One error in its cell, as a rule sees it.

use std::collections::BTreeMap;

use super::code::{Code, Edits, Span, edit, regex};
use super::compiler::Diagnostic;

/// Why a variable that once existed is gone.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    GivenAway,
    InFailedCell,
    /// With all the others, after Stop or a crash.
    AllAtOnce,
}

/// The fixes that a rule proposes, the likeliest first. `None` if it does not apply.
pub type Proposals = Option<Vec<Edits>>;

pub fn one(edits: Edits) -> Proposals {
    Some(vec![edits])
}

pub fn any(proposals: impl IntoIterator<Item = Option<Edits>>) -> Proposals {
    Some(proposals.into_iter().flatten().collect())
}

/// There is advice if `applies`, but no corrected line.
pub fn advice_only(applies: bool) -> Proposals {
    applies.then(|| vec![Edits::new()])
}

pub struct Fault<'a> {
    pub code: &'a Code,
    pub error: &'a Diagnostic,
    pub span: Span,
    pub lost: &'a BTreeMap<String, Loss>,
}

impl Fault<'_> {
    /// The text that the error points at.
    pub fn text(&self) -> &str {
        &self.code[&self.span]
    }

    pub fn line(&self) -> Span {
        self.code.line(self.span.start)
    }

    pub fn before(&self) -> &str {
        self.code.before(self.span.start)
    }

    pub fn after(&self) -> &str {
        self.code.after(self.span.end)
    }

    /// `Some` if the error's code, message, labels or notes match.
    pub fn says(&self, pattern: &str) -> Option<()> {
        self.capture(pattern).map(drop)
    }

    /// The same, with the text of each group.
    pub fn capture(&self, pattern: &str) -> Option<Vec<String>> {
        let notes = format!("{}: {}", self.error.code, self.error.notes);
        let found = regex(pattern).captures(&notes)?;
        Some(
            found
                .iter()
                .map(|group| group.map_or("", |group| group.as_str()).to_owned())
                .collect(),
        )
    }

    /// `Some` for a mismatch between types whose names start like these patterns.
    pub fn mismatch(&self, expected: &str, found: &str) -> Option<()> {
        self.says(&format!(
            "^expected `?(?:{expected}).*, found `?(?:{found})"
        ))
    }

    /// The compiler's own fix whose description matches.
    pub fn suggestion(&self, pattern: &str) -> Option<Edits> {
        let pattern = regex(pattern);
        let mut suggestions = self.error.suggestions.iter();
        suggestions
            .find(|(text, _)| pattern.is_match(text))
            .map(|(_, edits)| edits.clone())
    }

    /// The other place whose label matches.
    pub fn label(&self, pattern: &str) -> Option<Span> {
        let pattern = regex(pattern);
        let mut labels = self.error.labels.iter();
        labels
            .find(|(_, text)| pattern.is_match(text))
            .map(|(span, _)| span.clone())
    }

    /// Replaces the first match on the error's line.
    pub fn on_line(&self, pattern: &str, template: &str) -> Option<Edits> {
        self.code.replace(&self.line(), pattern, template)
    }

    pub fn replaced(&self, text: impl Into<String>) -> Edits {
        edit(self.span.clone(), text)
    }

    /// Puts `suffix` after what the error points at, in brackets if need be.
    pub fn followed_by(&self, suffix: &str) -> Edits {
        self.replaced(self.code.enclosed(&self.span) + suffix)
    }

    /// What stands before the dot of the method or field that the error points at.
    pub fn receiver(&self) -> Option<Span> {
        self.code
            .operand_before(self.before().strip_suffix('.')?.len())
    }

    /// The two operands of the operator that the error points at.
    pub fn operands(&self) -> Option<[Span; 2]> {
        let (left, right): (&[char], &[char]) = match self.text() {
            "*" | "/" | "%" => (&['*', '/'], &[]),
            "+" | "-" => (&['*', '/', '+', '-'], &['*', '/']),
            "+=" | "-=" | "*=" | "/=" | "<" | ">" | "<=" | ">=" | "==" | "!=" => {
                (&['*', '/', '+', '-'], &['*', '/', '+', '-'])
            }
            _ => return None,
        };
        Some([
            self.code.chain_before(self.span.start, left)?,
            self.code.chain_after(self.span.end, right)?,
        ])
    }

    /// The brace that opens the body of the function around the error.
    pub fn function_body(&self) -> Option<usize> {
        self.code.function_body(self.span.start)
    }
}
