//! A number with a bound on its rounding error, so that a comparison needs no tuned tolerance.

use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy)]
pub struct Real {
    pub value: f64,
    pub error: f64,
}

impl Real {
    pub const fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    /// The result of one operation whose operands already cost it `error`.
    pub fn rounded(value: f64, error: f64) -> Self {
        let error = error + f64::EPSILON * value.abs();
        Self { value, error }
    }

    /// A result that is not 0 in exact arithmetic. If it underflows, nothing is known of it.
    fn nonzero(value: f64, error: f64) -> Self {
        Self::rounded(
            if value.abs() < 1e-290 {
                f64::NAN
            } else {
                value
            },
            error,
        )
    }

    pub fn is_finite(self) -> bool {
        self.value.is_finite() && self.error.is_finite()
    }

    /// The relative error, or NaN where it is too large for a first-order bound to hold.
    fn relative_error(self) -> f64 {
        small(self.error / self.value.abs())
    }

    pub fn exp(self) -> Self {
        let value = self.value.exp();
        Self::nonzero(value, value * small(self.error))
    }

    pub fn ln(self) -> Self {
        Self::rounded(self.value.ln(), self.relative_error())
    }

    pub fn pow(self, exponent: Self) -> Self {
        let (base, n) = (self.value, exponent.value);
        if matches!(n, 0.0 | 1.0 | 2.0) && exponent.error < 1e-14 {
            return (0..n as u8).fold(Self::exact(1.0), |power, _| power * self);
        }
        let value = base.powf(n);
        if base == 0.0 {
            return Self::rounded(value, self.error.powf(n));
        }
        let relative = n.abs() * self.relative_error() + base.abs().ln().abs() * exponent.error;
        Self::nonzero(value, value.abs() * small(relative))
    }

    pub fn recip(self) -> Self {
        self.pow(Self::exact(-1.0))
    }
}

fn small(error: f64) -> f64 {
    if error < 0.01 { error } else { f64::NAN }
}

impl Add for Real {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::rounded(self.value + other.value, self.error + other.error)
    }
}

impl Neg for Real {
    type Output = Self;
    fn neg(self) -> Self {
        let value = -self.value;
        Self { value, ..self }
    }
}

impl Sub for Real {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Real {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.value, other.value);
        let error = a.abs() * other.error + (b.abs() + other.error) * self.error;
        if a == 0.0 || b == 0.0 {
            Self::rounded(a * b, error)
        } else {
            Self::nonzero(a * b, error)
        }
    }
}
