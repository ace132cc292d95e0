//! What a checker tells the reader.

use std::fmt;

/// The start of the line that a checker prints for a correct answer.
pub const CORRECT: &str = "✓ 正确";
pub(super) const REREAD: &str = "建议重读：";

/// The outcome of a check. The checker has already printed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The function reached a `todo!()` or an `unimplemented!()`.
    NotStarted,
    /// The function is right on every input.
    Correct,
    /// The function panicked.
    Panicked {
        /// The smallest input on which it did.
        input: String,
        /// What went wrong, on one line.
        cause: String,
    },
    /// The function returned something else than it should.
    Wrong {
        /// The smallest input that shows it.
        input: String,
        /// The right result for that input.
        expected: String,
        /// The function's result.
        actual: String,
        /// The known mistake that explains the results on every input, if there is one.
        mistake: Option<&'static str>,
        /// The chapter and section to read again.
        reread: String,
    },
}

impl Verdict {
    /// Shows nothing, so that a check line without its `;` does not say everything twice.
    pub fn evcxr_display(&self) {}
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted => {
                f.write_str("○ 还没开始：把 todo!() 换成你的代码，再运行这个单元格。")
            }
            Self::Correct => write!(f, "{CORRECT}：每一组输入都得到了应有的结果。"),
            Self::Panicked { input, cause } => {
                write!(f, "✗ 函数中途停下了：{cause}。当时的输入：{input}")
            }
            Self::Wrong {
                input,
                expected,
                actual,
                mistake,
                reread,
            } => {
                writeln!(f, "✗ 还不对。")?;
                writeln!(f, "输入：{input}")?;
                writeln!(f, "应当得到：{expected}")?;
                writeln!(f, "实际得到：{actual}")?;
                match mistake {
                    Some(mistake) => writeln!(f, "可能的原因：{mistake}")?,
                    None => writeln!(f, "用这组输入在纸上算一遍，再和代码逐步对照。")?,
                }
                write!(f, "{REREAD}{reread}")
            }
        }
    }
}
