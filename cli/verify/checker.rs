//! Reads a notebook's formulas in order, and remembers what they define and declare.

use std::cell::Cell;
use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::definitions::{Definitions, INPUTS};
use super::expr::{Expr, Op, Relation, symbol};
use super::mark::{Kind, Mark};
use super::naming::Naming;
use super::prose::{self, Sentence};
use super::range::Range;
use super::report::Step;
use super::steps::Judge;
use super::tex::{self, Chain, Statements, spell};
use crate::typesetter::{Formula, Typesetter};

/// No display that a person can read has more.
const MAX_SIDES: usize = 200;
/// For each step, roughly in multiplications.
const MAX_WORK: usize = 8_000_000;

/// A chain of a display, with all that holds where it stands.
#[derive(Clone)]
pub struct Claim {
    pub chain: Chain,
    pub definitions: Definitions,
    pub kind: Kind,
    /// Whether its first `=` has been taken as a definition.
    defines: bool,
}

pub struct Checker {
    definitions: Definitions,
    typesetter: Typesetter,
    /// Every letter so far.
    seen: BTreeSet<String>,
    /// The names of the book's to which the notebook has given another meaning.
    pub replaced: Vec<String>,
    /// How many inline formulas hold an `=`.
    pub inline_equalities: usize,
}

pub fn budget(steps: usize) -> Cell<usize> {
    Cell::new(MAX_WORK.saturating_mul(steps))
}

impl Claim {
    pub fn parsed(&self) -> Vec<Result<Expr>> {
        let sides = self.chain.sides.iter();
        sides.map(|side| self.definitions.read(side)).collect()
    }

    /// Calls `with` on its judge.
    pub fn judge<T>(&self, with: impl FnOnce(&Judge) -> T) -> T {
        let (parsed, budget) = (self.parsed(), budget(self.chain.relations.len()));
        let mut judge = Judge::new(&self.chain, &parsed, &self.definitions, self.kind, &budget);
        judge.defines = self.defines;
        with(&judge)
    }

    pub fn steps(&self) -> Vec<Step> {
        self.judge(|judge| judge.steps())
    }
}

impl Checker {
    pub fn new() -> Self {
        Self {
            definitions: Definitions::new(),
            typesetter: Typesetter::default(),
            seen: BTreeSet::new(),
            replaced: Vec::new(),
            inline_equalities: 0,
        }
    }

    /// The claims of each display among the formulas of one Markdown cell.
    pub fn cell(&mut self, source: &str, formulas: &[Formula]) -> Vec<Result<Vec<Claim>>> {
        let mut displays = Vec::new();
        // Ranges that hold only in the sentence of their formula.
        let mut conditions: Vec<(&Formula, Vec<(Expr, Range)>)> = Vec::new();
        let mut rest = formulas;
        while let [formula, after @ ..] = rest {
            rest = after;
            if !formula.display {
                conditions.push((formula, self.inline(formula, source)));
                continue;
            }
            conditions.retain(|(inline, _)| prose::leads_to(inline, formula, source));
            let mut ranges = Vec::from_iter(conditions.drain(..).flat_map(|(_, ranges)| ranges));
            while let [inline, after @ ..] = rest
                && !inline.display
                && prose::explains(inline, formula, source)
            {
                ranges.extend(self.inline(inline, source));
                rest = after;
            }
            let introduces = Sentence::around(formula, source).introduces;
            let mark = Mark::before(&source[..formula.span.start]);
            displays
                .push(mark.and_then(|mark| self.display(&formula.tex, &mark, introduces, ranges)));
        }
        displays
    }

    /// Returns the ranges that are only conditions.
    fn inline(&mut self, formula: &Formula, source: &str) -> Vec<(Expr, Range)> {
        let Ok(statements) = tex::read(&formula.tex, &mut self.typesetter) else {
            return Vec::new();
        };
        let sentence = Sentence::around(formula, source);
        let is_equality = |chain: &&Chain| chain.relations.contains(&Relation::Equal);
        self.inline_equalities += statements.chains.iter().filter(is_equality).count().min(1);
        let known = self.seen.clone();
        self.notice(&statements);
        for chain in statements.chains.iter().filter(|_| !sentence.is_condition) {
            // In prose, `p = k/n` is more often a result than a definition.
            let is_meant = |naming: &Naming| {
                let is_first = naming.head.name().is_some_and(|name| !known.contains(name));
                let is_function = matches!(naming.head.op, Op::Call(_))
                    || spell(&chain.sides[naming.side]).ends_with(')');
                let has_letters = naming
                    .body
                    .walk()
                    .iter()
                    .any(|part| part.name().is_some_and(|name| name != "e"));
                has_letters
                    && (sentence.introduces
                        || is_function
                        || naming.is_stack() && naming.head.letter() != Some("w")
                        || naming.is_new && is_first)
            };
            if let Some(naming) = Naming::of(chain, &self.definitions).filter(is_meant) {
                self.define(chain, naming);
            }
        }
        self.declare(statements, &sentence)
    }

    fn display(
        &mut self,
        tex: &str,
        mark: &Mark,
        introduces: bool,
        conditions: Vec<(Expr, Range)>,
    ) -> Result<Vec<Claim>> {
        let mut statements = tex::read(tex, &mut self.typesetter)?;
        let sides: usize = statements
            .chains
            .iter()
            .map(|chain| chain.sides.len())
            .sum();
        ensure!(sides <= MAX_SIDES, "这个公式的步骤太多，请分成几个。");
        let known = self.seen.clone();
        let is_unseen = |head: &Expr| head.name().is_none_or(|name| !known.contains(name));
        self.notice(&statements);
        let chains = std::mem::take(&mut statements.chains);
        let shape = |name: &String| {
            let is_matrix = name.starts_with(char::is_uppercase);
            (
                symbol(name),
                if is_matrix {
                    Range::Matrix
                } else {
                    Range::Vector
                },
            )
        };
        let bold = statements
            .bold
            .iter()
            .filter(|name| !self.definitions.ranges.contains_key(*name));
        let mut ranges = Vec::from_iter(
            bold.filter(|name| !matches!(&***name, "y" | "X"))
                .map(shape),
        );
        ranges.extend(conditions);
        ranges.extend(self.declare(
            statements,
            &Sentence {
                is_condition: false,
                introduces: false,
            },
        ));

        let mut claims = Vec::new();
        for chain in chains {
            let naming = Naming::of(&chain, &self.definitions);
            let is_marked = matches!(mark.kind, Kind::Definition | Kind::Probability);
            let is_introduced = introduces || chain.relations[0] == Relation::Assign;
            let (now, later) = match naming {
                Some(naming)
                    if is_marked || naming.is_new && (is_introduced || naming.is_stack()) =>
                {
                    (Some(naming), None)
                }
                other => (
                    None,
                    other.filter(|naming| naming.is_new && mark.kind == Kind::Derivation),
                ),
            };
            let defines = now.is_some_and(|naming| self.define(&chain, naming));
            let mut definitions = self.definitions.clone();
            for (subject, range) in &ranges {
                definitions.declare(subject, range.clone());
            }
            for text in &mark.lets {
                assume(text, &mut definitions, &mut self.typesetter)?;
            }
            // A definition that lacks its mark fails once, and not in every step that uses it.
            if let Some(naming) = later.filter(|naming| is_unseen(&naming.head)) {
                self.define(&chain, naming);
            }
            claims.push(Claim {
                chain,
                definitions,
                kind: mark.kind,
                defines,
            });
        }
        Ok(claims)
    }

    /// w leaves out an intercept once there is one beside it, and until w takes it in: w = (w₁, …, b).
    fn notice(&mut self, statements: &Statements) {
        let has = |letter: &str| statements.letters.contains(letter);
        let takes_it_in = |chain: &Chain| {
            let right = spell(&chain.sides[1]);
            spell(&chain.sides[0]) == "w"
                && right.starts_with('(')
                && right.contains('b')
                && right.contains([',', ';'])
        };
        if statements.chains.iter().any(takes_it_in) {
            self.definitions.intercept = false;
        } else if has("θ") || has("w") && has("b") {
            self.definitions.intercept = true;
        }
        self.seen.extend(statements.letters.iter().cloned());
    }

    /// Keeps a formula's lasting ranges, and returns those that are only conditions.
    fn declare(&mut self, statements: Statements, sentence: &Sentence) -> Vec<(Expr, Range)> {
        let declarations = statements.declarations;
        let is_lasting = |(subject, range): &(Expr, Range)| {
            // z > 0 is what a sample may or may not satisfy, and (t > 0) belongs to its step.
            let is_computed = self.definitions.defines(subject) && !sentence.introduces;
            let is_bound = matches!(range, Range::Between(..)) && range.is_narrow();
            !sentence.is_condition && !(is_bound && (is_computed || declarations.says_more))
        };
        let (lasting, conditions): (Vec<_>, _) =
            declarations.ranges.into_iter().partition(is_lasting);
        for (subject, range) in lasting {
            self.definitions.declare(&subject, range);
        }
        conditions
    }

    /// Returns whether it passes as a definition. One that refers to itself is a claim instead.
    fn define(&mut self, chain: &Chain, naming: Naming) -> bool {
        let head = &naming.head;
        if naming.repeats(chain, &self.definitions, &budget(1)) {
            self.definitions.remember(head, naming.body);
            return true;
        }
        let is_taken = self.definitions.define(head, naming.body);
        if is_taken && Definitions::book_defines(head) {
            self.replaced
                .push(spell(&chain.sides[naming.side]).replace(' ', ""));
        }
        is_taken || head.name().is_some_and(|name| INPUTS.contains(&name))
    }
}

/// Adds a `let`, such as `p = k/n, y = 1`, to `definitions`.
pub fn assume(
    text: &str,
    definitions: &mut Definitions,
    typesetter: &mut Typesetter,
) -> Result<()> {
    let wrong = || format!("读不懂 let {}。它应当形如 let u = 1 + t。", text.trim());
    let chains = tex::read(text, typesetter).with_context(wrong)?.chains;
    ensure!((1..=40).contains(&chains.len()), wrong());
    for chain in chains {
        ensure!(chain.relations == [Relation::Equal], wrong());
        let head = tex::parse(&chain.sides[0], &definitions.functions).with_context(wrong)?;
        let body = definitions.read(&chain.sides[1]).with_context(wrong)?;
        ensure!(definitions.assume(head, body), wrong());
    }
    Ok(())
}
