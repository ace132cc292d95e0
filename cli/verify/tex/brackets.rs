//! Pairs up the brackets and bars that TeX leaves as single glyphs.

use std::mem;

use super::token::{Bracket, Token};

/// Deeper brackets stay unpaired, and so unreadable, which bounds every later recursion.
const MAX_DEPTH: usize = 40;

/// Nests `tokens` at every level. What has no partner stays a glyph.
pub fn pair(tokens: Vec<Token>) -> Vec<Token> {
    pair_within(tokens, MAX_DEPTH)
}

fn pair_within(tokens: Vec<Token>, room: usize) -> Vec<Token> {
    let (mut paired, mut open) = (Vec::new(), Vec::new());
    for mut token in tokens {
        for part in token.parts_mut() {
            *part = pair_within(mem::take(part), room.saturating_sub(open.len() + 1));
        }
        if token.is("([{") && open.len() < room {
            open.push(paired.len());
        } else if token.is(")]}")
            && let Some(start) = open.pop()
        {
            let inner = pair_bars(paired.split_off(start + 1));
            paired[start] = Token::Bracket(Bracket::Plain, inner);
            continue;
        }
        paired.push(token);
    }
    pair_bars(paired)
}

/// A bar closes if one of its kind is open and an operand comes before it. Otherwise it opens.
fn pair_bars(mut tokens: Vec<Token>) -> Vec<Token> {
    let doubled = |tokens: &[Token]| -> Vec<usize> {
        let both = |&at: &usize| tokens[at - 1].is("|") && tokens[at].is("|");
        (1..tokens.len()).filter(both).collect()
    };
    let doubles = doubled(&tokens);
    if doubles.len() % 2 == 0 {
        for at in doubles.into_iter().rev() {
            tokens[at - 1] = Token::Glyph('‖');
            tokens.remove(at);
        }
    }
    let (mut paired, mut open): (Vec<Token>, Vec<usize>) = Default::default();
    for token in tokens {
        if token.is("|‖") {
            let after_operand = paired.last().is_some_and(|last| !last.is("+−⋅/|‖"));
            if let Some(start) = open.pop_if(|start| after_operand && paired[*start] == token) {
                let kind = if token.is("|") {
                    Bracket::Bars
                } else {
                    Bracket::DoubleBars
                };
                paired[start] = Token::Bracket(kind, paired.split_off(start + 1));
                continue;
            }
            if open.len() < 3 {
                open.push(paired.len());
            }
        }
        paired.push(token);
    }
    paired
}
