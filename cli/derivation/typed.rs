//! From keys to TeX: where a fraction, an exponent and a subscript end.

use super::keys::Key::{self, Command, Digit, Function, Letter, Operator, Sign};
use super::keys::{Typed, Unread};

const MAX_DEPTH: usize = 16;

/// How far a denominator, an exponent or a logarithm reaches when no bracket says so.
/// People mean either by `a/b(c)`, so a line is read in each way.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// To the next space or sign, but not in `1/m(…)` and `1/2(…)`.
    Usual,
    /// Over one factor, as in a program.
    Least,
    Most,
}

/// A factor or a sign.
struct Piece {
    tex: String,
    /// Its first key.
    key: Key,
    spaced: bool,
    /// Without its brackets, if it is nothing but a bracket.
    inside: Option<String>,
}

struct Reader<'a> {
    keys: &'a [Typed],
    at: usize,
    reach: Reach,
    depth: usize,
}

/// The TeX on each side of the line's `=` signs. A line that starts with one has an empty first side.
pub fn sides(keys: &[Typed], reach: Reach) -> Result<Vec<String>, Unread> {
    let mut reader = Reader {
        keys,
        at: 0,
        reach,
        depth: 0,
    };
    let mut sides = Vec::from_iter(reader.eat(Sign('=')).then(String::new));
    loop {
        sides.push(reader.expression()?);
        if reader.peek().is_some() && !reader.eat(Sign('=')) {
            return Err(reader.fault(reader.at, "这个右括号没有配对的左括号。"));
        }
        if reader.peek().is_none() {
            return Ok(sides);
        }
    }
}

fn starts_factor(key: Key) -> bool {
    !matches!(key, Sign(sign) if !"([{".contains(sign))
}

fn is_differential(key: Key) -> bool {
    matches!(key, Letter('d' | '∂'))
}

fn joined(pieces: &[Piece]) -> String {
    Vec::from_iter(pieces.iter().map(|piece| &*piece.tex)).join(" ")
}

/// As an argument, a bracket needs no brackets.
fn bare(pieces: &[Piece]) -> String {
    match pieces {
        [
            Piece {
                inside: Some(inside),
                ..
            },
        ] => inside.clone(),
        _ => joined(pieces),
    }
}

impl Reader<'_> {
    fn peek(&self) -> Option<Key> {
        self.keys.get(self.at).map(|typed| typed.key)
    }

    /// The next key, if no space comes before it.
    fn glued(&self) -> Option<Key> {
        self.keys
            .get(self.at)
            .filter(|typed| !typed.spaced)
            .map(|typed| typed.key)
    }

    fn eat(&mut self, key: Key) -> bool {
        let found = self.peek() == Some(key);
        self.at += usize::from(found);
        found
    }

    fn fault(&self, at: usize, why: &str) -> Unread {
        let span = self
            .keys
            .get(at)
            .or(self.keys.last())
            .map_or(0..0, |typed| typed.span.clone());
        Unread {
            span,
            why: why.to_owned(),
        }
    }

    /// Up to a closing bracket or the line's next `=`.
    fn expression(&mut self) -> Result<String, Unread> {
        let mut pieces = Vec::new();
        loop {
            let sign = match self.peek() {
                Some(Sign('=')) if self.depth == 0 => break,
                None | Some(Sign(')' | ']' | '}')) => break,
                Some(key @ Sign(sign)) if !starts_factor(key) => sign,
                Some(_) => {
                    pieces.push(self.factor()?);
                    continue;
                }
            };
            let follows = pieces
                .last()
                .is_some_and(|last| starts_factor(last.key) || matches!(last.key, Sign('|' | '‖')));
            if !follows && !"+-|‖".contains(sign) || "^_'".contains(sign) {
                return Err(self.fault(self.at, "这个符号前面少了一项。"));
            }
            if sign == '/' {
                self.fraction(&mut pieces)?;
            } else {
                pieces.push(self.factor()?);
            }
        }
        match pieces.last().map(|last| last.key) {
            Some(Operator(_) | Sign('+' | '-' | '*' | '⊙' | '=' | ',' | ';')) | None => {
                Err(self.fault(self.at.saturating_sub(1), "这后面少了一项。"))
            }
            _ => Ok(joined(&pieces)),
        }
    }

    /// Reads the `/` and what follows it, and takes the numerator from the end of `pieces`.
    fn fraction(&mut self, pieces: &mut Vec<Piece>) -> Result<(), Unread> {
        self.at += 1;
        let mut below = vec![self.operand()?];
        let is_plain =
            |piece: &Piece| !matches!(piece.key, Operator(_) | Sign('+' | '-' | '*' | '⊙' | '='));
        let term = pieces
            .iter()
            .rposition(|piece| !is_plain(piece))
            .map_or(0, |at| at + 1);
        let starts_with_d = bare(&below).starts_with(['d', '∂']);
        let d = (term..pieces.len()).rfind(|&at| starts_with_d && is_differential(pieces[at].key));
        if let Some(d) = d.filter(|_| is_differential(below[0].key)) {
            below.push(self.operand()?);
            while pieces[d].tex.contains('^')
                && below.len() < 4
                && self.peek().is_some_and(is_differential)
            {
                below.extend([self.operand()?, self.operand()?]);
            }
        } else {
            let is_coefficient = matches!(below[0].key, Digit(_) | Letter('m'));
            let goes_on =
                self.reach == Reach::Most || self.reach == Reach::Usual && !is_coefficient;
            while goes_on
                && self
                    .glued()
                    .is_some_and(|key| starts_factor(key) && !matches!(key, Operator(_)))
            {
                below.push(self.factor()?);
            }
        }
        let run = (term..pieces.len())
            .rfind(|&at| pieces[at].spaced)
            .unwrap_or(term);
        let above = pieces.split_off(d.unwrap_or(run));
        let Some(spaced) = above.first().map(|first| first.spaced) else {
            return Err(self.fault(self.at - 1, "除号前面少了一项。"));
        };
        let tex = format!(r"\frac{{{}}}{{{}}}", bare(&above), bare(&below));
        pieces.push(Piece {
            tex,
            key: Command(r"\frac", 2),
            spaced,
            inside: None,
        });
        Ok(())
    }

    /// A factor that has to be there, with its sign.
    fn operand(&mut self) -> Result<Piece, Unread> {
        let sign = if self.eat(Sign('-')) { "-" } else { "" };
        if !self.peek().is_some_and(starts_factor) {
            return Err(self.fault(self.at - 1, "这后面少了一项。"));
        }
        let mut factor = self.factor()?;
        factor.tex.insert_str(0, sign);
        factor.inside = factor.inside.filter(|_| sign.is_empty());
        Ok(factor)
    }

    fn factor(&mut self) -> Result<Piece, Unread> {
        self.depth += 1;
        let mut piece = self.base()?;
        if starts_factor(piece.key) || matches!(piece.key, Sign('|' | '‖')) {
            self.scripts(&mut piece)?;
        }
        let has_bracket = matches!(self.peek(), Some(Sign('(' | '[' | '{')));
        match piece.key {
            Function(_) if !has_bracket => {
                let mut argument = vec![self.operand()?];
                if self.reach == Reach::Least {
                    argument[0].tex = format!("({})", argument[0].tex);
                } else if self.glued() == Some(Sign('/'))
                    && !is_differential(
                        self.keys
                            .get(self.at + 1)
                            .map_or(Sign('/'), |typed| typed.key),
                    )
                {
                    self.fraction(&mut argument)?;
                }
                piece.tex = format!("{} {}", piece.tex, joined(&argument));
            }
            Function(_) | Letter('g' | 'σ' | 'ℓ' | 'L' | 'J') if has_bracket => {
                piece.tex += &self.factor()?.tex;
            }
            _ => {}
        }
        self.depth -= 1;
        Ok(piece)
    }

    fn base(&mut self) -> Result<Piece, Unread> {
        let Some(&Typed { key, spaced, .. }) = self.keys.get(self.at) else {
            return Err(self.fault(self.at, "这后面少了一项。"));
        };
        if self.depth > MAX_DEPTH {
            return Err(self.fault(self.at, "这里嵌套得太深了。"));
        }
        let (start, mut inside) = (self.at, None);
        self.at += 1;
        let tex = match key {
            Digit(first) => {
                let mut number = first.to_string();
                while let Some(Digit(next)) = self.glued() {
                    number.push(next);
                    self.at += 1;
                }
                if number.parse::<f64>().is_err() || matches!(self.peek(), Some(Digit(_))) {
                    return Err(self.fault(
                        self.at.min(self.keys.len()) - 1,
                        "这不是一个数。两个数相乘，中间要写 *。",
                    ));
                }
                number
            }
            Command(command, count) => {
                let arguments = (0..count).map(|_| Ok(format!("{{{}}}", self.argument()?)));
                command.to_owned() + &arguments.collect::<Result<String, _>>()?
            }
            Sign(open @ ('(' | '[' | '{')) => {
                let inner = self.expression()?;
                let close =
                    [')', ']', '}'][usize::from(open == '[') + 2 * usize::from(open == '{')];
                if !self.eat(Sign(close)) {
                    return Err(self.fault(start, "这个左括号没有配对的右括号。"));
                }
                let tex = match open {
                    '{' if !inner.contains(['+', '-']) => format!("{{{inner}}}"),
                    '{' => format!("({inner})"),
                    _ if inner.contains(r"\frac") || inner.contains(r"\sum") => {
                        format!(r"\left{open}{inner}\right{close}")
                    }
                    _ => format!("{open}{inner}{close}"),
                };
                inside = Some(inner);
                tex
            }
            Function(tex) | Operator(tex) => tex.to_owned(),
            Sign('*') => r"\cdot".to_owned(),
            Sign('‖') => r"\|".to_owned(),
            Letter(c) | Sign(c) => c.to_string(),
        };
        Ok(Piece {
            tex,
            key,
            spaced,
            inside,
        })
    }

    /// A bracket's contents or, as in `\frac12`, one key.
    fn argument(&mut self) -> Result<String, Unread> {
        match self.peek() {
            Some(Digit(c) | Letter(c)) => {
                self.at += 1;
                Ok(c.to_string())
            }
            Some(Sign('(' | '[' | '{')) => Ok(bare(&[self.base()?])),
            _ => Err(self.fault(self.at - 1, "这后面少了一项。")),
        }
    }

    fn scripts(&mut self, piece: &mut Piece) -> Result<(), Unread> {
        let letter = if let Letter(letter) = piece.key {
            letter
        } else {
            ' '
        };
        // xj and h2 need no underscore.
        let mut sub = self.indices(letter) + &self.bracketed_indices(letter);
        let mut raised = Vec::new();
        loop {
            if self.eat(Sign('_')) {
                let indices = self.indices(letter);
                sub += &if indices.is_empty() {
                    self.argument()?
                } else {
                    indices
                };
                if matches!(piece.key, Operator(_)) && self.glued() == Some(Sign('=')) {
                    self.at += 1;
                    sub = format!("{sub}={}", self.argument()?);
                }
            } else if self.eat(Sign('^')) {
                raised.push(self.exponent(piece.key)?);
            } else if self.eat(Sign('\'')) {
                let twice = self.eat(Sign('\''));
                let primes = r"\prime".repeat(1 + usize::from(twice));
                raised.push(if "Xxθw".contains(letter) && !twice {
                    r"\top".to_owned()
                } else {
                    primes
                });
            } else {
                break;
            }
        }
        if !sub.is_empty() {
            (piece.tex, piece.inside) = (format!("{}_{{{sub}}}", piece.tex), None);
        }
        for (count, sup) in raised.iter().enumerate() {
            let base = if count == 0 {
                piece.tex.clone()
            } else {
                format!("{{{}}}", piece.tex)
            };
            (piece.tex, piece.inside) = (format!("{base}^{{{sup}}}"), None);
        }
        Ok(())
    }

    /// Those of `x[j]` and `X[i,j]`.
    fn bracketed_indices(&mut self, letter: char) -> String {
        let (start, mut indices) = (self.at, String::new());
        while self.glued() == Some(Sign(if indices.is_empty() { '[' } else { ',' })) {
            self.at += 1;
            indices += &self.indices(letter);
        }
        if indices.is_empty() || !self.eat(Sign(']')) {
            (self.at, indices) = (start, String::new());
        }
        indices
    }

    /// The indices that come next, as many as `letter` can have.
    fn indices(&mut self, letter: char) -> String {
        let (most, letters) = match letter {
            'x' | 'X' | 'H' | 'W' => (2, "ijk"),
            'θ' | 'w' => (1, "ijk"),
            'y' | 'h' | 'z' | 'ŷ' | 'ℓ' => (1, "i"),
            _ => (0, ""),
        };
        let mut indices = String::new();
        while let Some(Letter(c) | Digit(c)) = self.glued()
            && indices.len() < most
            && (letters.contains(c) || c.is_ascii_digit())
        {
            indices.push(c);
            self.at += 1;
        }
        indices
    }

    fn exponent(&mut self, base: Key) -> Result<String, Unread> {
        let sign = if self.eat(Sign('-')) { "-" } else { "" };
        let mut pieces = vec![match self.peek() {
            // What follows these belongs to the base: x^T_j, x^(i)^T, sum^m y.
            Some(Letter('T' | 'i' | 'm' | 'n') | Digit(_) | Sign('(' | '[' | '{')) => {
                self.base()?
            }
            _ => self.operand()?,
        }];
        let is_glued_on = |key| matches!(key, Letter(c) | Digit(c) if c != 'e');
        while base == Letter('e')
            && self.reach != Reach::Least
            && pieces[0].inside.is_none()
            && self.glued().is_some_and(is_glued_on)
        {
            pieces.push(self.factor()?);
        }
        let exponent = if sign.is_empty() {
            bare(&pieces)
        } else {
            format!("-{}", joined(&pieces))
        };
        Ok(match &*exponent {
            "T" | "{T}" => r"\top".to_owned(),
            // h^(2) may be the second sample's.
            "1" | "2" | "3"
                if self.reach == Reach::Most
                    && pieces[0].inside.is_some()
                    && matches!(base, Letter('h' | 'y')) =>
            {
                format!("({exponent})")
            }
            "i" if matches!(base, Letter(_)) => "(i)".to_owned(),
            _ => exponent,
        })
    }
}
