//! Finding one's way in a cell that may not be Rust at all: brackets, operands and lines.

use std::ops::{Index, Range};

use regex_lite::Regex;

pub type Span = Range<usize>;
/// Replacements that together make one fix. None at all means that there is only advice.
pub type Edits = Vec<(Span, String)>;

/// Stands for a line break that a fix adds, so that the reader's lines keep their numbers.
pub const NEW_LINE: char = '\r';

#[derive(Clone)]
pub struct Code {
    pub text: String,
    /// The text with comments blanked and strings filled with `_`, byte for byte.
    pub bare: String,
}

impl Index<&Span> for Code {
    type Output = str;

    fn index(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }
}

pub fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?m){pattern}")).expect("the rules' patterns are valid")
}

pub fn edit(span: Span, text: impl Into<String>) -> Edits {
    vec![(span, text.into())]
}

pub fn insert(at: usize, text: impl Into<String>) -> Edits {
    edit(at..at, text)
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Code {
    pub fn new(text: String) -> Self {
        // Python's comments and quotes count too, and so do a Chinese keyboard's.
        let pieces = regex(
            r#"//.*|/\*(?s:.*?)\*/|#(?:[^\[!\n].*|$)|"(?s:\\.|[^"\\])*"|“[^”\n]*”|[&<]'\w+|'(?:\\.|[^'\\\n])*'"#,
        );
        let mut bare = text.clone().into_bytes();
        for found in pieces.find_iter(&text) {
            let (span, filler) = match found.as_str().as_bytes()[0] {
                b'&' | b'<' => continue,
                b'#' => (found.start() + 1..found.end(), b' '),
                b'/' => (found.range(), b' '),
                b'"' | b'\'' => (found.start() + 1..found.end() - 1, b'_'),
                _ => (
                    found.start() + '“'.len_utf8()..found.end() - '”'.len_utf8(),
                    b'_',
                ),
            };
            let hidden = bare[span].iter_mut().filter(|byte| **byte != b'\n');
            hidden.for_each(|byte| *byte = filler);
        }
        let bare = String::from_utf8(bare).expect("whole characters were replaced");
        Self { text, bare }
    }

    /// `None` if the edits overlap, or would renumber the lines.
    pub fn edited(&self, edits: &Edits) -> Option<Self> {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut done) = (String::new(), 0);
        for (span, new) in edits {
            text.extend([self.text.get(done..span.start)?, new]);
            done = span.end;
        }
        text += self.text.get(done..)?;
        (text.matches('\n').count() == self.text.matches('\n').count()).then(|| Self::new(text))
    }

    pub fn all(&self) -> Span {
        0..self.text.len()
    }

    /// Each match in `within`, as the spans of the whole and of each group.
    pub fn matches(&self, within: &Span, pattern: &str) -> Vec<Vec<Span>> {
        let spans = |found: regex_lite::Captures| {
            let groups = found
                .iter()
                .map(|group| group.map_or(0..0, |group| group.range()));
            groups
                .map(|group| within.start + group.start..within.start + group.end)
                .collect()
        };
        regex(pattern)
            .captures_iter(self.bare.get(within.clone()).unwrap_or_default())
            .map(spans)
            .collect()
    }

    pub fn find(&self, within: &Span, pattern: &str) -> Option<Vec<Span>> {
        self.matches(within, pattern).into_iter().next()
    }

    /// Replaces the first match. `$1` in the template is the text of the first group.
    pub fn replace(&self, within: &Span, pattern: &str, template: &str) -> Option<Edits> {
        let groups = self.find(within, pattern)?;
        let filled = regex(r"\$(\d)").replace_all(template, |digit: &regex_lite::Captures| {
            self[&groups[digit[1].parse::<usize>().unwrap_or(0)]].to_owned()
        });
        Some(edit(groups[0].clone(), filled))
    }

    /// The index of the line, from 0.
    pub fn line_index(&self, at: usize) -> usize {
        self.text[..at].matches('\n').count()
    }

    /// The code on the line around `at`, without its indentation or comment.
    pub fn line(&self, at: usize) -> Span {
        let start = self.bare[..at]
            .rfind(['\n', NEW_LINE])
            .map_or(0, |end| end + 1);
        let end = self.bare[at..]
            .find(['\n', NEW_LINE])
            .map_or(self.bare.len(), |end| at + end);
        self.trimmed(start..end)
    }

    pub fn indentation(&self, at: usize) -> &str {
        let before = &self.text[..self.line(at).start];
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    pub fn trimmed(&self, span: Span) -> Span {
        let text = &self.bare[span.clone()];
        let start = span.end - text.trim_start().len();
        start..start + text.trim().len()
    }

    /// The code before `at` and the code from `at` on, without the white space next to it.
    pub fn before(&self, at: usize) -> &str {
        self.bare[..at].trim_end()
    }

    pub fn after(&self, at: usize) -> &str {
        self.bare[at..].trim_start()
    }

    fn byte(&self, at: usize) -> u8 {
        self.bare.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// The first of `places` that closes a bracket which none of them has opened.
    fn unmatched(
        &self,
        mut places: impl Iterator<Item = usize>,
        [opening, closing]: [&[u8]; 2],
    ) -> Option<usize> {
        let mut depth = 0;
        places.find(|&at| {
            depth += i32::from(opening.contains(&self.byte(at)));
            depth -= i32::from(closing.contains(&self.byte(at)));
            depth < 0
        })
    }

    /// The end of the innermost bracket around `at`.
    pub fn closing(&self, at: usize) -> Option<usize> {
        self.unmatched(at..self.bare.len(), [b"([{", b")]}"])
    }

    /// The start of the innermost bracket around `at`.
    pub fn opening(&self, at: usize) -> Option<usize> {
        self.unmatched((0..at).rev(), [b")]}", b"([{"])
    }

    /// The places in `span` that are in none of its brackets and hold one of these signs.
    pub fn signs(&self, span: &Span, signs: &str) -> Vec<usize> {
        let mut depth = 0;
        let is_outer_sign = |&at: &usize| {
            let byte = self.byte(at);
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            depth == 0 && signs.as_bytes().contains(&byte)
        };
        span.clone().filter(is_outer_sign).collect()
    }

    /// Whether `span` has a `let` outside all its brackets.
    pub fn has_let(&self, span: &Span) -> bool {
        let outer = self.signs(span, "l");
        self.matches(span, r"\blet\s")
            .iter()
            .any(|found| outer.contains(&found[0].start))
    }

    /// The brace that opens the body of the function around `at`.
    pub fn function_body(&self, at: usize) -> Option<usize> {
        let heads = self.matches(&(0..at), r"\bfn\b[^{;]*\{");
        let mut braces = heads.iter().rev().map(|head| head[0].end - 1);
        braces.find(|brace| self.closing(brace + 1) >= Some(at))
    }

    /// Whether a statement outside any function passes the variable on and assigns it again, as
    /// `theta = theta + step` does.
    pub fn reassigns(&self, name: &str) -> bool {
        let pattern = format!(r"(?:^|[;{{}}])\s*({name})\s*=(?:[^=;][^;]*[^&.\w]|[^=&;]?){name}\b");
        let found = self.matches(&self.all(), &pattern);
        found
            .iter()
            .any(|found| self.function_body(found[1].start).is_none())
    }

    /// The items between the commas of the bracket that opens at `open`, and where it ends.
    pub fn arguments(&self, open: usize) -> Option<(Vec<Span>, usize)> {
        let close = self
            .closing(open + 1)
            .filter(|_| b"([".contains(&self.byte(open)))?;
        let mut cuts = vec![open];
        cuts.extend(
            self.signs(&(open + 1..close), ",")
                .into_iter()
                .chain([close]),
        );
        let items = cuts
            .windows(2)
            .map(|pair| self.trimmed(pair[0] + 1..pair[1]));
        Some((items.filter(|item| !item.is_empty()).collect(), close + 1))
    }

    /// The operand that starts at or after `at`, with its signs, calls and indices.
    pub fn operand_after(&self, at: usize) -> Option<Span> {
        let start = self.bare.len() - self.after(at).len();
        let first = self.bare.len() - self.bare[start..].trim_start_matches(['-', '&', '*']).len();
        let mut end = first;
        loop {
            end = match self.byte(end) {
                b'(' | b'[' => self.closing(end + 1)? + 1,
                b'.' if self.byte(end + 1) == b'.' => break,
                b':' if self.byte(end + 1) == b':' => end + 2,
                b'!' if self.byte(end + 1) != b'=' => end + 1,
                b'-' if self.is_in_exponent(end) => end + 1,
                byte if is_word(byte) || b".?".contains(&byte) => end + 1,
                _ => break,
            };
        }
        (end > first).then_some(start..end)
    }

    /// The operand that ends at or before `at`, without any sign in front.
    pub fn operand_before(&self, at: usize) -> Option<Span> {
        let end = self.before(at).len();
        let mut start = end;
        while let Some(last) = start.checked_sub(1) {
            start = match self.byte(last) {
                b')' | b']' => self.opening(last)?,
                b'.' if self.bare[..start].ends_with("..") => break,
                b':' if self.bare[..start].ends_with("::") => last - 1,
                b'!' if self.bare[..last].bytes().last().is_some_and(is_word) => last,
                b'-' if self.is_in_exponent(last) => last,
                byte if is_word(byte) || b".?".contains(&byte) => last,
                _ => break,
            };
        }
        let is_keyword = ["return", "in", "if", "else"].contains(&&self.bare[start..end]);
        (start < end && !is_keyword).then_some(start..end)
    }

    /// Whether the minus at `at` is that of `1e-9`.
    fn is_in_exponent(&self, at: usize) -> bool {
        let digits = self.bare[..at].strip_suffix('e').unwrap_or_default();
        let rest = digits.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        rest.len() < digits.len() && !rest.bytes().last().is_some_and(is_word)
    }

    /// The operands before `at` that these signs join, as far back as they go.
    pub fn chain_before(&self, at: usize, signs: &[char]) -> Option<Span> {
        let mut chain = self.operand_before(at)?;
        while self.before(chain.start).ends_with(signs) {
            match self.operand_before(self.before(chain.start).len() - 1) {
                Some(operand) => chain.start = operand.start,
                None => break,
            }
        }
        Some(chain)
    }

    /// The same forwards.
    pub fn chain_after(&self, at: usize, signs: &[char]) -> Option<Span> {
        let mut chain = self.operand_after(at)?;
        while self.after(chain.end).starts_with(signs) {
            chain.end = self
                .operand_after(self.bare.len() - self.after(chain.end).len() + 1)?
                .end;
        }
        Some(chain)
    }

    /// From `at` to the end of its statement, line or bracket, whichever comes first.
    pub fn rest_of_expression(&self, at: usize) -> Span {
        let rest = at..self.closing(at).unwrap_or(self.bare.len());
        let end = self.signs(&rest, ",;\n\r#").first().copied();
        self.trimmed(at..end.unwrap_or(rest.end))
    }

    /// Without brackets that enclose all of it.
    pub fn unwrapped(&self, span: &Span) -> Span {
        let is_wrapped = self.byte(span.start) == b'('
            && self.closing(span.start + 1).map(|close| close + 1) == Some(span.end);
        if is_wrapped {
            self.trimmed(span.start + 1..span.end - 1)
        } else {
            span.clone()
        }
    }

    /// In brackets, unless it is one operand without a sign.
    pub fn enclosed(&self, span: &Span) -> String {
        match self.operand_before(span.end) {
            Some(operand) if operand.start <= span.start => self[span].to_owned(),
            _ => format!("({})", &self[span]),
        }
    }

    /// `span.method(arguments)`, or `f64::method(span, arguments)` if it is a bare number.
    pub fn method_call(&self, span: &Span, method: &str, arguments: &str) -> String {
        let inner = &self[&self.unwrapped(span)];
        match inner.parse::<f64>() {
            Ok(number) if arguments.is_empty() => format!("f64::{method}({number:?})"),
            Ok(number) => format!("f64::{method}({number:?}, {arguments})"),
            Err(_) => format!("{}.{method}({arguments})", self.enclosed(span)),
        }
    }
}
