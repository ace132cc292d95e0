//! Every derivation exercise. Its formulas are written as a reader would type them.

use super::slips::*;
use crate::sections::{self, Section};

pub struct Exercise {
    /// As the first line of its cell has it. It never changes, since readers' lines are saved under it.
    pub id: &'static str,
    /// Where the book derives it.
    pub section: Section,
    pub left: &'static str,
    /// Values that the question gives, as the TeX of a `let`.
    pub given: &'static str,
    /// One of the lines that finish it.
    pub answer: &'static str,
    /// The letters and operations that the last line may have: see `form`. With ±, y is ±1.
    pub uses: &'static str,
    /// What each slip turns the answer into, however early it is made.
    pub slips: &'static [(&'static Slip, &'static str)],
}

pub fn find(id: &str) -> Option<&'static Exercise> {
    ALL.iter().find(|exercise| exercise.id == id)
}

macro_rules! exercises {
    ($($id:literal in $section:ident: $left:literal $(given $given:literal)? => $answer:literal uses $uses:literal {
        $($slip:ident $($wrong:literal)|+;)*
    })+) => {
        pub static ALL: &[Exercise] = &[$(Exercise {
            id: $id,
            section: sections::$section,
            left: $left,
            given: concat!($($given)?),
            answer: $answer,
            uses: $uses,
            slips: &[$($((&$slip, $wrong),)+)*],
        }),+];
    };
}

exercises! {
    "other-class" in SIGMOID: "1 - g(z)" => "g(-z)" uses "g z" {
        EXPONENT_SIGN "g(z)";
        ODD_SIGMOID "-g(z)" | "1 + g(-z)";
        BRACKETS "e^(-z)";
    }
    "log-odds" in LOG_ODDS: "ln(g(z)/(1 - g(z)))" => "z" uses "z" {
        EXPONENT_SIGN "-z";
        ODDS_FOR_LOG "e^z";
        QUOTIENT_OF_LOGS "ln(h)/ln(1-h)";
    }
    "inverse" in LOG_ODDS: "g(ln(p/(1-p)))" => "p" uses "p" {
        EXPONENT_SIGN "1 - p";
        ODDS_FOR_LOG "1/(1 - ln(p/(1-p)))" | "1/(1 + ln((1-p)/p))" | "p/(1-p)";
    }
    "three-samples" in PRODUCT: "prod_(i=1)^3 h_i^(y_i) (1-h_i)^(1-y_i)" given "y = (1, 0, 1)"
        => "h_1 (1-h_2) h_3" uses "h +" {
        SWAPPED "(1-h_1) h_2 (1-h_3)";
        ONE_LABEL "h_1 h_3" | "h_1 h_2 h_3";
        SUM_FOR_PRODUCT "h_1 + (1-h_2) + h_3";
    }
    "by-score" in ONE_SAMPLE: "h^y (1-h)^(1-y)" => "e^(yz)/(1+e^z)" uses "y z e + / ^" {
        SWAPPED "e^((1-y)z)/(1+e^z)";
        ONE_LABEL "h^y";
        BRACKETS "h^y (1-h) - y";
        SCORE_FOR_PROBABILITY "y z + (1-y)(1-z)";
    }
    "softplus-form" in LOG: "y ln g(z) + (1-y) ln(1-g(z))" => "y z - ln(1+e^z)" uses "y z e ln +" {
        SWAPPED "(1-y) z - ln(1+e^z)";
        EXPONENT_SIGN "y z - ln(1+e^(-z))" | "-y z - ln(1+e^z)";
        ONE_LABEL "y ln h";
        LOG_OF_SUM "(y-1) z" | "(2y-1) z";
        QUOTIENT_OF_LOGS "y ln(h)/ln(1-h) + ln(1-h)";
    }
    "coin-log" in LOG: "ln(p^k (1-p)^(n-k))" => "k ln p + (n-k) ln(1-p)" uses "p k n ln + /" {
        PRODUCT_OF_LOGS "k ln(p) (n-k) ln(1-p)";
        LOST_EXPONENT "ln p + ln(1-p)" | "(ln p)^k + (ln(1-p))^(n-k)";
        LOST_LOG "k p + (n-k)(1-p)";
        LOG_OF_SUM "k ln p - (n-k) ln p";
        TAILS "k ln p + n ln(1-p)" | "k ln p + k ln(1-p)";
        BRACKETS "k ln p + n - k ln(1-p)";
    }
    "log-likelihood" in LOG: "ln prod_(i=1)^m h_i^(y_i) (1-h_i)^(1-y_i)"
        => "sum_(i=1)^m (y_i ln h_i + (1-y_i) ln(1-h_i))" uses "y h ln + ∑" {
        PRODUCT_OF_LOGS "prod_i (y_i ln h_i + (1-y_i) ln(1-h_i))" | "sum_i y_i ln(h_i) (1-y_i) ln(1-h_i)";
        LOST_EXPONENT "sum_i (ln h_i + ln(1-h_i))";
        LOST_LOG "sum_i (y_i h_i + (1-y_i)(1-h_i))";
        LOG_OF_SUM "sum_i (2y_i - 1) ln h_i";
        SWAPPED "sum_i (y_i ln(1-h_i) + (1-y_i) ln h_i)";
        ONE_LABEL "sum_i y_i ln h_i";
        LOST_SUM "y_i ln h_i + (1-y_i) ln(1-h_i)";
        STRAY_MEAN "1/m sum_i (y_i ln h_i + (1-y_i) ln(1-h_i))";
    }
    "sigmoid-slope" in SIGMOID_DERIVATIVE: "g'(z)" => "g(z)(1-g(z))" uses "g h z + ^" {
        INNER "-h(1-h)" | "-h^2";
        RECIPROCAL "1 - h" | "h - 1" | "h^2" | "-e^(-z)" | "-e^z";
        EXP_DERIVATIVE "z e^(-z-1) h^2";
        SIGMOID_SLOPE "h(1+h)" | "1 - h^2" | "(1-h)^2" | "h";
        SCORE_FOR_PROBABILITY "z(1-z)";
        EXPONENT_SIGN "e^z h^2";
    }
    "first-factor" in THREE_FACTORS: "d/dh (y ln h + (1-y) ln(1-h))" => "y/h - (1-y)/(1-h)" uses "y h + / ^" {
        INNER "y/h + (1-y)/(1-h)";
        LN_DERIVATIVE "y h - (1-y)(1-h)" | "y h + (1-y)(1-h)";
        ONE_LABEL "y/h";
        SWAPPED "(1-y)/h - y/(1-h)";
        BRACKETS "y/h - 1 - y - h" | "y/h - (1-y) - h" | "y/h - 1 - y/(1-h)" | "y - 1/(1-h)";
    }
    "three-factors" in THREE_FACTORS: "∂l/∂theta_j" => "(y-h) x_j" uses "y h x +" {
        STRAY_SLOPE "(y-h) h(1-h) x_j";
        LOST_SLOPE "(y-h)/(h(1-h)) x_j";
        LOST_FEATURE "y - h";
        BRACKETS "y - h x_j";
        INNER "(y(1-h) + (1-y)h) x_j";
        WEIGHT_FOR_FEATURE "(y-h) theta_j";
        WHOLE_VECTOR "(y-h) x";
        ONE_LABEL "y(1-h) x_j";
        LN_DERIVATIVE "(y h - (1-y)(1-h)) h(1-h) x_j";
        SCORE_FOR_PROBABILITY "(y-z) x_j";
        SIGMOID_SLOPE "(y-h)/(1-h) (1+h) x_j";
    }
    "all-samples" in SUM: "∂/∂theta_j sum_(i=1)^m l_i" => "sum_(i=1)^m (y_i-h_i) x_ij" uses "y h x X + ∑" {
        LOST_SUM "(y_i-h_i) x_ij";
        LOST_INDEX "sum_i (y_i-h_i) x_j";
        WHOLE_VECTOR "sum_i (y_i-h_i) x_i";
        LOST_FEATURE "sum_i (y_i-h_i)";
        STRAY_SLOPE "sum_i (y_i-h_i) h_i(1-h_i) x_ij";
        STRAY_MEAN "1/m sum_i (y_i-h_i) x_ij";
    }
    "shortcut" in LN_EXP: "d/dz (y z - ln(1+e^z))" => "y - h" uses "y h +" {
        INNER "y - 1/(1+e^z)";
        OUTER "y - e^z";
        LN_DERIVATIVE "y - (1+e^z) e^z" | "y - (1+e^z)";
        EXP_DERIVATIVE "y - z e^(z-1)/(1+e^z)";
        STRAY_SLOPE "(y-h) h(1-h)";
    }
    "squared-error" in THREE_FACTORS: "∂/∂theta_j (y-h)^2" => "-2(y-h) h(1-h) x_j" uses "y h x + ^" {
        INNER "2(y-h) h(1-h) x_j";
        SQUARE "-(y-h) h(1-h) x_j";
        LOST_SLOPE "-2(y-h) x_j" | "2(y-h) x_j" | "-2(y-h)";
        LOST_FEATURE "-2(y-h) h(1-h)";
        WEIGHT_FOR_FEATURE "-2(y-h) h(1-h) theta_j";
        WHOLE_VECTOR "-2(y-h) h(1-h) x";
    }
    "matrix-form" in MATRIX: "sum_(i=1)^m (y_i-h_i) x_i" => "X^T (y-h)" uses "X y h +" {
        SCORE_FOR_PROBABILITY "X^T (y - X theta)";
        STRAY_MEAN "1/m X^T (y-h)";
        LOST_FEATURE "y - h";
        LOST_SUM "(y_i-h_i) x_i";
    }
    "cost-gradient" in DESCENT: "grad J" => "1/m X^T (h-y)" uses "X y h m + / ^" {
        LOST_MEAN "X^T (h-y)" | "X^T (y-h)";
        SCORE_FOR_PROBABILITY "1/m X^T (X theta - y)";
        STRAY_SLOPE "1/m X^T W (h-y)";
        LOST_FEATURE "1/m (h-y)";
    }
    "update-rule" in MATRIX: "theta + alpha grad ln prod_(i=1)^m h_i^(y_i) (1-h_i)^(1-y_i)"
        => "theta + alpha X^T (y-h)" uses "θ α X y h +" {
        DOWNHILL "theta - alpha X^T (y-h)";
        LOST_STEP "theta + X^T (y-h)";
        LOST_START "alpha X^T (y-h)";
        STRAY_MEAN "theta + alpha/m X^T (y-h)";
        STRAY_SLOPE "theta + alpha X^T W (y-h)";
        LOST_SLOPE "theta + alpha sum_i (y_i-h_i)/(h_i(1-h_i)) x_i";
        INNER "theta + alpha sum_i (y_i(1-h_i) + (1-y_i)h_i) x_i";
        LOST_FEATURE "theta + alpha sum_i (y_i-h_i)";
        LOST_SUM "theta + alpha (y_i-h_i) x_i";
        SCORE_FOR_PROBABILITY "theta + alpha X^T (y - X theta)";
    }
    "two-points" in SIGMOID_DERIVATIVE: "d/dc (ln(1-g(-c)) + ln g(c))" => "2(1-g(c))" uses "g c +" {
        INNER "0";
        OUTER "2 g(c)(1-g(c))";
        ONE_LABEL "1 - g(c)";
        LOST_SLOPE "2/g(c)";
        ODD_SIGMOID "1 - 2g(c)";
        SWAPPED "2 g(c)";
    }
    "penalty" in L2: "∂/∂theta_j (l - lambda/2 sum_(k=1)^n theta_k^2)"
        => "sum_(i=1)^m (y_i-h_i) x_ij - lambda theta_j" uses "y h x X θ w λ + ∑" {
        LOST_PENALTY "sum_i (y_i-h_i) x_ij";
        PENALTY_EACH "sum_i ((y_i-h_i) x_ij - lambda theta_j)";
        PENALTY_SIGN "sum_i (y_i-h_i) x_ij + lambda theta_j";
        PENALTY_HALF "sum_i (y_i-h_i) x_ij - lambda/2 theta_j" | "sum_i (y_i-h_i) x_ij - 2 lambda theta_j";
        LOST_SUM "(y_i-h_i) x_ij - lambda theta_j" | "(y-h) x_j - lambda theta_j";
        LOST_INDEX "sum_i ((y_i-h_i) x_j) - lambda theta_j";
    }
    "hessian-entry" in HESSIAN: "∂/∂theta_k sum_(i=1)^m (y_i-h_i) x_ij"
        => "-sum_(i=1)^m h_i(1-h_i) x_ij x_ik" uses "h x X + ^ ∑" {
        LOST_SLOPE "-sum_i x_ij x_ik";
        LOST_FEATURE "-sum_i h_i(1-h_i) x_ij";
        SAME_INDEX "-sum_i h_i(1-h_i) x_ij^2" | "-sum_i h_i(1-h_i) x_ik^2";
        LOST_SUM "-h_i(1-h_i) x_ij x_ik";
        LOST_INDEX "-sum_i h_i(1-h_i) x_j x_k";
        WEIGHT_FOR_FEATURE "-sum_i h_i(1-h_i) x_ij theta_k";
    }
    "hessian" in HESSIAN: "grad^2 l" => "-X^T W X" uses "X W diag h +" {
        LOST_SLOPE "-X^T X" | "X^T X";
        STRAY_MEAN "-1/m X^T W X";
        LOST_FEATURE "-X^T W";
    }
    "f1-score" in IMBALANCE: "2/(1/p + 1/r)" => "2 p r/(p + r)" uses "p r + /" {
        SUM_OF_RECIPROCALS "2(p + r)" | "(p + r)/2" | "p + r";
        BRACKETS "3r";
    }
    "prior-shift" in IMBALANCE: "ln(p h/(1-h))" => "z + ln p" uses "z p ln +" {
        PRODUCT_OF_LOGS "z ln p";
        ODDS_FOR_LOG "p e^z" | "ln p + e^z" | "ln p + ln z";
        LOST_LOG "z + p" | "p z";
    }
    "two-classes" in SOFTMAX: "e^s/(e^s + e^t)" => "g(s - t)" uses "g s t +" {
        EXPONENT_SIGN "g(t - s)";
    }
    "softmax-own" in SOFTMAX_GRADIENT: "∂/∂s ln(e^s/(e^r + e^s + e^t))"
        => "1 - e^s/(e^r + e^s + e^t)" uses "r s t e + /" {
        INNER "1 - 1/(e^r + e^s + e^t)";
        OUTER "1 - e^s";
    }
    "softmax-other" in SOFTMAX_GRADIENT: "∂/∂t ln(e^s/(e^r + e^s + e^t))"
        => "-e^t/(e^r + e^s + e^t)" uses "r s t e + /" {
        INNER "-1/(e^r + e^s + e^t)";
        OUTER "-e^t";
    }
    "signed-slope" in NOTATIONS: "d/dz ln(1 + e^(-y z))" => "-y g(-y z)" uses "y z g + ±" {
        INNER "g(-y z)" | "-g(-y z)" | "g(y z)";
        OUTER "-y e^(-y z)";
        EXPONENT_SIGN "-y g(y z)";
    }
}
