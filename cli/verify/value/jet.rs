//! Automatic differentiation, forward and to any small order.
//!
//! Each derivative being taken owns an infinitesimal εₖ with εₖ² = 0. Adding εₖ to a variable and
//! reading the coefficient of εₖ in the result gives the derivative, exact but for rounding.

use super::real::Real;

/// Entry `s` is the coefficient of the product of those εₖ whose bit k is set in `s`.
#[derive(Clone)]
pub struct Jet(Vec<Real>);

const ZERO: Real = Real::exact(0.0);

impl From<Real> for Jet {
    fn from(real: Real) -> Self {
        Self(vec![real])
    }
}

impl From<f64> for Jet {
    fn from(value: f64) -> Self {
        Real::exact(value).into()
    }
}

impl Jet {
    pub fn epsilon(k: usize) -> Self {
        let mut terms = vec![ZERO; 2 << k];
        terms[1 << k] = Real::exact(1.0);
        Self(terms)
    }

    /// The coefficient of εₖ, which must be the last infinitesimal in use.
    pub fn slope(&self, k: usize) -> Self {
        match self.0.get(1 << k..) {
            Some(upper @ [_, ..]) => Self(upper.to_vec()),
            // Zero, unless the value itself is undefined.
            _ => Self::from(self.real() * ZERO),
        }
    }

    pub fn real(&self) -> Real {
        self.0[0]
    }

    pub fn value(&self) -> f64 {
        self.0[0].value
    }

    pub fn neg(&self) -> Self {
        Self(self.0.iter().map(|&term| -term).collect())
    }

    pub fn add(&self, other: &Self) -> Self {
        let (mut sum, shorter) = if self.0.len() >= other.0.len() {
            (self.clone(), other)
        } else {
            (other.clone(), self)
        };
        for (term, &more) in sum.0.iter_mut().zip(&shorter.0) {
            *term = *term + more;
        }
        sum
    }

    pub fn mul(&self, other: &Self) -> Self {
        let mut product = vec![ZERO; self.0.len().max(other.0.len())];
        for (s, &a) in self.0.iter().enumerate() {
            for (t, &b) in other.0.iter().enumerate() {
                if s & t == 0 {
                    product[s | t] = product[s | t] + a * b;
                }
            }
        }
        Self(product)
    }

    /// f(self) by Taylor's formula, where `derivative(r)` is the r-th derivative of f at the value.
    fn apply(&self, derivative: impl Fn(u32) -> Real) -> Self {
        let mut result = Self::from(derivative(0));
        let mut offset = self.clone();
        offset.0[0] = ZERO;
        let mut power = Self::from(1.0);
        for order in 1..=self.0.len().ilog2() {
            power = power
                .mul(&offset)
                .mul(&Real::exact(order.into()).recip().into());
            result = result.add(&power.mul(&derivative(order).into()));
        }
        result
    }

    pub fn exp(&self) -> Self {
        self.apply(|_| self.real().exp())
    }

    pub fn ln(&self) -> Self {
        let x = self.real();
        self.apply(|order| match order {
            0 => x.ln(),
            _ => power_rule(x, Real::exact(-1.0), order - 1),
        })
    }

    pub fn pow(&self, exponent: &Self) -> Self {
        match exponent.0[..] {
            [constant] => self.apply(|order| power_rule(self.real(), constant, order)),
            _ => self.ln().mul(exponent).exp(),
        }
    }

    pub fn recip(&self) -> Self {
        self.pow(&Self::from(-1.0))
    }

    pub fn abs(&self) -> Self {
        if self.value() < 0.0 {
            self.neg()
        } else {
            self.clone()
        }
    }
}

/// The derivative of xⁿ of the given order.
fn power_rule(x: Real, n: Real, order: u32) -> Real {
    let lowered = |by: u32| {
        if by == 0 {
            n
        } else {
            n - Real::exact(by.into())
        }
    };
    let factor = (0..order).fold(Real::exact(1.0), |factor, by| factor * lowered(by));
    if factor.value == 0.0 {
        factor
    } else {
        factor * x.pow(lowered(order))
    }
}
