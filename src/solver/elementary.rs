//! eˣ and ln(1 + x) as plain arithmetic, on the ranges that the sigmoid and softplus need.
//!
//! The standard library calls the system's versions, one value at a time. These have no call and
//! no branch, so a loop over them compiles to vector instructions. Both are within a few units in
//! the last place.

use std::f64::consts::{LN_2, LOG2_E};

/// eˣ for x ≤ 0, as 2ᵏ·eʳ with x = k ln 2 + r and |r| ≤ ln 2 / 2.
#[inline(always)]
pub(crate) fn exp(x: f64) -> f64 {
    // Adding 1.5·2⁵² rounds to an integer and leaves that integer in the low bits.
    const ROUND: f64 = (3_u64 << 51) as f64;
    // ln 2 in two parts. The first is short enough that k times it is exact.
    const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 32 << 32);
    const LN_2_LOW: f64 = 4.749_325_039_031_672_6e-7;
    // 2ᵏ is built 2⁶⁴ times too large, because the result may be subnormal.
    const UNSHIFT: f64 = 1.0 / (1_u128 << 64) as f64;
    const TAYLOR: [f64; 12] = {
        let (mut terms, mut i) = ([0.5; 12], 1);
        while i < terms.len() {
            terms[i] = terms[i - 1] / (i + 2) as f64;
            i += 1;
        }
        terms
    };

    // e⁻⁷⁵⁰ already rounds to 0. Unlike `max`, the comparison lets NaN through.
    let x = if x < -750.0 { -750.0 } else { x };
    let rounded = x * LOG2_E + ROUND;
    let k = rounded - ROUND;
    let r = x - k * LN_2_HIGH - k * LN_2_LOW;
    let power = f64::from_bits(rounded.to_bits().wrapping_add(1023 + 64) << 52);
    (1.0 + (r + r * r * polynomial(&TAYLOR, r))) * power * UNSHIFT
}

/// ln(1 + x) for 0 ≤ x ≤ 1, as 2(s + s³/3 + s⁵/5 + …) with s = x / (2 + x) ≤ 1/3.
#[inline(always)]
pub(crate) fn ln_1p(x: f64) -> f64 {
    const SERIES: [f64; 16] = {
        let (mut terms, mut i) = ([0.0; 16], 0);
        while i < terms.len() {
            terms[i] = 2.0 / (2 * i + 3) as f64;
            i += 1;
        }
        terms
    };

    // 2s = x − xs, which keeps the leading term exact.
    let s = x / (2.0 + x);
    x - s * (x - s * s * polynomial(&SERIES, s * s))
}

/// ∑ cᵢxⁱ by Horner's rule on four terms at a time, which the processor can overlap.
#[inline(always)]
fn polynomial<const N: usize>(c: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let four = |i: usize| (c[i] + c[i + 1] * x) + (c[i + 2] + c[i + 3] * x) * square;
    let mut sum = four(N - 4);
    for i in (0..N / 4 - 1).rev() {
        sum = sum * (square * square) + four(4 * i);
    }
    sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_agree_with_the_standard_library() {
        let mut rng = fastrand::Rng::with_seed(1);
        let ulps = |a: f64, b: f64| a.to_bits().abs_diff(b.to_bits());
        for _ in 0..100_000 {
            let x = -(rng.f64() * 16.0 - 9.0).exp();
            assert!(ulps(super::exp(x), x.exp()) <= 2, "exp({x})");
            let e = x.exp();
            assert!(ulps(super::ln_1p(e), e.ln_1p()) <= 2, "ln_1p({e})");
        }
        assert_eq!(super::exp(0.0), 1.0);
        assert_eq!(super::exp(f64::NEG_INFINITY), 0.0);
        assert!(super::exp(f64::NAN).is_nan());
    }
}
