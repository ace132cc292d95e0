//! How far a ∑ or a ∏ reaches.

use anyhow::{Result, ensure};

use super::parser::Parser;
use super::token::Token::{self, Sub, Sup};
use super::token::spell;
use crate::verify::expr::{Expr, Join, Op, join, symbol};

impl Parser<'_> {
    /// What follows the sign.
    pub(super) fn fold(&mut self, how: Join) -> Result<Expr> {
        let range = match self.rest {
            [Sub(_), Sup(to), ..] => {
                let (index, from) = self.assignment("=")?;
                self.take_sup();
                vec![index, from, self.whole(to)?]
            }
            _ => vec![
                self.take_sub()
                    .map_or(Ok(symbol("i")), |sub| self.whole(sub))?,
            ],
        };
        ensure!(
            range[0].letter().is_some(),
            "求和或连乘的下标应当是一个字母"
        );
        let mut item = self.signed(Self::term)?;
        // An unbracketed sum over samples goes on for as long as its terms speak of sample i.
        while how == Join::Sum && range[0] == symbol("i") && next_term_uses_i(self.rest) {
            self.deeper()?;
            item = join(Join::Sum, [item, self.signed(Self::term)?]);
        }
        // In ∏ᵢ a ∏ᵢ b the first product ends where the second begins.
        let is_run = matches!(item.op, Op::Join(Join::Product | Join::Dot));
        let again =
            |last: &mut Expr| is_run && last.op == Op::Fold(how) && last.args[1] == range[0];
        let next = item.args.pop_if(again);
        let fold = Op::Fold(how).of([vec![item], range].concat());
        Ok(join(
            Join::Product,
            [fold].into_iter().chain(next).collect::<Vec<_>>(),
        ))
    }
}

fn next_term_uses_i(rest: &[Token]) -> bool {
    let term = rest.split(|token| token.is("+−")).nth(1).map(spell);
    term.is_some_and(|term| {
        (term.contains("(i)") || term.contains("_i")) && !term.contains(['∑', '∏'])
    })
}
