//! What stands between two unequal values and the verdict that a step is wrong.

use std::collections::BTreeSet;

use super::compare::{Comparison, Sides};
use super::definitions::{Definition, element_key};
use super::expr::{Expr, Op, Relation};
use super::range::Range;
use super::steps::is_probability;
use super::value::ELEMENTARY;

impl Sides<'_> {
    /// The names that their author may have given a meaning in words alone: an undefined function,
    /// a word or an accented letter, or a letter that only one side has.
    pub fn unknown_names(&self, pair: [usize; 2]) -> BTreeSet<String> {
        let (reading, parts) = (&self.reading, self.parts(pair));
        let is_variable = |part: &Expr| {
            part.letter() == Some(&reading.primed)
                || parts.iter().any(|outer| match outer.op {
                    Op::Derivative | Op::Gradient | Op::Fold(_) | Op::At | Op::Limit => {
                        outer.args[1] == *part
                    }
                    Op::Symbol { .. } | Op::Index => outer.args.contains(part),
                    _ => false,
                })
        };
        let is_parameter = |part: &Expr| {
            let mut definitions = parts.iter().filter_map(|outer| self.definitions.own(outer));
            definitions.any(|(_, definition)| definition.parameters.contains(part))
        };
        let on_both_sides = |name: &str| {
            pair.iter().all(|&side| {
                self.parts([side; 2])
                    .iter()
                    .any(|part| part.name() == Some(name))
            })
        };
        let unknown = |part: &&Expr| match &part.op {
            _ if self.definitions.defines(part) || is_variable(part) || is_parameter(part) => None,
            Op::Call(name) => (!ELEMENTARY.contains(&&**name)).then(|| name.clone()),
            Op::Symbol { name, .. } => {
                let is_known = matches!(&**name, "θ" | "w" | "x" | "X" | "y" | "e" | "I")
                    || name == "b" && reading.has_intercept()
                    || name == "π" && part.args.is_empty()
                    || reading.sample_counts.contains(name)
                    || reading.feature_counts.contains(name)
                    || reading.ranges.get(name).is_some_and(Range::is_narrow)
                    || (name.chars().count() == 1 || is_probability(part)) && on_both_sides(name);
                (!is_known || reading.dependents.contains_key(name)).then(|| name.clone())
            }
            _ => None,
        };
        let names = parts.iter().filter_map(unknown);
        names
            .filter(|name| name.starts_with(char::is_alphabetic))
            .collect()
    }

    /// Whether an x among many samples does not say whose it is.
    pub fn has_unnamed_sample(&self, pair: [usize; 2]) -> bool {
        let reading = &self.reading;
        let is_unnamed = |part: &Expr| {
            let of_x = |(_, definition): (_, &Definition)| {
                part.name().is_some()
                    && definition
                        .parameters
                        .iter()
                        .any(|p| p.name().is_some_and(|n| n.starts_with('x')))
            };
            part.name().is_some_and(|name| name.starts_with('x')) && !reading.picks_sample(part)
                || self.definitions.own(part).is_some_and(of_x)
        };
        let mut written = pair
            .iter()
            .flat_map(|&side| &self.written[side])
            .flat_map(Expr::walk);
        reading.samples != Some(1)
            && self
                .parts(pair)
                .iter()
                .any(|part| reading.picks_sample(part))
            && written.any(is_unnamed)
    }

    /// A declaration under which a step that has failed would hold, as TeX.
    pub fn narrower_range(&self, pair: [usize; 2], relation: Relation) -> Option<String> {
        let letters = self.free_letters(pair);
        let for_one = |name: &'_ str| match name {
            "y" => vec![
                Range::labels(),
                Range::Set(vec![-1.0, 1.0]),
                Range::POSITIVE,
            ],
            _ => vec![Range::POSITIVE, Range::NEGATIVE, Range::PROBABILITY],
        };
        let singly = letters
            .iter()
            .flat_map(|name| for_one(name).into_iter().map(|range| (vec![*name], range)));
        let together = [Range::POSITIVE, Range::PROBABILITY].map(|range| (letters.clone(), range));
        let holds = |(names, range): &(Vec<&str>, Range)| {
            let ranges = names.iter().map(|name| (*name, range.clone()));
            matches!(self.search_with(pair, relation, ranges), Comparison::Holds)
        };
        let (names, range) = singly.chain(together).find(holds)?;
        Some(format!("{} {range}", names.join(", ")))
    }

    /// The declarations without which a step that holds would not, as TeX.
    pub fn needed_ranges(&self, pair: [usize; 2], relation: Relation) -> Vec<String> {
        let parts = self.parts(pair);
        let is_used = |key: &str| {
            parts.iter().any(|part| {
                let numbers =
                    Vec::from_iter(part.args.iter().filter_map(Expr::count).map(|n| n as i64));
                part.name()
                    .is_some_and(|name| name == key || element_key(name, &numbers) == key)
            })
        };
        let is_needed = |key: &str| {
            matches!(
                self.search_with(pair, relation, [(key, Range::REAL)]),
                Comparison::Wrong(_)
            )
        };
        let declared = self.definitions.ranges.iter();
        let needed =
            declared.filter(|(key, range)| range.is_narrow() && is_used(key) && is_needed(key));
        needed
            .map(|(key, range)| format!("{key} {range}"))
            .collect()
    }

    /// The letters that are numbers of any size.
    fn free_letters(&self, pair: [usize; 2]) -> Vec<&str> {
        let is_free = |part: &&Expr| part.name() == Some("z") || !self.definitions.defines(part);
        let names = self
            .parts(pair)
            .into_iter()
            .filter(is_free)
            .filter_map(Expr::name);
        let is_number = |name: &&str| {
            name.starts_with(char::is_alphabetic)
                && !matches!(*name, "e" | "π" | "X")
                && !self.reading.counts.contains(*name)
                && (*name == "y" || !self.reading.ranges.contains_key(*name))
        };
        Vec::from_iter(BTreeSet::from_iter(names.filter(is_number)))
    }
}
