//! Takes `name = …` as a definition.

use std::cell::Cell;

use super::compare::{Comparison, Sides};
use super::definitions::{Definitions, INPUTS};
use super::expr::{Expr, Join, Op, Relation};
use super::steps::is_probability;
use super::tex::{self, Chain};
use super::value::ELEMENTARY;

/// What a chain's first `=` would define.
pub struct Naming {
    pub head: Expr,
    pub body: Expr,
    /// The side that holds the name.
    pub side: usize,
    /// Whether neither the book nor the notebook has given the name a meaning.
    pub is_new: bool,
    /// The side that holds the body.
    other: usize,
}

pub fn is_name(expr: &Expr) -> bool {
    match &expr.op {
        Op::Symbol { .. } => true,
        Op::Call(name) => {
            let is_fixed = ELEMENTARY.contains(&&**name) || name == "bernoulli";
            !is_fixed && expr.args.iter().all(|arg| arg.name().is_some())
        }
        _ => false,
    }
}

impl Naming {
    /// The name is on the left, unless only the right side is new, as in P(Y = 1 | x) = π(x).
    pub fn of(chain: &Chain, definitions: &Definitions) -> Option<Self> {
        if chain
            .relations
            .first()
            .is_none_or(|r| ![Relation::Equal, Relation::Assign].contains(r))
        {
            return None;
        }
        let name = |side: usize| {
            let head = tex::parse(&chain.sides[side], &definitions.functions)
                .ok()
                .filter(is_name)?;
            let is_input = head.name().is_some_and(|name| INPUTS.contains(&name));
            let is_new = !is_input && !definitions.defines(&head);
            Some((side, head, is_new))
        };
        let (side, head, is_new) = match (name(0), name(1)) {
            (Some((.., false)) | None, Some(right @ (.., true))) => right,
            (left, _) => left?,
        };
        // In L(θ) = P(D) = ∏ hʸ…, the first side that can be computed stands for the definition.
        let read = |at: usize| Some((at, definitions.read(&chain.sides[at]).ok()?));
        let is_computable =
            |(_, body): &(usize, Expr)| !body.walk().into_iter().any(is_probability);
        let others = (0..chain.sides.len()).filter(|at| *at != side);
        let mut equal = others
            .take_while(|&at| at < 2 || chain.relations[at - 1] == Relation::Equal)
            .filter_map(read);
        let computable = if is_new {
            None
        } else {
            equal.clone().find(is_computable)
        };
        // A body that cannot be read still hides what the name meant before.
        let (other, body) = computable
            .or_else(|| equal.next())
            .unwrap_or((1 - side, Op::Unreadable.of([])));
        Some(Self {
            head,
            body,
            side,
            is_new,
            other,
        })
    }

    /// As in β = (w; b), which can be nothing but a definition.
    pub fn is_stack(&self) -> bool {
        self.body.op == Op::Join(Join::Rows)
    }

    /// Whether the name means this already. If it does so only without an intercept, it does not.
    pub fn repeats(&self, chain: &Chain, definitions: &Definitions, budget: &Cell<usize>) -> bool {
        let mut general = definitions.clone();
        general.intercept = true;
        let sides = [self.side, self.other].map(|at| general.read(&chain.sides[at]));
        let comparison = Sides::new(&sides, &general, budget).compare([0, 1], Relation::Equal);
        !self.is_new && matches!(comparison, Comparison::Holds)
    }
}
