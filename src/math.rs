//! The sigmoid and its relatives, one value at a time.

use crate::Result;
use crate::error::ensure;
// The usual eˣ and ln(1 + x), in a form that the processor can apply to several rows at once.
use crate::solver::{exp, ln_1p};

/// g(z) = 1 / (1 + e⁻ᶻ), the probability of class 1 at score z (chapter 1).
///
/// Like `f64::exp`, it passes NaN through.
///
/// ```
/// assert_eq!(logitbook::math::sigmoid(0.0), 0.5);
/// ```
#[inline(always)]
pub fn sigmoid(z: f64) -> f64 {
    // For a very negative z, e⁻ᶻ would overflow. There the top and the bottom are both multiplied
    // by eᶻ, which gives eᶻ / (eᶻ + 1). Either way, the only power needed is e^(−|z|).
    let power = exp(-z.abs());
    let top = if z >= 0.0 { 1.0 } else { power };
    top / (1.0 + power)
}

/// ln(p / (1 − p)), the log-odds: the inverse of [`sigmoid`] (chapter 1).
///
/// Fails unless 0 < p < 1.
///
/// ```
/// use logitbook::math::{logit, sigmoid};
/// assert!((logit(sigmoid(2.0))? - 2.0).abs() < 1e-12);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn logit(p: f64) -> Result<f64> {
    ensure!(
        p > 0.0 && p < 1.0,
        "logit 需要一个严格介于 0 和 1 之间的概率，收到的是 {p}。"
    );
    // Near one half the odds round to 1; the equal form 2 artanh(2p − 1) keeps the digits.
    Ok(if (0.25..=0.75).contains(&p) {
        2.0 * (2.0 * p - 1.0).atanh()
    } else {
        (p / (1.0 - p)).ln()
    })
}

/// ln(1 + eᶻ) without overflow, so that ln g(z) = −softplus(−z) (chapter 3).
///
/// ```
/// assert_eq!(logitbook::math::softplus(1e4), 1e4);
/// ```
#[inline(always)]
pub fn softplus(z: f64) -> f64 {
    // The equal form max(z, 0) + ln(1 + e^(−|z|)) has no power that can overflow.
    z.max(0.0) + ln_1p(exp(-z.abs()))
}

/// A draw from the normal distribution with mean 0 and deviation 1, by Box and Muller (appendix A).
///
/// ```
/// use logitbook::prelude::*;
/// let mut rng = Rng::with_seed(7);
/// let mean = (0..10_000).map(|_| standard_normal(&mut rng)).sum::<f64>() / 10_000.0;
/// assert!(mean.abs() < 0.05);
/// ```
pub fn standard_normal(rng: &mut fastrand::Rng) -> f64 {
    let radius = (-2.0 * (1.0 - rng.f64()).ln()).sqrt();
    radius * (std::f64::consts::TAU * rng.f64()).cos()
}
