//! Reads a notebook's displays in order, and remembers what they define.

use anyhow::{Context, Result, ensure};

use super::definitions::Definitions;
use super::expr::{Expr, Relation};
use super::mark::{Kind, Mark};
use super::steps::{Judge, Step};
use super::tex::{self, Chain};
use crate::typesetter::Typesetter;

/// No display that a person can read has more.
const MAX_SIDES: usize = 200;

pub struct Checker {
    definitions: Definitions,
    typesetter: Typesetter,
}

impl Checker {
    pub fn new() -> Self {
        let (definitions, typesetter) = (Definitions::new(), Typesetter::default());
        Self {
            definitions,
            typesetter,
        }
    }

    /// An inline formula has no steps, but it may hold a `\newcommand`.
    pub fn learn_macros(&mut self, tex: &str) -> Result<()> {
        self.typesetter.tree(tex).map(drop)
    }

    pub fn display(&mut self, tex: &str, mark: &Mark) -> Result<Vec<Step>> {
        let chains = tex::chains(tex, &mut self.typesetter)?;
        let sides: usize = chains.iter().map(|chain| chain.sides.len()).sum();
        ensure!(sides <= MAX_SIDES, "这个公式的步骤太多，请分成几个。");
        let mut local = self.assuming(mark)?;
        let mut steps = Vec::new();
        for chain in &chains {
            let defines = matches!(mark.kind, Kind::Definition | Kind::Probability);
            if defines {
                local.expect_function(&chain.sides[0]);
                self.definitions.expect_function(&chain.sides[0]);
            }
            let parsed = parse(chain, &local);
            if defines
                && chain.relations[0] == Relation::Equal
                && let Some((head, body)) =
                    Judge::new(chain, &parsed, &local, mark.kind).new_definition()
            {
                local.define(&head, body.clone());
                self.definitions.define(&head, body);
            }
            steps.extend(Judge::new(chain, &parsed, &local, mark.kind).steps());
        }
        Ok(steps)
    }

    /// The definitions so far, with the mark's `let`s.
    pub fn assuming(&mut self, mark: &Mark) -> Result<Definitions> {
        let mut local = self.definitions.clone();
        for text in &mark.lets {
            let wrong = || format!("读不懂 let {}。它应当形如 let u = 1 + t。", text.trim());
            let chains = tex::chains(text, &mut self.typesetter).with_context(wrong)?;
            ensure!((1..=40).contains(&chains.len()), wrong());
            for chain in chains {
                ensure!(chain.relations == [Relation::Equal], wrong());
                local.expect_function(&chain.sides[0]);
                let side = |at: usize| tex::parse(&chain.sides[at], &local.functions);
                let (head, body) = (side(0).with_context(wrong)?, side(1).with_context(wrong)?);
                local.assume(head, body).with_context(wrong)?;
            }
        }
        Ok(local)
    }
}

pub fn parse(chain: &Chain, definitions: &Definitions) -> Vec<Result<Expr>> {
    chain
        .sides
        .iter()
        .map(|side| tex::parse(side, &definitions.functions))
        .collect()
}
