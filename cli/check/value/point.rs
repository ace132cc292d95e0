//! A seeded random value for every free letter.

use fastrand::Rng;

use super::jet::Jet;
use super::matrix::{Matrix, sum};
use super::reading::Reading;
use super::real::Real;

pub struct Point<'a> {
    pub reading: &'a Reading,
    seed: u64,
    /// Whether y is 0 or 1, or else any real number.
    pub labels: bool,
    /// The number of samples.
    pub m: usize,
    /// The number of features.
    pub n: usize,
}

impl<'a> Point<'a> {
    /// Unless the chain says otherwise, m is neither n nor n + 1, so a missing transpose cannot fit.
    pub fn new(reading: &'a Reading, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let n = match (reading.features, reading.samples) {
            (Some(n), _) => n,
            _ if !reading.vectors => 1,
            (_, Some(m @ 2..)) => m + 1,
            _ => rng.usize(2..=3),
        };
        let m = reading.samples.unwrap_or(n + rng.usize(2..=3));
        Self {
            reading,
            seed,
            labels: true,
            m,
            n,
        }
    }

    /// The same numbers for the same name, in whatever order the names are asked for.
    fn rng(&self, key: &str) -> Rng {
        let mix = |seed: u64, byte: u8| Rng::with_seed(seed ^ u64::from(byte)).u64(..);
        Rng::with_seed(key.bytes().fold(Rng::with_seed(self.seed).u64(..), mix))
    }

    /// Three decimals, to make a counterexample easy to retype, and never 0. At every fourth point
    /// all are positive, so that formulas full of logarithms are defined somewhere.
    fn real(&self, rng: &mut Rng, limit: f64) -> f64 {
        let size = (rng.f64() * limit * 1000.0).floor() + 1.0;
        let negative = !self.seed.is_multiple_of(4) && rng.bool();
        if negative {
            -size / 1000.0
        } else {
            size / 1000.0
        }
    }

    /// Mostly moderate, and now and then large enough to leave the sigmoid's middle.
    fn scale(&self) -> f64 {
        [1.0, 2.0, 0.5, 1.0, 3.0, 2.0, 12.0][self.seed as usize % 7]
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
        (from_one.into(), self.letter_n())
    }

    /// n counts features, or else tosses or the like.
    fn letter_n(&self) -> usize {
        if self.reading.vectors {
            self.n
        } else {
            self.rng("n").usize(2..=9)
        }
    }

    /// The value of `name`. `key` is the name with its indices: a₁ and a₂ are unrelated.
    pub fn draw(&self, name: &str, key: &str) -> Matrix {
        let (reading, rng, d) = (self.reading, &mut self.rng(key), self.dimension());
        let mut reals =
            |rows, columns, limit| Matrix::new(rows, columns, |_, _| self.real(rng, limit).into());
        let first = name.chars().next().unwrap_or_default();
        let alone = name.chars().nth(1).is_none_or(|c| !c.is_alphabetic());
        match name {
            "θ" => {
                let mut theta = reals(self.n + 1, 1, self.scale());
                if reading.scalar_theta && !reading.has_intercept() {
                    theta.cells[0] = 0.0.into();
                }
                theta
            }
            "X" => Matrix::new(self.m, self.n + 1, |_, column| {
                Jet::from(if column == 0 {
                    1.0
                } else {
                    self.real(rng, 2.5)
                })
            }),
            "y" if !self.labels => reals(self.m, 1, 3.0),
            "y" => Matrix::new(self.m, 1, |_, _| f64::from(rng.bool()).into()),
            _ if key == "m" || reading.sample_count.as_deref() == Some(key) => {
                (self.m as f64).into()
            }
            "n" if key == name => (self.letter_n() as f64).into(),
            "e" if key == name => Jet::from(1.0).exp().into(),
            "π" if key == name => Real::rounded(std::f64::consts::PI, 0.0).into(),
            "I" if reading.vectors => Matrix::diagonal(&vec![1.0.into(); d]),
            "A" | "B" | "M" if reading.vectors && key == name => reals(d, d, 2.0),
            _ if first == 'Σ' => {
                let root = reals(d, d, 1.0);
                let product = |r, c| sum((0..d).map(|k| root.at(r, k).mul(root.at(c, k))));
                Matrix::new(d, d, |r, c| product(r, c).add(&f64::from(r == c).into()))
            }
            _ if key == name && reading.counts.contains(name) => {
                let (from, to) = self.range(name);
                (rng.usize(from..=to) as f64).into()
            }
            _ if reading.free_vectors.contains(name) => reals(d, 1, 2.0),
            _ if name.starts_with("P(") || alone && "pqthπϕ".contains(first) => {
                (rng.u32(1..1000) as f64 / 1000.0).into()
            }
            _ if alone && "αλσ".contains(first) => self.real(rng, 3.0).abs().into(),
            _ => reals(1, 1, 2.0 * self.scale()),
        }
    }

    /// An arbitrary smooth, positive function of `arguments`: the same one for the same name.
    pub fn any_function(&self, name: &str, arguments: &[Matrix]) -> Matrix {
        let rng = &mut self.rng(&format!("{name}()"));
        let (level, phase) = (Jet::from(1.2 + rng.f64()), Jet::from(6.0 * rng.f64()));
        let cells = arguments.iter().flat_map(|argument| &argument.cells);
        let angle = sum(cells.map(|cell| cell.mul(&(0.3 + rng.f64()).into())));
        level.add(&angle.add(&phase).sin(0)).into()
    }
}
