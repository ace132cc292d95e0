//! HTML as a flat list of tokens, which `site` rewrites and `check` searches.

use std::cell::RefCell;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, BufferQueue, TagKind, TokenSink, TokenSinkResult, Tokenizer};
use logitbook::display::escape;

pub enum Token {
    Open(Tag),
    Close(String),
    Text(String),
    /// The inside of a `<script>` or `<style>`, which is never escaped.
    Verbatim(String),
    /// Finished HTML of our own making, and what it says for the search.
    Made {
        html: String,
        text: String,
    },
}

pub struct Tag {
    pub name: String,
    pub attributes: Vec<(String, String)>,
}

const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

/// Elements that the browser closes by itself.
const END_OPTIONAL: [&str; 10] = [
    "dd", "dt", "li", "option", "p", "tbody", "td", "th", "thead", "tr",
];

impl Tag {
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.remove(name);
        self.attributes.push((name.to_owned(), value.to_owned()));
    }

    pub fn remove(&mut self, name: &str) {
        self.attributes.retain(|(key, _)| key != name);
    }
}

impl Token {
    pub fn open(name: &str, attributes: &[(&str, &str)]) -> Self {
        let owned = attributes.iter().map(|&(k, v)| (k.into(), v.into()));
        Self::Open(Tag {
            name: name.to_owned(),
            attributes: owned.collect(),
        })
    }

    pub fn close(name: &str) -> Self {
        Self::Close(name.to_owned())
    }

    /// Finished HTML that the search has no use for.
    pub fn markup(html: String) -> Self {
        let text = String::new();
        Self::Made { html, text }
    }

    pub fn opens(&self, name: &str) -> bool {
        matches!(self, Self::Open(tag) if tag.name == name)
    }

    pub fn closes(&self, name: &str) -> bool {
        matches!(self, Self::Close(closed) if closed == name)
    }
}

/// Puts `tokens` inside an element with a class.
pub fn wrap(name: &str, class: &str, mut tokens: Vec<Token>) -> Vec<Token> {
    tokens.insert(0, Token::open(name, &[("class", class)]));
    tokens.push(Token::close(name));
    tokens
}

/// Reads a fragment, without its comments. The result is balanced, so it cannot close an element
/// of the page around it or leave one open.
pub fn parse(html: &str) -> Vec<Token> {
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Sink::default(), Default::default());
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    let mut reader = tokenizer.sink.0.take();
    reader.close_down_to(0);
    reader.tokens
}

/// The values of the attributes with these names in a fragment.
pub fn attributes(html: &str, names: &[&str]) -> Vec<String> {
    let mut values = Vec::new();
    for token in parse(html) {
        if let Token::Open(tag) = token {
            values.extend(
                names
                    .iter()
                    .filter_map(|name| tag.get(name))
                    .map(String::from),
            );
        }
    }
    values
}

#[derive(Default)]
struct Sink(RefCell<Reader>);

#[derive(Default)]
struct Reader {
    tokens: Vec<Token>,
    open: Vec<String>,
}

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: tokenizer::Token, _line: u64) -> TokenSinkResult<()> {
        let mut reader = self.0.borrow_mut();
        match token {
            tokenizer::TagToken(tag) if tag.kind == TagKind::StartTag => reader.start(tag),
            tokenizer::TagToken(tag) => reader.end(&tag.name),
            tokenizer::CharacterTokens(text) => {
                reader.text(&text);
                return TokenSinkResult::Continue;
            }
            _ => return TokenSinkResult::Continue,
        }
        match reader.open.last().map(String::as_str) {
            Some("script") => TokenSinkResult::RawData(RawKind::ScriptData),
            Some("style") => TokenSinkResult::RawData(RawKind::Rawtext),
            _ => TokenSinkResult::Continue,
        }
    }
}

impl Reader {
    fn start(&mut self, tag: tokenizer::Tag) {
        let name = tag.name.to_string();
        // These would change the whole page, wherever they stood.
        if matches!(&*name, "html" | "head" | "body" | "base" | "meta") {
            return;
        }
        let pairs = tag.attrs.iter();
        let pairs = pairs.map(|pair| (pair.name.local.to_string(), pair.value.to_string()));
        self.tokens.push(Token::Open(Tag {
            name: name.clone(),
            attributes: pairs.collect(),
        }));
        if !VOID.contains(&&*name) {
            self.open.push(name.clone());
            if tag.self_closing {
                self.end(&name);
            }
        }
    }

    fn end(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|open| open == name) {
            self.close_down_to(depth + 1);
            self.tokens.extend(self.open.pop().map(Token::Close));
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        let unclosed = self.open.drain(depth..).rev();
        let needed = unclosed.filter(|name| !END_OPTIONAL.contains(&name.as_str()));
        self.tokens.extend(needed.map(Token::Close));
    }

    fn text(&mut self, text: &str) {
        let verbatim = matches!(self.open.last(), Some(n) if n == "script" || n == "style");
        match self.tokens.last_mut() {
            Some(Token::Text(last) | Token::Verbatim(last)) => last.push_str(text),
            _ if verbatim => self.tokens.push(Token::Verbatim(text.to_owned())),
            _ => self.tokens.push(Token::Text(text.to_owned())),
        }
    }
}

pub fn write(tokens: &[Token]) -> String {
    let mut out = String::new();
    for token in tokens {
        match token {
            Token::Open(tag) => {
                out.extend(["<", &tag.name]);
                for (name, value) in &tag.attributes {
                    out.extend([" ", name, "=\"", &escape(value), "\""]);
                }
                out.push('>');
            }
            Token::Close(name) => out.extend(["</", name, ">"]),
            Token::Text(text) => out += &escape(text),
            Token::Verbatim(html) | Token::Made { html, .. } => out += html,
        }
    }
    out
}

/// What the tokens say, on one line.
pub fn plain(tokens: &[Token]) -> String {
    let pieces = tokens.iter().map(|token| match token {
        Token::Text(text) | Token::Made { text, .. } => text.as_str(),
        Token::Close(name) if matches!(&**name, "td" | "th" | "p" | "div" | "pre") => " ",
        Token::Open(tag) if tag.name == "br" => " ",
        _ => "",
    });
    let text: String = pieces.collect();
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
