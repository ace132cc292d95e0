//! Holds two sides against each other at seeded random points.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::definitions::Definitions;
use super::expr::{Expr, Op, Relation, symbol};
use super::value::{Evaluator, Matrix, Point, Reading};

const POINTS_TRIED: u64 = 1000;
/// A step is verified at the first number of points if it is cheap, and never at fewer than the second.
const POINTS_WANTED: usize = 200;
const POINTS_NEEDED: usize = 32;
const CHEAP: usize = 30_000;
const MAX_WORK: usize = 8_000_000;
/// Two values agree if they differ by no more than this many times their rounding errors.
const SLACK: f64 = 4.0;
/// Agreement says nothing at a point where rounding has taken more than this.
const MAX_ERROR: f64 = 1e-9;

pub enum Comparison {
    Holds,
    /// With a counterexample.
    Wrong(String),
    /// With the reason why it cannot be evaluated.
    Undecided(String),
}

/// The sides of one chain that could be read, ready to be evaluated.
pub struct Sides<'a> {
    sides: Vec<Option<Expr>>,
    pub reading: Reading,
    definitions: &'a Definitions,
}

impl<'a> Sides<'a> {
    pub fn new(sides: &[Result<Expr>], definitions: &'a Definitions) -> Self {
        let inputs = definitions.inputs(&sides.iter().flatten().collect::<Vec<_>>());
        let with_inputs = |side: &Expr| {
            inputs
                .iter()
                .rfold(side.clone(), |side, (variable, value)| {
                    Op::At.of([side, variable.clone(), value.clone()])
                })
        };
        let sides: Vec<_> = sides
            .iter()
            .map(|side| side.as_ref().ok().map(with_inputs))
            .collect();
        let reading = Reading::of(&sides.iter().flatten().collect::<Vec<_>>(), definitions);
        Self {
            sides,
            reading,
            definitions,
        }
    }

    fn value(&self, side: usize, evaluator: &mut Evaluator) -> Result<Matrix> {
        evaluator.side(self.sides[side].as_ref().context("读不懂")?)
    }

    pub fn value_at(&self, side: usize, point: &Point) -> Result<Matrix> {
        self.value(side, &mut Evaluator::new(point, self.definitions))
    }

    /// The value of a side that is the same number at every point.
    pub fn constant(&self, side: usize) -> Option<f64> {
        let at = |seed| {
            let value = self.value_at(side, &Point::new(&self.reading, seed)).ok()?;
            Some(value.number().ok()?.value())
        };
        let first = at(0)?;
        let same = |value: f64| (value - first).abs() <= MAX_ERROR * first.abs();
        (1..24)
            .all(|seed| at(seed).is_some_and(same))
            .then_some(first)
    }

    pub fn compare(&self, left: usize, relation: Relation, right: usize) -> Comparison {
        self.search(left, relation, right, !self.reading.moves_y)
            .unwrap_or_else(|error| Comparison::Undecided(error.to_string()))
    }

    fn search(
        &self,
        left: usize,
        relation: Relation,
        right: usize,
        labels: bool,
    ) -> Result<Comparison> {
        let (mut agreed, mut work, mut seen) = (0, 0, BTreeSet::new());
        for seed in 0..POINTS_TRIED {
            let mut point = Point::new(&self.reading, seed);
            point.labels = labels;
            let evaluator = &mut Evaluator::new(&point, self.definitions);
            let (a, b) = (self.value(left, evaluator)?, self.value(right, evaluator)?);
            work += evaluator.work;
            match agree(&a, relation, &b)? {
                Some(false) => {
                    return Ok(Comparison::Wrong(self.counterexample(
                        &point,
                        [left, right],
                        &a,
                        &b,
                    )));
                }
                Some(true) => {
                    agreed += 1;
                    seen.insert(point.draw("y", "y").cells[0].value() == 1.0);
                }
                None => {}
            }
            if agreed >= POINTS_WANTED || agreed >= POINTS_NEEDED && work > CHEAP {
                break;
            }
            ensure!(work < MAX_WORK, "计算量太大");
        }
        // In ln xy = ln x + ln y, y is no label. The step then has to hold for every real y.
        if labels && seen.len() < 2 {
            return self.search(left, relation, right, false);
        }
        ensure!(
            agreed >= POINTS_NEEDED,
            "在随机取的点上几乎总算不出有限的值（除以 0、负数的对数或溢出）"
        );
        Ok(Comparison::Holds)
    }

    fn counterexample(&self, point: &Point, sides: [usize; 2], a: &Matrix, b: &Matrix) -> String {
        let sides = || sides.iter().filter_map(|side| self.sides[*side].as_ref());
        let parts: Vec<_> = sides()
            .flat_map(|side| self.definitions.expand(side))
            .collect();
        let bound: Vec<_> = parts
            .iter()
            .filter(|p| matches!(p.op, Op::Fold(_) | Op::At | Op::Limit))
            .map(|p| &p.args[1])
            .collect();
        let mut shown: Vec<Expr> = Vec::new();
        for part in parts.iter().filter(|part| !bound.contains(part)) {
            let names = match part.name() {
                Some("ℓ" | "L" | "J" | "H") if self.reading.coin => vec!["k", "n"],
                Some("ℓ" | "L" | "J" | "H") => vec!["θ", "X", "y"],
                Some("g") => vec!["z"],
                Some("x") if point.m > 1 => vec!["X"],
                Some("e" | "π") if part.args.is_empty() => vec![],
                Some(name) if name.starts_with(char::is_alphabetic) => vec![name],
                _ => vec![],
            };
            let numbered = part.args.iter().all(|index| index.count().is_some());
            for name in names {
                let own = numbered && part.name() == Some(name);
                let variable = if own { (*part).clone() } else { symbol(name) };
                shown.extend((!shown.contains(&variable)).then_some(variable));
            }
        }
        let describe = |variable: &Expr| {
            let value = Evaluator::new(point, self.definitions)
                .variable(variable)
                .ok()?;
            let indices = variable
                .args
                .iter()
                .filter_map(Expr::count)
                .map(|index| format!("_{index}"));
            Some(format!(
                "{}{} = {value}",
                variable.name()?,
                indices.collect::<String>()
            ))
        };
        let values: Vec<_> = shown.iter().filter_map(describe).collect();
        let digits = if a.to_string() == b.to_string() {
            17
        } else {
            6
        };
        let at = if values.is_empty() {
            String::new()
        } else {
            format!("{} 时，", values.join("，"))
        };
        format!("反例：{at}左边 = {a:.digits$}，右边 = {b:.digits$}")
    }
}

/// Whether the relation holds between two values, or `None` if they are too poorly known to say.
fn agree(a: &Matrix, relation: Relation, b: &Matrix) -> Result<Option<bool>> {
    let is_zero = |side: &Matrix| side.number().is_ok_and(|n| n.value() == 0.0);
    ensure!(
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
