//! From TeX to expressions: tokens, then chains of sides, then a tree for each side.

mod brackets;
mod calculus;
mod declarations;
mod dots;
mod layout;
mod names;
mod parser;
mod probability;
mod sums;
mod token;

use std::collections::BTreeSet;

use anyhow::Result;

pub use calculus::by_name;
pub use declarations::Declarations;
pub use layout::Chain;
pub use names::unknown_function;
pub use parser::parse;
pub use token::{Token, spell};

use crate::typesetter::Typesetter;

/// What one formula says.
pub struct Statements {
    pub chains: Vec<Chain>,
    pub declarations: Declarations,
    /// Every letter in it, and those that are bold.
    pub letters: BTreeSet<String>,
    pub bold: BTreeSet<String>,
}

pub fn read(tex: &str, typesetter: &mut Typesetter) -> Result<Statements> {
    let mut tokens = token::tokens(&typesetter.tree(tex)?);
    let bold = token::take_bold(&mut tokens);
    let claims = token::take_claims(&mut tokens);
    let (declarations, letters) = (Declarations::of(&tokens), letters(&mut tokens));
    let statements = [tokens].into_iter().chain(claims);
    let chains = statements.flat_map(layout::chains);
    Ok(Statements {
        chains: chains
            .filter(|chain| !declarations::is_sign(&chain.sides[1]))
            .collect(),
        declarations,
        letters,
        bold,
    })
}

/// The tokens of a formula that is one side and nothing else.
pub fn side(tex: &str, typesetter: &mut Typesetter) -> Result<Vec<Token>> {
    Ok(brackets::pair(token::tokens(&typesetter.tree(tex)?)))
}

fn letters(tokens: &mut [Token]) -> BTreeSet<String> {
    let own = tokens.iter().filter(|token| token.is_letter());
    let mut all: BTreeSet<_> = own.map(Token::to_string).collect();
    all.extend(
        tokens
            .iter_mut()
            .flat_map(Token::parts_mut)
            .flat_map(|part| letters(part)),
    );
    all
}
