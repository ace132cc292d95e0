//! From TeX to expressions: tokens, then chains of sides, then a tree for each side.

mod brackets;
mod calculus;
mod dots;
mod layout;
mod names;
mod parser;
mod probability;
mod sums;
mod token;

use anyhow::Result;

pub use layout::Chain;
pub use names::defined_function;
pub use parser::parse;
pub use token::{Token, spell};

use crate::typesetter::Typesetter;

/// The chains of one displayed formula.
pub fn chains(tex: &str, typesetter: &mut Typesetter) -> Result<Vec<Chain>> {
    let mut tokens = token::tokens(&typesetter.tree(tex)?);
    let claims = token::take_claims(&mut tokens);
    let statements = [tokens].into_iter().chain(claims);
    Ok(statements.flat_map(layout::chains).collect())
}
