//! Features and labels, checked once so that no formula has to check them again.

use std::fmt;

use ndarray::{Array1, Array2, Axis, s};

use crate::Result;
use crate::display::Table;
use crate::error::ensure;

/// m ≥ 1 rows of n finite features, each with a label that is 0 or 1 (chapter 1).
///
/// The constant x₀ = 1 is not stored: θ has n + 1 entries, the intercept first, and
/// [`design_matrix`](Self::design_matrix) gives the book's X.
///
/// ```
/// use logitbook::prelude::*;
/// let data = Dataset::new(array![[0.5], [2.0]], array![0.0, 1.0])?;
/// assert_eq!(data.design_matrix(), array![[1.0, 0.5], [1.0, 2.0]]);
/// # Ok::<(), logitbook::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Dataset {
    features: Array2<f64>,
    labels: Array1<f64>,
    names: Vec<String>,
}

impl Dataset {
    /// Takes an m × n matrix and m labels. The features are named x1, x2, ….
    pub fn new(features: Array2<f64>, labels: Array1<f64>) -> Result<Self> {
        let m = features.nrows();
        ensure!(
            m == labels.len(),
            "特征有 {m} 行，标签却有 {} 个：每行样本应当恰好对应一个标签。",
            labels.len()
        );
        ensure!(m > 0, "数据集是空的：至少需要一行样本。");
        for (i, &y) in labels.iter().enumerate() {
            ensure!(
                y == 0.0 || y == 1.0,
                "标签只能是 0 或 1，第 {} 行的标签却是 {y}。",
                i + 1
            );
        }
        ensure_finite(&features)?;
        Ok(Self::of_valid(features, labels))
    }

    /// For rows that are known to pass [`new`](Self::new)'s checks.
    pub(crate) fn of_valid(features: Array2<f64>, labels: Array1<f64>) -> Self {
        // Row after row in memory: the objective reads the matrix as one slice.
        let features = if features.is_standard_layout() {
            features
        } else {
            features.as_standard_layout().into_owned()
        };
        let labels = labels.as_standard_layout().into_owned();
        let names = (1..=features.ncols()).map(|j| format!("x{j}")).collect();
        Self {
            features,
            labels,
            names,
        }
    }

    /// Names the features, for tables, figures and messages.
    pub fn with_names(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        ensure!(
            names.len() == self.n_features(),
            "数据有 {} 个特征，名字却给了 {} 个。",
            self.n_features(),
            names.len()
        );
        self.names = names.iter().map(|name| name.as_ref().to_owned()).collect();
        Ok(self)
    }

    /// m, the number of rows.
    pub fn n_rows(&self) -> usize {
        self.labels.len()
    }

    /// n, the number of features, not counting x₀.
    pub fn n_features(&self) -> usize {
        self.features.ncols()
    }

    /// The m × n features, without the column of ones.
    pub fn features(&self) -> &Array2<f64> {
        &self.features
    }

    /// y, the m labels.
    pub fn labels(&self) -> &Array1<f64> {
        &self.labels
    }

    /// The n feature names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// X, the m × (n + 1) matrix whose first column is all ones (chapters 1 and 5).
    pub fn design_matrix(&self) -> Array2<f64> {
        let mut x = Array2::ones((self.n_rows(), self.n_features() + 1));
        x.slice_mut(s![.., 1..]).assign(&self.features);
        x
    }

    /// The first `train_rows` rows and all the rest, in order (chapter 7).
    pub fn split(&self, train_rows: usize) -> Result<(Self, Self)> {
        let m = self.n_rows();
        ensure!(
            (1..m).contains(&train_rows),
            "数据共 {m} 行，不能取前 {train_rows} 行训练：训练集和测试集都至少要有一行。"
        );
        let all: Vec<usize> = (0..m).collect();
        let (train, test) = all.split_at(train_rows);
        Ok((self.select_rows(train)?, self.select_rows(test)?))
    }

    /// A training set and a test set at random, with about `test_share` of each class in the second
    /// (chapter 11). The same seed gives the same rows, and both keep the rows' order.
    ///
    /// ```
    /// use logitbook::prelude::*;
    /// let (train, test) = study_hours().stratified_split(0.25, 1)?;
    /// assert_eq!((train.labels().sum(), test.labels().sum(), test.n_rows()), (3.0, 1.0, 2));
    /// # Ok::<(), logitbook::Error>(())
    /// ```
    pub fn stratified_split(&self, test_share: f64, seed: u64) -> Result<(Self, Self)> {
        ensure!(
            0.0 < test_share && test_share < 1.0,
            "测试集的比例应当在 0 和 1 之间，如 0.25，实际却是 {test_share}。"
        );
        let (mut rng, mut train, mut test) =
            (fastrand::Rng::with_seed(seed), Vec::new(), Vec::new());
        for class in [0.0, 1.0] {
            let mut rows = Vec::from_iter((0..self.n_rows()).filter(|&i| self.labels[i] == class));
            ensure!(
                rows.len() >= 2,
                "标签是 {class} 的样本只有 {} 行，不够分给训练集和测试集。",
                rows.len()
            );
            rng.shuffle(&mut rows);
            let tested =
                ((rows.len() as f64 * test_share).round() as usize).clamp(1, rows.len() - 1);
            test.extend(rows.drain(..tested));
            train.extend(rows);
        }
        train.sort_unstable();
        test.sort_unstable();
        Ok((self.select_rows(&train)?, self.select_rows(&test)?))
    }

    /// The rows at these indices, counted from 0, in the order given.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Self> {
        ensure_indices(rows, self.n_rows(), "行")?;
        let features = self.features.select(Axis(0), rows);
        Self::new(features, self.labels.select(Axis(0), rows))?.with_names(&self.names)
    }

    /// The features at these indices, counted from 0, in the order given.
    pub fn select_features(&self, columns: &[usize]) -> Result<Self> {
        ensure_indices(columns, self.n_features(), "个特征")?;
        let names: Vec<&String> = columns.iter().map(|&j| &self.names[j]).collect();
        let shape = (self.n_rows(), columns.len());
        let features = Array2::from_shape_fn(shape, |(i, k)| self.features[[i, columns[k]]]);
        Self::new(features, self.labels.clone())?.with_names(&names)
    }

    /// The same rows with labels 0 and 1 exchanged, so that θ describes the other class (chapter 10).
    pub fn swap_labels(&self) -> Self {
        let mut swapped = self.clone();
        swapped.labels.mapv_inplace(|y| 1.0 - y);
        swapped
    }

    /// A table of the first `rows` rows. Wide data show their first eight features.
    pub fn head(&self, rows: usize) -> Table {
        let shown = self.n_features().min(8);
        let gap = (shown < self.n_features()).then(|| "…".to_owned());
        let line = |cells: Vec<String>, last: String| {
            [cells, Vec::from_iter(gap.clone()), vec![last]].concat()
        };
        let mut table = Table::new(&line(self.names[..shown].to_vec(), "y".to_owned()));
        for (x, y) in self.features.outer_iter().zip(&self.labels).take(rows) {
            let cells = x
                .iter()
                .take(shown)
                .map(|&value| crate::display::number(value));
            table.row(&line(cells.collect(), y.to_string()));
        }
        table
    }

    /// Shows the size and the first five rows, when the data set is a cell's last expression.
    pub fn evcxr_display(&self) {
        self.head(5).caption(&format!("{self:?}")).evcxr_display();
    }
}

/// The sizes, never the rows: a data set can be large.
impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (m, n, ones) = (self.n_rows(), self.n_features(), self.labels.sum());
        write!(f, "{m} 行，{n} 个特征，其中 {ones} 行的标签是 1")
    }
}

/// Fails, naming the place, if any feature is NaN or infinite.
pub(crate) fn ensure_finite(features: &Array2<f64>) -> Result<()> {
    // A fold has no early exit, so the common case vectorises.
    if !features.fold(true, |all, value| all & value.is_finite()) {
        for ((i, j), value) in features.indexed_iter() {
            ensure!(
                value.is_finite(),
                "第 {} 行第 {} 个特征是 {value}：特征必须是有限的数。",
                i + 1,
                j + 1
            );
        }
    }
    Ok(())
}

/// Fails unless θ is finite and has an intercept and one weight for each of `n` features.
pub(crate) fn ensure_theta(theta: &Array1<f64>, n: usize) -> Result<()> {
    ensure!(
        theta.len() == n + 1,
        "数据有 {n} 个特征，θ 应当有 {} 个分量（第一个是截距），实际却有 {} 个。",
        n + 1,
        theta.len()
    );
    for (j, value) in theta.iter().enumerate() {
        ensure!(value.is_finite(), "θ[{j}] 是 {value}：参数必须是有限的数。");
    }
    Ok(())
}

fn ensure_indices(indices: &[usize], len: usize, unit: &str) -> Result<()> {
    for &index in indices {
        ensure!(
            index < len,
            "下标 {index} 越界了：数据共 {len} {unit}，下标从 0 数起。"
        );
    }
    Ok(())
}
