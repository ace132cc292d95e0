//! A seeded random value for every free letter.

use std::cell::RefCell;
use std::collections::BTreeMap;

use fastrand::Rng;

use super::jet::Jet;
use super::matrix::{Matrix, sum};
use super::reading::Reading;
use super::real::Real;
use crate::verify::definitions::element_key;
use crate::verify::range::Range;

pub struct Point<'a> {
    pub reading: &'a Reading,
    seed: u64,
    /// The number of samples.
    pub m: usize,
    /// The number of features.
    pub n: usize,
    /// The numbers drawn so far, by key, each with the range that it may be moved in.
    pub drawn: RefCell<BTreeMap<String, Vec<(f64, Range)>>>,
}

impl<'a> Point<'a> {
    /// Unless the chain says otherwise, m is neither n nor n + 1, so a missing transpose cannot fit.
    pub fn new(reading: &'a Reading, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let n = match (reading.features, reading.samples) {
            (Some(n), _) => n,
            _ if !reading.vectors => 1,
            (_, Some(m @ 2..)) => m + 1,
            _ => rng.u32(2..=3) as usize,
        };
        Self::sized(
            reading,
            seed,
            reading.samples.unwrap_or(n + rng.u32(2..=3) as usize),
            n,
        )
    }

    pub fn sized(reading: &'a Reading, seed: u64, m: usize, n: usize) -> Self {
        let drawn = RefCell::default();
        Self {
            reading,
            seed,
            m,
            n,
            drawn,
        }
    }

    /// The same numbers for the same name, in whatever order the names are asked for.
    fn rng(&self, key: &str) -> Rng {
        let mix = |seed: u64, byte: u8| Rng::with_seed(seed ^ u64::from(byte)).u64(..);
        Rng::with_seed(key.bytes().fold(Rng::with_seed(self.seed).u64(..), mix))
    }

    /// Mostly moderate, and now and then far from the sigmoid's middle.
    fn scale(&self) -> f64 {
        let far = if self.seed.is_multiple_of(2) {
            24.0
        } else {
            1000.0
        };
        [2.0, 3.0, 1.0, 2.0, 5.0, 0.2, far][self.seed as usize % 7]
    }

    /// A number in `range`, and never 0 unless that is listed. At every fourth point all are
    /// positive, and at half of those below 1, so that logarithms are defined somewhere.
    fn number(&self, rng: &mut Rng, range: &Range) -> f64 {
        let share = f64::from(rng.u32(1..1000)) / 1000.0;
        let size = if self.seed % 8 == 4 {
            share
        } else {
            share * self.scale()
        };
        let sign = if self.seed.is_multiple_of(4) || rng.bool() {
            1.0
        } else {
            -1.0
        };
        match range {
            Range::Set(values) => values[rng.u32(..values.len() as u32) as usize],
            Range::Between(low, high) => {
                match [low.value, high.value].map(|end| end.is_finite().then_some(end)) {
                    [Some(low), Some(high)] if self.scale() > 5.0 => {
                        (low + high) / 2.0 + sign * (high - low) * (0.5 - share.powi(4) / 2.0)
                    }
                    [Some(low), Some(high)] => low + share * (high - low),
                    [Some(low), None] => low + size,
                    [None, Some(high)] => high - size,
                    [None, None] => sign * size,
                }
            }
            Range::Vector | Range::Matrix => sign * size,
        }
    }

    /// `count` numbers under `key`. The range of each is asked for by its position.
    fn numbers(&self, key: &str, count: usize, range: impl Fn(usize) -> Range) -> Vec<Jet> {
        let mut drawn = self.drawn.borrow_mut();
        let numbers = drawn.entry(key.to_owned()).or_insert_with(|| {
            let rng = &mut self.rng(key);
            (0..count)
                .map(range)
                .map(|range| (self.number(rng, &range), range))
                .collect()
        });
        numbers.iter().map(|(value, _)| Jet::from(*value)).collect()
    }

    /// The range of an element, or else of its letter.
    pub fn range_of(&self, name: &str, key: &str) -> Range {
        let ranges = &self.reading.ranges;
        let usual = match name {
            _ if name == "h" || name.starts_with("P(") => Range::PROBABILITY,
            _ => Range::REAL,
        };
        ranges
            .get(key)
            .or(ranges.get(name))
            .cloned()
            .unwrap_or(usual)
    }

    /// The length of x, and of any free vector.
    pub fn dimension(&self) -> usize {
        self.n + usize::from(self.reading.with_one)
    }

    /// The values that a free index takes, and a sum without limits runs over.
    pub fn range(&self, index: &str) -> (usize, usize) {
        let reading = self.reading;
        if reading.sample_indices.contains(index) {
            return (1, self.m);
        }
        let from_one = reading.mentions(&["w", "λ"]) && reading.vectors;
        let last = if reading.vectors {
            self.n
        } else {
            self.whole("n", 2, 9).value() as usize
        };
        (from_one.into(), last)
    }

    fn whole(&self, name: &str, from: usize, to: usize) -> Jet {
        let declared = self.range_of(name, name);
        let all = || (from..=to).map(|value| value as f64);
        let mut values: Vec<_> = all().filter(|value| declared.contains(*value)).collect();
        if values.is_empty() {
            values.extend(all());
        }
        self.numbers(name, 1, |_| Range::Set(values.clone()))
            .remove(0)
    }

    /// The value of `name`. `key` is the name with its indices: a₁ and a₂ are unrelated.
    pub fn draw(&self, name: &str, key: &str) -> Matrix {
        let (reading, d, width) = (self.reading, self.dimension(), self.n + 1);
        let element = |name, at: usize| self.range_of(name, &element_key(name, &[at as i64]));
        let only = |value| Range::Set(vec![value]);
        let matrix = |rows, columns, range: &dyn Fn(usize) -> Range| {
            let cells = self.numbers(key, rows * columns, range);
            Matrix {
                rows,
                columns,
                cells,
            }
        };
        let free = |rows, columns| matrix(rows, columns, &|_| self.range_of(name, key));
        let has_no_intercept =
            reading.through_origin || reading.scalar_theta && !reading.has_intercept();
        match name {
            "θ" => matrix(width, 1, &|j| match j {
                0 if has_no_intercept => only(0.0),
                0 if reading.has_intercept() => element("b", 0),
                _ if reading.mentions(&["w"]) => element("w", j),
                _ => element("θ", j),
            }),
            "X" => matrix(self.m, width, &|at| match at % width {
                0 => only(1.0),
                j => element("x", j),
            }),
            "y" | "h" => matrix(self.m, 1, &|at| element(name, at + 1)),
            _ if reading.sample_counts.contains(key) => (self.m as f64).into(),
            _ if reading.feature_counts.contains(key) => (self.n as f64).into(),
            "n" if key == name && !reading.counts.is_empty() => self.whole(name, 2, 9).into(),
            "e" if key == name => Jet::from(1.0).exp().into(),
            "π" if key == name => Real::rounded(std::f64::consts::PI, 0.0).into(),
            "I" if key == name && reading.vectors => Matrix::diagonal(&vec![1.0.into(); d]),
            "I" if key == name => 1.0.into(),
            _ if name.starts_with('Σ') => {
                let root = free(d, d);
                let product = |r, c| sum((0..d).map(|k| root.at(r, k).mul(root.at(c, k))));
                Matrix::new(d, d, |r, c| product(r, c).add(&f64::from(r == c).into()))
            }
            _ if self.range_of(name, key) == Range::Matrix => free(d, d),
            _ if key == name && reading.counts.contains(name) => {
                let (from, to) = self.range(name);
                self.whole(name, from, to).into()
            }
            _ if reading.free_vectors.contains(name) => free(d, 1),
            _ => free(1, 1),
        }
    }

    /// An arbitrary smooth function of `arguments`, of either sign: the same one for the same name.
    pub fn any_function(&self, name: &str, arguments: &[Matrix]) -> Matrix {
        let rng = &mut self.rng(&format!("{name}()"));
        let mut line = || {
            let cells = arguments.iter().flat_map(|argument| &argument.cells);
            let slopes = sum(cells.map(|cell| cell.mul(&(rng.f64() - 0.3).into())));
            slopes.add(&(2.0 * rng.f64() - 0.5).into())
        };
        let (u, v, w) = (line(), line(), line());
        let bump = u.mul(&u).add(&1.0.into()).recip();
        bump.add(&v.mul(&w)).into()
    }
}
