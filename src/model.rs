//! What parameters θ say about rows of features: score, probability, class.
//!
//! `features` is m × n, without the column of ones; `theta` has the intercept first.

use ndarray::{Array1, Array2, s};

use crate::Result;
use crate::dataset::{ensure_finite, ensure_theta};
use crate::math::sigmoid;

/// z = θᵀx for each row (chapter 1).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(scores(&array![[3.0]], &array![-1.0, 2.0])?, array![5.0]);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn scores(features: &Array2<f64>, theta: &Array1<f64>) -> Result<Array1<f64>> {
    ensure_theta(theta, features.ncols())?;
    let z = features.dot(&theta.slice(s![1..])) + theta[0];
    if let Some(i) = z.iter().position(|z| !z.is_finite()) {
        ensure_finite(features)?;
        return Err(crate::Error::new(format!(
            "第 {} 行的得分 θᵀx 超出了 f64 的范围：θ 或特征太大了。",
            i + 1
        )));
    }
    Ok(z)
}

/// h = g(θᵀx), the probability of class 1, for each row (chapter 1).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(probabilities(&array![[0.5]], &array![-1.0, 2.0])?, array![0.5]);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn probabilities(features: &Array2<f64>, theta: &Array1<f64>) -> Result<Array1<f64>> {
    Ok(scores(features, theta)?.mapv_into(sigmoid))
}

/// The class of each row: 1 where z > 0, that is h > 0.5. A tie is class 0 (chapter 1).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(predict(&array![[0.5], [3.0]], &array![-1.0, 2.0])?, array![0.0, 1.0]);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn predict(features: &Array2<f64>, theta: &Array1<f64>) -> Result<Array1<f64>> {
    Ok(scores(features, theta)?.mapv_into(|z| f64::from(z > 0.0)))
}
