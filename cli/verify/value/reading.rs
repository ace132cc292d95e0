//! How a chain uses its letters: which are vectors, indices or functions, and of what size.
//!
//! The same `y` is one label in `(y − h)xⱼ` and all of them in `Xᵀ(y − h)`. The choice is made once
//! for a chain, from its notation alone and never by trying what would make it true.

use std::collections::{BTreeMap, BTreeSet};

use crate::verify::definitions::{Definitions, function_key};
use crate::verify::expr::{Expr, Join, Op, POSITIVE, PRIMED};
use crate::verify::range::Range;

/// Larger literal indices are not taken as a size.
const MAX_SIZE: usize = 31;
/// The numbers that each sample has one of.
const PER_SAMPLE: [&str; 5] = ["y", "h", "z", "ŷ", "ℓ"];

#[derive(Default)]
pub struct Reading {
    pub names: BTreeSet<String>,
    /// Whether θ and x are vectors. Otherwise there is one feature.
    pub vectors: bool,
    /// Whether θ is the one weight of z = θx.
    pub scalar_theta: bool,
    /// m and n, where the chain settles them.
    pub samples: Option<usize>,
    pub features: Option<usize>,
    /// Whether x starts with x₀ = 1, on a side that names neither θ nor b.
    pub with_one: bool,
    /// Whether bare L and ℓ are the coin's.
    pub coin: bool,
    pub free_vectors: BTreeSet<String>,
    pub sample_indices: BTreeSet<String>,
    /// The letters that count the samples, as N does in ∑ᵢ₌₁ᴺ, and those that count the features.
    pub sample_counts: BTreeSet<String>,
    pub feature_counts: BTreeSet<String>,
    /// The notebook's, and labels for y where the book's likelihood is undefined for anything else.
    pub ranges: BTreeMap<String, Range>,
    /// The notebook's names that each sample has a value of.
    pub per_sample: BTreeSet<String>,
    /// Names that are drawn here although they have a definition.
    pub drawn: BTreeSet<String>,
    /// Whether the score is w · x, with no intercept.
    pub through_origin: bool,
    /// Whether the 1 is added to x in writing, as in x̂ = (x; 1).
    pub extends_x: bool,
    /// Letters that stand for whole numbers.
    pub counts: BTreeSet<String>,
    /// Letters that are differentiated without being defined, and what they are functions of.
    pub dependents: BTreeMap<String, Vec<Expr>>,
    /// What a bare prime differentiates by.
    pub primed: String,
}

impl Reading {
    pub fn of(sides: &[&Expr], definitions: &Definitions) -> Self {
        let parts: Vec<&Expr> = sides.iter().flat_map(|s| definitions.expand(s)).collect();
        let mut reading = Self {
            names: parts
                .iter()
                .filter_map(|p| p.name())
                .map(String::from)
                .collect(),
            ranges: definitions.ranges.clone(),
            per_sample: definitions.per_sample.clone(),
            ..Self::default()
        };
        let calls = |name: &str| {
            parts
                .iter()
                .any(|part| matches!(&part.op, Op::Call(f) if f == name))
        };
        if calls(POSITIVE) && !definitions.user_defines(&function_key(POSITIVE)) {
            reading.names.insert("h".into());
        }
        reading.find_indices(&parts);
        reading.find_vectors(&parts);
        reading.find_sizes(&parts);
        reading.find_counts(sides, &parts);
        reading.find_dependents(&parts, definitions);
        reading.coin = reading.mentions(&["p"]) && !reading.mentions(&["θ", "w", "h", "z", "y"]);
        reading.through_origin =
            !definitions.intercept && reading.mentions(&["w"]) && !reading.mentions(&["θ", "b"]);

        let is_the_books =
            |name: &&str| reading.mentions(&[name]) && !definitions.user_defines(name);
        let has_labels = calls("bernoulli") || ["ℓ", "L", "J", "H"].iter().any(is_the_books);
        if has_labels {
            reading
                .ranges
                .entry("y".into())
                .or_insert_with(Range::labels);
        }
        let indexes_y = parts
            .iter()
            .any(|part| part.name() == Some("y") && !part.args.is_empty());
        let below_h = ["θ", "w", "b", "x", "X", "z", "g", "H"];
        let moves_theta = parts.iter().any(|part| part.op == Op::Gradient);
        let is_primed = parts.iter().any(|part| part.letter() == Some(PRIMED));
        let drawn = [
            // A y that is defined is the model's output, but not beside the data.
            ("y", has_labels || indexes_y || reading.mentions(&["X"])),
            // With nothing below it in sight, h may as well be a round number.
            (
                "h",
                !reading.mentions(&below_h)
                    && !moves_theta
                    && !is_primed
                    && !definitions.user_defines("h"),
            ),
            // σ is a standard deviation, unless the chain treats it as the function.
            (
                "σ",
                !calls("σ")
                    && !definitions.user_defines("σ")
                    && !parts.iter().any(|part| {
                        part.op == Op::Derivative && part.args[0].letter() == Some("σ")
                    }),
            ),
        ];
        let drawn = drawn.into_iter().filter(|(_, is_drawn)| *is_drawn);
        reading.drawn = drawn.map(|(name, _)| name.to_owned()).collect();
        reading
    }

    pub fn mentions(&self, any_of: &[&str]) -> bool {
        any_of.iter().any(|name| self.names.contains(*name))
    }

    /// Whether `b` is the intercept, and not any letter.
    pub fn has_intercept(&self) -> bool {
        self.mentions(&["b"]) && self.mentions(&["w", "θ", "X", "z", "h", "ŷ", "ℓ", "J", "L"])
    }

    /// Whether the first index of this symbol picks a sample: x⁽ᵏ⁾, yᵢ, xᵢ, Xᵢⱼ.
    pub fn picks_sample(&self, symbol: &Expr) -> bool {
        match (&symbol.op, &symbol.args[..]) {
            (_, []) => false,
            (Op::Symbol { sample: true, .. }, _) => true,
            (Op::Symbol { name, .. }, [index]) if name == "x" || self.per_sample.contains(name) => {
                index
                    .letter()
                    .is_some_and(|index| self.sample_indices.contains(index))
                    || PER_SAMPLE.contains(&&**name)
            }
            (Op::Symbol { name, .. }, _) => {
                PER_SAMPLE.contains(&&**name)
                    || matches!(&**name, "x" | "X" | "W")
                    || self.per_sample.contains(name)
            }
            _ => false,
        }
    }

    /// The indices of θ, w, x and H that pick a component.
    fn components<'a>(&self, symbol: &'a Expr) -> &'a [Expr] {
        match symbol.name() {
            Some("θ" | "w" | "x" | "X" | "H") => &symbol.args[self.picks_sample(symbol).into()..],
            _ => &[],
        }
    }

    fn find_indices(&mut self, parts: &[&Expr]) {
        let of_theta = |part: &&Expr| {
            matches!(part.name(), Some("θ" | "w")) && letters(&part.args).any(|l| l == "i")
        };
        if !parts.iter().any(of_theta) {
            self.sample_indices.insert("i".into());
        }
        for part in parts {
            let counted = match &part.op {
                Op::Symbol { .. } => &part.args[..],
                Op::Index | Op::Fold(_) => &part.args[1..],
                _ => &[],
            };
            self.counts.extend(letters(counted));
            if self.picks_sample(part) {
                self.sample_indices.extend(letters(&part.args[..1]));
            }
        }
    }

    fn find_vectors(&mut self, parts: &[&Expr]) {
        let shape = |name: &&String| self.ranges.get(*name).cloned();
        let declared = |wanted| {
            self.names
                .iter()
                .filter(move |name| shape(name) == Some(Range::clone(wanted)))
        };
        let mut algebra = self.names.iter().any(|name| name.starts_with('Σ'))
            || declared(&Range::Vector)
                .chain(declared(&Range::Matrix))
                .count()
                > 0;
        self.free_vectors = declared(&Range::Vector).cloned().collect();
        for part in parts {
            match &part.op {
                Op::Transpose => {}
                Op::Call(name) if name == "norm" => {}
                Op::Join(Join::Dot) => {
                    let has = |name| part.walk().iter().any(|part| part.letter() == Some(name));
                    algebra |= (has("w") || has("θ")) && part.mentions(&["x"]);
                    continue;
                }
                Op::Join(Join::Product) => {
                    let after_row = part
                        .args
                        .windows(2)
                        .filter(|pair| pair[0].op == Op::Transpose);
                    self.free_vectors.extend(
                        after_row
                            .filter_map(|pair| pair[1].letter())
                            .map(String::from),
                    );
                    continue;
                }
                _ => continue,
            }
            algebra = true;
            self.free_vectors.extend(part.args.iter().flat_map(terms));
        }
        // A capital is a number or a matrix, and both are tried.
        let ranges = &self.ranges;
        self.free_vectors
            .retain(|name| !is_capital(name) || ranges.get(name) == Some(&Range::Vector));
        // Beside z, h or ℓ, which are defined by θᵀx, θx has lost its transpose.
        let of_the_model = self.mentions(&["z", "h", "L", "ℓ", "J"]);
        let is_theta_x =
            |pair: &[Expr]| pair[0].letter() == Some("θ") && pair[1].name() == Some("x");
        algebra |= of_the_model
            && parts
                .iter()
                .any(|p| p.op == Op::Join(Join::Product) && p.args.windows(2).any(is_theta_x));
        let shows_vector = |part: &&Expr| {
            let components = self.components(part);
            matches!(
                part.op,
                Op::Gradient | Op::Join(Join::Rows | Join::Columns) | Op::Fold(Join::Rows)
            ) || letters(components).next().is_some()
                || part.name() == Some("x") && !components.is_empty()
        };
        self.vectors = algebra || self.mentions(&["X", "H", "W"]) || parts.iter().any(shows_vector);
        let indexed_theta = parts
            .iter()
            .any(|p| p.name() == Some("θ") && !p.args.is_empty());
        self.scalar_theta = !self.vectors && !indexed_theta && self.mentions(&["θ"]);
        self.extends_x = parts.iter().any(|part| {
            let has_one = part.args.iter().any(|item| item.count() == Some(1));
            part.op == Op::Join(Join::Rows)
                && has_one
                && part
                    .args
                    .iter()
                    .any(|item| item.name() == Some("x") && self.components(item).is_empty())
        });
        self.with_one = !self.has_intercept()
            && !self.extends_x
            && (self.mentions(&["θ"]) || !self.mentions(&["w", "Σ", "μ"]));
        if self.vectors {
            let is_vector = |name: &&String| {
                matches!(&***name, "v" | "d" | "δ")
                    || name.starts_with(['θ', 'w', 'Δ'])
                    || algebra && name.starts_with('μ')
            };
            self.free_vectors
                .extend(self.names.iter().filter(is_vector).cloned());
        }
    }

    fn find_sizes(&mut self, parts: &[&Expr]) {
        let largest = |indices: Vec<&Expr>, least| {
            let largest = indices.into_iter().filter_map(Expr::count).max();
            largest.filter(|size| (least..=MAX_SIZE).contains(size))
        };
        let picked: Vec<_> = parts
            .iter()
            .filter(|p| self.picks_sample(p))
            .map(|p| &p.args[0])
            .collect();
        let per_sample = |name: &str| matches!(name, "y" | "h" | "z" | "ŷ");
        let one_sample = picked.is_empty()
            && !self.mentions(&["X", "W", "m"])
            && !self.free_vectors.iter().any(|name| per_sample(name))
            && self
                .names
                .iter()
                .any(|name| per_sample(name) || name == "x" || name == "g");
        if one_sample {
            self.samples = Some(1);
        } else if !self.mentions(&["m"]) {
            self.samples = largest(picked, 2);
        }
        if !self.mentions(&["n"]) {
            self.features = largest(parts.iter().flat_map(|p| self.components(p)).collect(), 1);
        }
        // `let θ = (−4, 1, 2)` has two features.
        for part in parts.iter().filter(|part| part.op == Op::At) {
            let (rows, columns) = written_shape(&part.args[2]);
            let within = |size: usize| Some(size).filter(|size| (1..=MAX_SIZE).contains(size));
            let ones = usize::from(self.with_one);
            match part.args[1].letter() {
                _ if rows < 2 => {}
                Some("θ") => self.features = within(rows - 1),
                Some("w") => self.features = within(rows),
                Some("x") => self.features = within(rows - ones),
                Some("X") => {
                    (self.samples, self.features) =
                        (within(rows), within(columns.saturating_sub(ones)))
                }
                Some("y") => self.samples = within(rows),
                _ => {}
            }
        }
    }

    /// The upper limit of a sum over the samples counts them, unless m is there to do that.
    fn find_counts(&mut self, sides: &[&Expr], parts: &[&Expr]) {
        let writes = |name| sides.iter().any(|side| side.mentions(&[name]));
        let limits = parts
            .iter()
            .filter_map(|part| match (&part.op, &part.args[..]) {
                (Op::Fold(_), [_, index, _, to]) => {
                    Some((index.letter()?, to.letter()?.to_owned()))
                }
                _ => None,
            });
        for (index, count) in limits {
            if !self.sample_indices.contains(index) {
                let picks = |part: &&Expr| letters(self.components(part)).any(|l| l == index);
                if parts.iter().any(picks) && count != "m" && (count == "n" || !writes("n")) {
                    self.feature_counts.insert(count);
                }
            } else if !writes("m") {
                self.sample_counts.insert(count);
            }
        }
        self.sample_counts = &self.sample_counts - &self.feature_counts;
        let has_data = self.mentions(&["X", "W", "ℓ", "L", "J", "H"])
            || parts
                .iter()
                .any(|part| matches!(part.op, Op::Fold(_)) || self.picks_sample(part));
        self.sample_counts
            .extend((has_data || self.vectors).then(|| "m".to_owned()));
        if self.vectors && !self.sample_counts.contains("n") {
            self.feature_counts.insert("n".into());
        }
    }
}

/// A letter such as A, which could be a number or a matrix.
pub fn is_capital(name: &str) -> bool {
    let is_one = name.chars().count() == 1 && name.starts_with(char::is_uppercase);
    is_one && !"XWHLJIΣΔ".contains(name)
}

/// The letters that are terms of `expr`, and so have its shape.
fn terms(expr: &Expr) -> Vec<String> {
    match expr.op {
        Op::Join(Join::Sum) | Op::Negate => expr.args.iter().flat_map(terms).collect(),
        _ => Vec::from_iter(expr.letter().map(String::from)),
    }
}

fn letters(exprs: &[Expr]) -> impl Iterator<Item = String> {
    exprs
        .iter()
        .flat_map(Expr::walk)
        .filter_map(Expr::letter)
        .map(String::from)
}

/// The shape of a vector or matrix whose cells are all written out, and otherwise (0, 0).
fn written_shape(expr: &Expr) -> (usize, usize) {
    let has_dots = expr
        .args
        .iter()
        .any(|arg| matches!(arg.op, Op::Fold(_)) || arg.letter() == Some("w"));
    match expr.op {
        Op::Join(Join::Rows) if !has_dots => (expr.args.len(), written_shape(&expr.args[0]).1),
        Op::Join(Join::Columns) if !has_dots => (1, expr.args.len()),
        Op::Transpose => {
            let (rows, columns) = written_shape(&expr.args[0]);
            (columns, rows)
        }
        _ => (0, 0),
    }
}
