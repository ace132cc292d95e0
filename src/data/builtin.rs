//! The data sets of the book. `data/README.md` gives their origins and terms.

use std::path::{Path, PathBuf};

use ndarray::{Array2, array, s};

use crate::dataset::Dataset;
use crate::error::ensure;
use crate::{Error, Result};

/// Eight invented students: hours of study, and whether each passed (chapters 0 to 5).
///
/// ```
/// assert_eq!(logitbook::data::study_hours().n_rows(), 8);
/// ```
pub fn study_hours() -> Dataset {
    let hours = array![[0.5], [1.5], [2.0], [2.5], [3.5], [4.0], [5.0], [6.5]];
    Dataset::new(hours, array![0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0])
        .and_then(|data| data.with_names(&["学习时长"]))
        .expect("the literal is a valid data set")
}

/// The Wisconsin Diagnostic Breast Cancer data: 569 rows, 30 features, label 1 benign (chapter 7).
///
/// ```
/// assert_eq!(logitbook::data::breast_cancer().features().dim(), (569, 30));
/// ```
pub fn breast_cancer() -> Dataset {
    let (header, rows) = include_str!("../../data/breast_cancer.csv")
        .split_once('\n')
        .expect("the embedded file has a header");
    let names: Vec<&str> = header.split(',').take(30).collect();
    parse(rows, 30)
        .and_then(|data| data.with_names(&names))
        .expect("the embedded file is a valid data set")
}

/// The 100 points of testSet.txt, or of its stand-in: see [`testset_path`] (chapter 6).
///
/// ```
/// assert_eq!(logitbook::data::testset()?.features().dim(), (100, 2));
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn testset() -> Result<Dataset> {
    let path = testset_path();
    std::fs::read_to_string(&path)
        .map_err(|error| Error::new(error.to_string()))
        .and_then(|text| parse(text.trim_start_matches('\u{feff}'), 2))
        .map_err(|error| Error::new(format!("读不了 {}：{error}", path.display())))
}

/// Where testSet.txt is (chapter 6).
///
/// That is the file named by `LOGITBOOK_TESTSET`, or else the workbook's `data/testSet.txt`.
/// With neither, or with `LOGITBOOK_TESTSET=standin`, it is the stand-in, and a line of output
/// says so.
pub fn testset_path() -> PathBuf {
    real_testset().unwrap_or_else(|| {
        println!("{STAND_IN_NOTICE}");
        data_folder().join("standin.txt")
    })
}

/// Whether [`testset`] gives the real file, so that the book's numbers apply.
pub fn testset_is_real() -> bool {
    real_testset().is_some()
}

/// The line that a cell prints when it loads the stand-in.
pub const STAND_IN_NOTICE: &str =
    "注意：没有使用真正的 testSet.txt，这里是替代数据。现象相同，但数字会和正文不一样。";

fn real_testset() -> Option<PathBuf> {
    let setting = std::env::var_os("LOGITBOOK_TESTSET").unwrap_or_default();
    if setting == "standin" {
        return None;
    }
    [PathBuf::from(setting), data_folder().join("testSet.txt")]
        .into_iter()
        .find(|path| path.is_file())
}

/// Notebooks build the crate from their own workbook, so its folder is theirs.
fn data_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data")
}

/// Reads rows of `n` features and a label, separated by commas or white space.
fn parse(text: &str, n: usize) -> Result<Dataset> {
    let numbers = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .map(|word| {
            word.parse()
                .map_err(|_| Error::new(format!("“{word}”不是数。")))
        })
        .collect::<Result<Vec<f64>>>()?;
    ensure!(numbers.len() % (n + 1) == 0, "每行应当有 {} 个数。", n + 1);
    let table = Array2::from_shape_vec((numbers.len() / (n + 1), n + 1), numbers)
        .expect("the length was just checked");
    Dataset::new(
        table.slice(s![.., ..n]).to_owned(),
        table.column(n).to_owned(),
    )
}
