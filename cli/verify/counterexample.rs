//! Turns a point where a step fails into one that a reader can check by hand.

use super::compare::Sides;
use super::expr::{Expr, Op, Relation, symbol};
use super::value::{Matrix, Point};

/// Samples and features, fewest first.
const SIZES: [(usize, usize); 5] = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1)];
/// Roundest first.
const ROUND: [f64; 15] = [
    1.0, 2.0, 0.0, -1.0, 0.5, 3.0, -2.0, 0.2, 0.8, 0.1, 5.0, 10.0, -10.0, 100.0, -100.0,
];

impl Sides<'_> {
    /// Such as `y = 1，h = 0.5 时，左边 = 0.5，右边 = −0.5`, with these words for the sides.
    pub fn counterexample(
        &self,
        pair: [usize; 2],
        relation: Relation,
        seed: u64,
        words: [&str; 2],
    ) -> String {
        // A gap that the printed digits would hide is no help.
        let shows = |point: &Point| {
            matches!(self.agree_at(pair, relation, point), Ok(Some(false)))
                && self.values(pair, point).is_some_and(|[a, b]| {
                    let finite = a
                        .cells
                        .iter()
                        .chain(&b.cells)
                        .all(|cell| cell.real().is_finite());
                    finite && format!("{a:.3}") != format!("{b:.3}")
                })
        };
        let small = self.small_points().chain([Point::new(&self.reading, seed)]);
        let point = small.into_iter().find(shows);
        let digits = if point.is_some() { 4 } else { 17 };
        let point = point.unwrap_or_else(|| Point::new(&self.reading, seed));
        let shown = self.shown(pair, &point);
        round(
            &point,
            shown.contains(&symbol("h")) && !shown.contains(&symbol("θ")),
            shows,
        );

        let describe = |variable: &Expr| {
            let value = self.variable_at(variable, &point).ok()?;
            Some(format!("{} = {value:.digits$}", label(variable)?))
        };
        let values = Vec::from_iter(shown.iter().filter_map(describe)).join("，");
        let at = if values.is_empty() {
            values
        } else {
            values + " 时，"
        };
        match self.values(pair, &point) {
            Some([a, b]) => format!(
                "{at}{} = {a:.digits$}，{} = {b:.digits$}",
                words[0], words[1]
            ),
            None => "两边的值不同".to_owned(),
        }
    }

    /// What the shapes in a misfit come from.
    pub fn sizes(&self) -> String {
        let point = Point::new(&self.reading, 0);
        let length = point.dimension();
        match point.m {
            1 => format!("x 和 θ 各有 {length} 个分量时，"),
            m => format!("X 是 {m}×{length}、y 和 h 是 {m}×1 时，"),
        }
    }

    fn values(&self, pair: [usize; 2], point: &Point) -> Option<[Matrix; 2]> {
        let [a, b] = pair.map(|side| self.value_at(side, point).ok());
        Some([a?, b?])
    }

    fn small_points(&self) -> impl Iterator<Item = Point<'_>> {
        let reading = &self.reading;
        // An index into something as long as θ counts from 0, so the samples must not be as many.
        let mut parts = self.written.iter().flatten().flat_map(Expr::walk);
        let has_index = parts.any(|part| part.op == Op::Index);
        let sizes = SIZES
            .into_iter()
            .map(move |(m, n)| (reading.samples.unwrap_or(m), reading.features.unwrap_or(n)));
        let sizes =
            sizes.filter(move |&(m, n)| (reading.vectors || n == 1) && !(has_index && m == n + 1));
        sizes.flat_map(move |(m, n)| {
            [0, 1, 2, 3, 4, 7].map(|seed| Point::sized(reading, seed, m, n))
        })
    }

    /// The letters whose values a reader needs: those that are written, and what ℓ and its kin hide.
    fn shown(&self, pair: [usize; 2], point: &Point) -> Vec<Expr> {
        let parts = self.parts(pair);
        let variables = |ops: fn(&Op) -> bool| {
            let with_variable = parts.iter().filter(move |part| ops(&part.op));
            with_variable.map(|part| &part.args[1]).collect::<Vec<_>>()
        };
        let bound = variables(|op| matches!(op, Op::Fold(_) | Op::At | Op::Limit));
        let moved = variables(|op| matches!(op, Op::Derivative | Op::Gradient));
        let is_written = |part: &Expr| {
            let count = |all: &[&Expr]| all.iter().filter(|other| **other == part).count();
            count(&parts) > count(&moved)
        };
        let has = |name: &str| {
            parts
                .iter()
                .any(|part| part.name() == Some(name) && is_written(part))
        };
        let has_data = point.m > 1 || has("X");
        let score = ["θ", "w", "z"]
            .into_iter()
            .find(|name| has(name))
            .unwrap_or("h");
        let mut shown = Vec::new();
        for &part in parts.iter().filter(|part| !bound.contains(part)) {
            let Some(name) = part.name().filter(|_| self.definitions.own(part).is_none()) else {
                continue;
            };
            let is_free = |index: &Expr| !bound.contains(&index);
            let one = |name: &str| {
                let is_only_sample = self.reading.picks_sample(part) && point.m == 1;
                let indices = &part.args[usize::from(is_only_sample)..];
                let is_one = !has_data && indices.iter().all(is_free);
                symbol(name).op.of(if is_one { indices } else { &[] })
            };
            let x = || if has_data { symbol("X") } else { symbol("x") };
            let found = match name {
                "ℓ" | "L" if self.reading.coin => vec![symbol("k"), symbol("n")],
                "ℓ" | "L" | "J" => vec![symbol("y"), symbol(score)],
                "H" | "W" | "ŷ" => vec![symbol("h")],
                "g" => vec![symbol("z")],
                "e" | "π" | "I" if part.args.is_empty() => vec![],
                "θ" if !is_written(part) && !has_data => vec![one("x")],
                "θ" | "w" if !is_written(part) => vec![x()],
                "θ" | "w" if has("h") || has("ℓ") => vec![symbol(name), x()],
                "x" if has_data => vec![x()],
                _ if name.starts_with(char::is_alphabetic) => vec![one(name)],
                _ => vec![],
            };
            for variable in found {
                shown.extend((!shown.contains(&variable)).then_some(variable));
            }
        }
        let wholes = shown.clone();
        shown.retain(|v| {
            v.args.is_empty() || !wholes.iter().any(|whole| whole.letter() == v.name())
        });
        // Beside x_j = 2, the value of j says nothing.
        let needs_index = shown
            .iter()
            .any(|v| v.args.is_empty() && v.mentions(&["θ", "w", "x", "X"]));
        let is_index = |v: &Expr| {
            parts
                .iter()
                .any(|part| part.name().is_some() && part.args.contains(v))
        };
        shown.retain(|variable| needs_index || !is_index(variable));
        shown
    }
}

/// Moves each drawn number to the roundest value at which the step still fails. With `for_h`, it is
/// h and not the intercept that has to be round.
fn round(point: &Point, for_h: bool, still_fails: impl Fn(&Point) -> bool) {
    let sizes = Vec::from_iter(
        point
            .drawn
            .borrow()
            .iter()
            .map(|(key, all)| (key.clone(), all.len())),
    );
    // Backwards: θ comes last among the keys, and its intercept after its weights.
    let cells = sizes
        .iter()
        .rev()
        .flat_map(|(key, size)| (0..*size).rev().map(move |at| (key, at)));
    for (key, at) in cells.clone().chain(cells) {
        let (was, range) = point.drawn.borrow()[key][at].clone();
        let set = |value| {
            point
                .drawn
                .borrow_mut()
                .get_mut(key)
                .map(|all| all[at].0 = value)
        };
        let first: &[f64] = match &**key {
            "θ" if for_h && at == 0 => &[0.5, 0.2, 0.8].map(|h: f64| (h / (1.0 - h)).ln()),
            "θ" => &[0.0],
            _ => &[],
        };
        let shorter = [0, 1].map(|digits| format!("{was:.digits$e}").parse().unwrap_or(was));
        let candidates = first.iter().chain(&ROUND).chain(&shorter).copied();
        let mut candidates = candidates.filter(|value| range.contains(*value));
        let chosen =
            candidates.find(|&value| value == was || set(value).is_some() && still_fails(point));
        set(chosen.unwrap_or(was));
    }
}

fn label(variable: &Expr) -> Option<String> {
    let index = |index: &Expr| {
        index
            .letter()
            .map(String::from)
            .or(index.count().map(|n| n.to_string()))
    };
    let indices: String = variable.args.iter().map(index).collect::<Option<_>>()?;
    let bar = if indices.is_empty() { "" } else { "_" };
    Some(format!("{}{bar}{indices}", variable.name()?))
}
