//! Seeded inputs that follow an exercise's hand-picked ones, so that every argument varies over
//! its whole range. Each has two digits, to be read in a verdict and worked on paper.

use fastrand::Rng;

use super::Vector;

pub(super) struct Draws(Rng);

/// The cases that `case` makes when given each of these lengths, the shortest first.
pub(super) fn drawn<T>(mut case: impl FnMut(&mut Draws, usize) -> T) -> Vec<T> {
    const LENGTHS: [usize; 18] = [2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 7, 7, 7, 9, 9, 90];
    let mut draws = Draws(Rng::with_seed(1));
    LENGTHS.map(|length| case(&mut draws, length)).into()
}

/// Both signs of sizes from 0.1 up to `most`, each about a quarter above the last.
pub(super) fn ladder(most: f64) -> impl Iterator<Item = f64> {
    let sizes = (0..).map(|rung| two_digits(0.1 * 1.25_f64.powi(rung)));
    let sizes = sizes.take_while(move |&size| size <= most);
    sizes.flat_map(|size| [size, -size])
}

pub(super) fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

impl Draws {
    /// Between the two, with every order of magnitude as likely as any other.
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        two_digits(least * (most / least).powf(self.0.f64()))
    }

    /// Of either sign, and of any size from a ten-thousandth of `most` up.
    pub fn signed(&mut self, most: f64) -> f64 {
        (2.0 * self.label() - 1.0) * self.between(most / 1e4, most)
    }

    /// From 0.002 to 0.998, often near an end.
    pub fn probability(&mut self) -> f64 {
        let small = self.between(0.002, 0.5);
        if self.0.bool() { small } else { 1.0 - small }
    }

    pub fn label(&mut self) -> f64 {
        f64::from(self.0.bool())
    }

    /// A whole number below `end`.
    pub fn below(&mut self, end: usize) -> usize {
        self.0.usize(..end)
    }

    pub fn vector(&mut self, length: usize, each: impl Fn(&mut Self) -> f64) -> Vector {
        Vector::from_shape_simple_fn(length, || each(self))
    }

    /// A vector of [`signed`](Self::signed) values up to 1,000.
    pub fn numbers(&mut self, length: usize) -> Vector {
        self.vector(length, |draws| draws.signed(1e3))
    }
}
