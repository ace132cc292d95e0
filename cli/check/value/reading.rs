//! How a chain uses its letters: which are vectors, indices or functions, and of what size.
//!
//! The same `y` is one label in `(y − h)xⱼ` and all of them in `Xᵀ(y − h)`. The choice is made once
//! for a chain, from its notation alone and never by trying what would make it true.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::definitions::Definitions;
use crate::check::expr::{Expr, Join, Op, PRIMED};

/// Larger literal indices are not taken as a size.
const MAX_SIZE: usize = 31;
/// The quantities that each sample has one of.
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
    /// The letter that counts the samples in place of m, as in ∑ᵢ₌₁ᴺ.
    pub sample_count: Option<String>,
    /// Whether something is differentiated with respect to y, which then is no label.
    pub moves_y: bool,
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
            ..Self::default()
        };
        reading.find_indices(&parts);
        reading.find_vectors(&parts);
        reading.find_sizes(&parts);
        reading.find_sample_count(sides, &parts);
        reading.find_dependents(&parts, definitions);
        reading.moves_y =
            (parts.iter()).any(|p| p.op == Op::Derivative && p.args[1].letter() == Some("y"));
        reading.coin = reading.mentions(&["p"]) && !reading.mentions(&["θ", "w", "h", "z", "y"]);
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
            (Op::Symbol { name, .. }, [index]) if name == "x" => index
                .letter()
                .is_some_and(|index| self.sample_indices.contains(index)),
            (Op::Symbol { name, .. }, _) => {
                PER_SAMPLE.contains(&&**name) || matches!(&**name, "x" | "X" | "W")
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
                Op::Call(name) if name == "binom" || name == "factorial" => &part.args[..],
                _ => &[],
            };
            self.counts.extend(letters(counted));
            if self.picks_sample(part) {
                self.sample_indices.extend(letters(&part.args[..1]));
            }
        }
    }

    fn find_vectors(&mut self, parts: &[&Expr]) {
        let mut algebra = self.names.iter().any(|name| name.starts_with('Σ'));
        for part in parts {
            match &part.op {
                Op::Transpose => {}
                Op::Call(name) if name == "norm" => {}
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
            self.free_vectors
                .extend(part.args.first().and_then(Expr::letter).map(String::from));
        }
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
        self.with_one =
            !self.has_intercept() && (self.mentions(&["θ"]) || !self.mentions(&["w", "Σ", "μ"]));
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

    /// Beside the book's own sums only N can take the place of m, as n counts the features.
    fn find_sample_count(&mut self, sides: &[&Expr], parts: &[&Expr]) {
        let is_free = !self.mentions(&["m", "X", "L", "ℓ", "J", "H"]);
        let mut written = sides.iter().flat_map(|side| side.walk());
        let writes_m = written.any(|part| part.letter() == Some("m"));
        self.sample_count = parts
            .iter()
            .find_map(|part| match (&part.op, &part.args[..]) {
                (Op::Fold(_), [_, index, _, to])
                    if self.sample_indices.contains(index.letter()?) =>
                {
                    let count = to.letter()?;
                    (is_free || count == "N" && !writes_m).then(|| count.to_owned())
                }
                _ => None,
            });
    }

    fn find_dependents(&mut self, parts: &[&Expr], definitions: &Definitions) {
        let mut primed_names = BTreeSet::new();
        for part in parts.iter().filter(|part| part.op == Op::Derivative) {
            let (body, variable) = (&part.args[0], &part.args[1]);
            let is_prime = variable.letter() == Some(PRIMED);
            match body.letter() {
                Some(name) if !is_prime || !matches!(name, "t" | "x" | "z" | "p") => {
                    let is_label = name == "y" && self.mentions(&["h", "ℓ", "θ"]);
                    let fixed = matches!(name, "θ" | "w" | "b" | "x" | "X" | "z" | "ŷ" | "c" | "C");
                    if !is_label && !fixed && !definitions.defines(name) && body != variable {
                        let variables = self.dependents.entry(name.to_owned()).or_default();
                        variables.extend((!variables.contains(variable)).then(|| variable.clone()));
                    }
                    primed_names.insert((false, name));
                }
                _ if is_prime => {
                    let inside = definitions
                        .expand(body)
                        .into_iter()
                        .filter_map(Expr::letter);
                    primed_names.extend(inside.map(|name| (true, name)));
                }
                _ => {}
            }
        }
        let candidates = ["z", "t", "x", "p", "θ", "h", "u", "w", "s", "a", "y"];
        let free = |name: &&&str| !primed_names.contains(&(false, **name));
        let mut free = candidates.iter().filter(free);
        let inside = free
            .clone()
            .find(|name| primed_names.contains(&(true, **name)));
        let anywhere = || free.find(|name| self.mentions(&[name]) && **name != "h");
        self.primed = (*inside.or_else(anywhere).unwrap_or(&"z")).to_owned();

        // In df/dt = df/du · du/dt, f depends on t only through u.
        let names: Vec<_> = self.dependents.keys().cloned().collect();
        let rank = |variable: &Expr| match variable.name() {
            Some(name)
                if names.iter().any(|other| other == name) || definitions.user_defines(name) =>
            {
                3
            }
            Some("h") => 2,
            Some("z") => 1,
            _ => 0,
        };
        for variables in self.dependents.values_mut() {
            let nearest = variables.iter().map(rank).max();
            variables.retain(|variable| Some(rank(variable)) == nearest);
        }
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
