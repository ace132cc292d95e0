//! Whether one number may be called about another.

use super::tex::{Token, spell};

/// For a number that is not written in digits, such as 1/3.
const SHARE: f64 = 0.05;

/// Whether `actual` is about `claimed`, which is written as `printed`.
pub fn is_about(actual: f64, claimed: f64, printed: &[Token]) -> bool {
    let printed = spell(printed);
    let printed = printed.trim_start_matches('−');
    let gap = (actual - claimed).abs();
    if printed.starts_with("10^") {
        // An order of magnitude.
        return (actual / claimed).log10().abs() < 0.5;
    }
    gap < tolerance(claimed, printed).unwrap_or(SHARE * claimed.abs())
}

/// For `0.881`, `88%` and `4.5 × 10⁻⁵`.
fn tolerance(claimed: f64, printed: &str) -> Option<f64> {
    let scale = printed.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let digits = printed.strip_suffix(scale)?;
    let written: f64 = digits.parse().ok()?;
    if !matches!(scale, "" | "%") && !scale.starts_with("⋅10^") {
        return None;
    }
    let decimals = digits
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len() as i32);
    let unit = 10_f64.powi(-decimals);
    if written == 0.0 {
        return Some(SHARE.min(unit));
    }
    // The closing zeros of a whole number may or may not be meant.
    let zeros = if decimals == 0 {
        digits.len() - digits.trim_end_matches('0').len()
    } else {
        0
    };
    // A whole unit of the last digit, since the other side may hold rounded numbers itself.
    let tolerance = (unit * 10_f64.powi(zeros as i32))
        .min(written / 10.0)
        .max(unit / 2.0);
    Some(tolerance * claimed.abs() / written)
}
