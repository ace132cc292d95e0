//! Every value is a matrix: a number is 1 × 1 and a vector is a column.

use std::fmt;

use anyhow::Result;

use super::jet::Jet;

/// The error of an operation on values whose shapes do not fit.
#[derive(Debug)]
pub struct Misfit(pub String);

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Misfit {}

macro_rules! fits {
    ($condition:expr, $($message:tt)+) => {
        anyhow::ensure!($condition, $crate::verify::value::Misfit(format!($($message)+)))
    };
}
pub(crate) use fits;

#[derive(Clone)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub cells: Vec<Jet>,
}

impl<T: Into<Jet>> From<T> for Matrix {
    fn from(number: T) -> Self {
        Self::column(vec![number.into()])
    }
}

impl Matrix {
    pub fn new(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> Jet) -> Self {
        let cells = (0..rows * columns)
            .map(|at| cell(at / columns, at % columns))
            .collect();
        Self {
            rows,
            columns,
            cells,
        }
    }

    pub fn column(cells: Vec<Jet>) -> Self {
        Self {
            rows: cells.len(),
            columns: 1,
            cells,
        }
    }

    pub fn diagonal(cells: &[Jet]) -> Self {
        let cell = |r: usize, c| if r == c { cells[r].clone() } else { 0.0.into() };
        Self::new(cells.len(), cells.len(), cell)
    }

    pub fn at(&self, row: usize, column: usize) -> &Jet {
        &self.cells[row * self.columns + column]
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    pub fn size(&self) -> String {
        format!("{}×{}", self.rows, self.columns)
    }

    pub fn is_number(&self) -> bool {
        self.cells.len() == 1
    }

    /// Whether it is a row, a column or a number.
    pub fn is_vector(&self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    pub fn number(&self) -> Result<&Jet> {
        fits!(
            self.is_number(),
            "这里应当是一个数，却是 {} 的矩阵",
            self.size()
        );
        Ok(&self.cells[0])
    }

    /// Itself, for an operation that is done cell by cell and would mean something else for a matrix.
    pub fn vector(&self) -> Result<&Self> {
        fits!(
            self.is_vector(),
            "这里应当是数或向量，却是 {} 的矩阵",
            self.size()
        );
        Ok(self)
    }

    pub fn map(&self, f: impl Fn(&Jet) -> Jet) -> Self {
        let cells = self.cells.iter().map(f).collect();
        Self { cells, ..*self }
    }

    /// Cell by cell. A number pairs with every cell.
    pub fn zip(&self, other: &Self, f: impl Fn(&Jet, &Jet) -> Jet) -> Result<Self> {
        Ok(match (&self.cells[..], &other.cells[..]) {
            ([a], _) => other.map(|b| f(a, b)),
            (_, [b]) => self.map(|a| f(a, b)),
            (a, b) => {
                fits!(
                    self.shape() == other.shape(),
                    "{} 与 {} 的形状不同",
                    self.size(),
                    other.size()
                );
                let cells = a.iter().zip(b).map(|(a, b)| f(a, b)).collect();
                Self { cells, ..*self }
            }
        })
    }

    /// `1 − h` and `Xw + b` are accepted, but not a matrix plus a number.
    pub fn add(&self, other: &Self) -> Result<Self> {
        fits!(
            self.is_vector() == other.is_vector(),
            "{} 与 {} 不能相加",
            self.size(),
            other.size()
        );
        self.zip(other, Jet::add)
    }

    pub fn mul(&self, other: &Self) -> Result<Self> {
        if self.is_number() || other.is_number() {
            return self.zip(other, Jet::mul);
        }
        fits!(
            self.columns == other.rows,
            "{} 与 {} 不能相乘",
            self.size(),
            other.size()
        );
        let cell = |r, c| sum((0..self.columns).map(|k| self.at(r, k).mul(other.at(k, c))));
        Ok(Self::new(self.rows, other.columns, cell))
    }

    pub fn transpose(&self) -> Self {
        Self::new(self.columns, self.rows, |r, c| self.at(c, r).clone())
    }

    /// `self` above `other`.
    pub fn stack(mut self, other: Self) -> Result<Self> {
        fits!(
            self.columns == other.columns,
            "{} 与 {} 拼不成矩阵",
            self.size(),
            other.size()
        );
        self.rows += other.rows;
        self.cells.extend(other.cells);
        Ok(self)
    }

    /// The inverse, by Gauss–Jordan elimination with partial pivoting.
    pub fn invert(&self) -> Result<Self> {
        let n = self.rows;
        fits!(n == self.columns, "{} 不是方阵", self.size());
        let identity = Self::diagonal(&vec![1.0.into(); n]);
        let joined = self.cells.chunks(n).zip(identity.cells.chunks(n));
        let mut rows: Vec<_> = joined.map(|(a, b)| [a, b].concat()).collect();
        for k in 0..n {
            let size = |r: &usize| rows[*r][k].value().abs();
            let best = (k..n)
                .max_by(|a, b| size(a).total_cmp(&size(b)))
                .unwrap_or(k);
            rows.swap(k, best);
            let scale = rows[k][k].recip();
            let pivot: Vec<_> = rows[k].iter().map(|cell| cell.mul(&scale)).collect();
            for row in &mut rows {
                let times = row[k].neg();
                for (cell, along) in row.iter_mut().zip(&pivot) {
                    *cell = cell.add(&along.mul(&times));
                }
            }
            rows[k] = pivot;
        }
        Ok(Self::new(n, n, |r, c| rows[r][n + c].clone()))
    }
}

pub fn sum(terms: impl Iterator<Item = Jet>) -> Jet {
    terms.reduce(|a, b| a.add(&b)).unwrap_or_else(|| 0.0.into())
}

/// Rounds to the formatter's precision, counted in significant digits.
impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let decimals = f.precision().unwrap_or(6) - 1;
        let cell = |jet: &Jet| {
            let rounded = format!("{:.decimals$e}", jet.value() + 0.0)
                .parse()
                .unwrap_or(f64::NAN);
            format!("{rounded:?}").trim_end_matches(".0").to_owned()
        };
        let list = |cells: &[Jet]| cells.iter().map(cell).collect::<Vec<_>>().join(", ");
        match self.shape() {
            (1, 1) => write!(f, "{}", list(&self.cells)),
            (_, 1) => write!(f, "({})", list(&self.cells)),
            _ => {
                let rows: Vec<_> = self.cells.chunks(self.columns).map(list).collect();
                write!(f, "[{}]", rows.join("; "))
            }
        }
    }
}
