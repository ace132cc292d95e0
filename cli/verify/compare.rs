//! Holds two sides against each other at seeded random points.

use std::cell::Cell;
use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::definitions::Definitions;
use super::expr::{Expr, Op, Relation, symbol};
use super::range::Range;
use super::value::{Evaluator, Matrix, Misfit, Point, Reading, fits, is_capital};

const POINTS_TRIED: u64 = 1000;
/// A step is verified at the first number of points if it is cheap, and never at fewer than the second.
const POINTS_WANTED: usize = 200;
const POINTS_NEEDED: usize = 32;
const CHEAP: usize = 30_000;
/// The work of finding out how one part of a formula is meant.
const READING: usize = 60;
/// Two values agree if they differ by no more than this many times their rounding errors.
const SLACK: f64 = 4.0;
/// Agreement says nothing at a point where rounding has taken more than this.
const MAX_ERROR: f64 = 1e-9;
/// Each choice of matrices among this many capitals is tried.
const MAX_CAPITALS: usize = 5;

pub enum Comparison {
    Holds,
    /// With the seed of a counterexample.
    Wrong(u64),
    /// With the shapes that do not fit.
    Misfit(String),
    /// With the reason why it cannot be evaluated.
    Undecided(String),
}

/// The sides of one chain that could be read, ready to be evaluated.
pub struct Sides<'a> {
    pub(super) written: &'a [Result<Expr>],
    /// The values that have been given to the model's inputs, and the sides with those.
    inputs: Vec<&'a (Expr, Expr)>,
    sides: Vec<Option<Expr>>,
    pub reading: Reading,
    pub(super) definitions: &'a Definitions,
    /// The work that may still be done, roughly in multiplications.
    budget: &'a Cell<usize>,
}

impl<'a> Sides<'a> {
    pub fn new(
        written: &'a [Result<Expr>],
        definitions: &'a Definitions,
        budget: &'a Cell<usize>,
    ) -> Self {
        let inputs = definitions.inputs(&written.iter().flatten().collect::<Vec<_>>());
        let sides = written
            .iter()
            .map(|side| Some(given(side.as_ref().ok()?, &inputs)));
        let sides: Vec<_> = sides.collect();
        let parts: usize = sides.iter().flatten().map(|side| side.walk().len()).sum();
        budget.update(|left| left.saturating_sub(parts * READING));
        let reading = Reading::of(&sides.iter().flatten().collect::<Vec<_>>(), definitions);
        Self {
            written,
            inputs,
            sides,
            reading,
            definitions,
            budget,
        }
    }

    pub fn value_at(&self, side: usize, point: &Point) -> Result<Matrix> {
        let side = self.sides[side].as_ref().context("读不懂")?;
        Evaluator::new(point, self.definitions, self.budget).side(side)
    }

    /// The value of a variable as the chain as a whole reads it.
    pub(super) fn variable_at(&self, variable: &Expr, point: &Point) -> Result<Matrix> {
        Evaluator::new(point, self.definitions, self.budget)
            .variable(&given(variable, &self.inputs))
    }

    /// The value of a side that is the same number at every point.
    pub fn constant(&self, side: usize) -> Option<f64> {
        let at = |seed| {
            let value = self.value_at(side, &Point::new(&self.reading, seed)).ok()?;
            Some(value.number().ok()?.value())
        };
        let first = at(0)?;
        let same = |value: f64| (value - first).abs() <= MAX_ERROR * first.abs();
        // Every seventh point is far out, where a constant may overflow on its way.
        let mut seeds = (1..24).filter(|seed| seed % 7 != 6);
        seeds
            .all(|seed| at(seed).is_some_and(same))
            .then_some(first)
    }

    /// Every part of two sides, and of the definitions that they use.
    pub(super) fn parts(&self, pair: [usize; 2]) -> Vec<&'a Expr> {
        let sides = pair.iter().flat_map(|&side| &self.written[side]);
        sides
            .flat_map(|side| self.definitions.expand(side))
            .collect()
    }

    /// Whether the relation holds whichever of the undeclared capitals are matrices.
    pub fn compare(&self, pair: [usize; 2], relation: Relation) -> Comparison {
        let as_numbers = self.search(pair, relation);
        let capitals = self.capitals(pair);
        if capitals.len() > MAX_CAPITALS {
            return Comparison::Undecided(advice_on(&capitals));
        }
        let (mut holds, mut fails) = (false, false);
        let mut note = |comparison: &Comparison| match comparison {
            Comparison::Holds => holds = true,
            Comparison::Wrong(_) => fails = true,
            _ => {}
        };
        note(&as_numbers);
        for choice in 1..1 << capitals.len() {
            let chosen = capitals
                .iter()
                .enumerate()
                .filter(|(bit, _)| choice >> bit & 1 == 1);
            note(&self.search_with(
                pair,
                relation,
                chosen.map(|(_, name)| (*name, Range::Matrix)),
            ));
        }
        match (holds, fails) {
            (true, true) => Comparison::Undecided(advice_on(&capitals)),
            (true, false) if self.budget.get() > 0 => Comparison::Holds,
            (true, false) if !capitals.is_empty() => Comparison::Undecided("计算量太大".into()),
            _ => as_numbers,
        }
    }

    fn capitals(&self, pair: [usize; 2]) -> Vec<&'a str> {
        let reading = &self.reading;
        let free = self
            .parts(pair)
            .into_iter()
            .filter(|part| !self.definitions.defines(part));
        let mut names: Vec<_> = free
            .filter_map(Expr::name)
            .filter(|name| {
                is_capital(name)
                    && !reading.ranges.contains_key(*name)
                    && !reading.counts.contains(*name)
                    && !reading.dependents.contains_key(*name)
            })
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The comparison as it would be if some letters had these ranges.
    pub(super) fn search_with<'n>(
        &self,
        pair: [usize; 2],
        relation: Relation,
        ranges: impl IntoIterator<Item = (&'n str, Range)>,
    ) -> Comparison {
        let mut definitions = self.definitions.clone();
        definitions.ranges.extend(
            ranges
                .into_iter()
                .map(|(name, range)| (name.to_owned(), range)),
        );
        Sides::new(self.written, &definitions, self.budget).search(pair, relation)
    }

    fn search(&self, pair: [usize; 2], relation: Relation) -> Comparison {
        if let Some(error) = pair
            .iter()
            .find_map(|&side| self.written[side].as_ref().err())
        {
            return Comparison::Undecided(error.to_string());
        }
        let (mut agreed, budget) = (0, self.budget.get());
        // A step must have a value at each value that is listed for a letter, such as y = 0.
        let mut unmet = BTreeMap::new();
        for seed in 0..POINTS_TRIED {
            let point = Point::new(&self.reading, seed);
            match self.agree_at(pair, relation, &point) {
                Ok(Some(false)) => return Comparison::Wrong(seed),
                Ok(Some(true)) => {
                    agreed += 1;
                    for (key, numbers) in point.drawn.take() {
                        if let Some(Range::Set(listed)) = self.reading.ranges.get(&key) {
                            let unmet = unmet.entry(key).or_insert_with(|| listed.clone());
                            unmet.retain(|value| numbers.iter().all(|(drawn, _)| drawn != value));
                        }
                    }
                }
                Ok(None) => {}
                Err(error) if error.is::<Misfit>() => return Comparison::Misfit(error.to_string()),
                Err(error) => return Comparison::Undecided(error.to_string()),
            }
            let is_dear = budget - self.budget.get() > CHEAP;
            let wanted = if is_dear {
                POINTS_NEEDED
            } else {
                POINTS_WANTED
            };
            if agreed >= wanted && unmet.values().all(Vec::is_empty) {
                break;
            }
        }
        if let Some((key, value)) = unmet
            .iter()
            .find_map(|(key, all)| Some((key, all.first()?)))
        {
            return Comparison::Undecided(format!("{key} = {value} 时算不出有限的值"));
        }
        if agreed < POINTS_NEEDED {
            let why = "在随机取的点上几乎总算不出有限的值（除以 0、负数的对数或溢出）";
            return Comparison::Undecided(why.into());
        }
        Comparison::Holds
    }

    /// Whether the relation holds at a point, or `None` if the point says nothing.
    pub(super) fn agree_at(
        &self,
        pair: [usize; 2],
        relation: Relation,
        point: &Point,
    ) -> Result<Option<bool>> {
        let (a, b) = (
            self.value_at(pair[0], point)?,
            self.value_at(pair[1], point)?,
        );
        // A letter that is drawn is in its range already. One that is computed may not be.
        for (name, range) in self
            .reading
            .ranges
            .iter()
            .filter(|(_, range)| range.is_narrow())
        {
            let letter = symbol(name);
            if self.reading.mentions(&[name]) && self.definitions.defines(&letter) {
                let cells = self.variable_at(&letter, point)?.cells;
                if !cells.iter().all(|cell| range.contains(cell.value())) {
                    return Ok(None);
                }
            }
        }
        agree(&a, relation, &b)
    }
}

fn given(expr: &Expr, inputs: &[&(Expr, Expr)]) -> Expr {
    inputs
        .iter()
        .rfold(expr.clone(), |expr, (variable, value)| {
            Op::At.of([expr, variable.clone(), value.clone()])
        })
}

fn advice_on(capitals: &[&str]) -> String {
    format!(
        r"这一步对不对，要看 {} 是数还是矩阵。请先写明，如 ${first} \in \mathbb R$ 或 ${first} {}$",
        capitals.join("、"),
        Range::Matrix,
        first = capitals[0]
    )
}

/// Whether the relation holds between two values, or `None` if they are too poorly known to say.
fn agree(a: &Matrix, relation: Relation, b: &Matrix) -> Result<Option<bool>> {
    let is_zero = |side: &Matrix| side.number().is_ok_and(|n| n.value() == 0.0);
    fits!(
        a.shape() == b.shape() || is_zero(a) || is_zero(b),
        "两边的形状不同：左边是 {}，右边是 {}",
        a.size(),
        b.size()
    );
    let pairs = a.cells.iter().cycle().zip(b.cells.iter().cycle());
    let mut known = true;
    for (a, b) in pairs.take(a.cells.len().max(b.cells.len())) {
        let (a, b) = (a.real(), b.real());
        let (gap, error) = (a.value - b.value, a.error + b.error);
        let excess = match relation {
            Relation::Less | Relation::AtMost => gap,
            Relation::Greater | Relation::AtLeast => -gap,
            _ => gap.abs(),
        };
        if !a.is_finite() || !b.is_finite() {
            known = false;
        } else if excess > SLACK * error {
            return Ok(Some(false));
        }
        known &= error <= MAX_ERROR * a.value.abs().max(1.0);
    }
    Ok(known.then_some(true))
}
