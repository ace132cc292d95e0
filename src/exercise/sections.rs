//! The sections of the book that a verdict sends the reader back to.

use std::fmt;

/// A `##` heading of a notebook.
#[derive(Clone, Copy)]
pub struct Section {
    notebook: &'static str,
    anchor: &'static str,
    title: &'static str,
}

impl Section {
    /// An HTML link to it from another chapter.
    pub fn link(self) -> String {
        format!("<a href=\"{}\">{}</a>", self.address(), self.name())
    }

    fn name(self) -> String {
        let (title, prefix) = (self.title, &self.notebook[..2]);
        match prefix.parse::<u8>() {
            Ok(chapter) => format!("第 {chapter} 章「{title}」"),
            Err(_) => format!("附录 {}「{title}」", prefix[..1].to_uppercase()),
        }
    }

    fn address(self) -> String {
        format!("{}.ipynb#{}", self.notebook, self.anchor)
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}（{}）", self.name(), self.address())
    }
}

macro_rules! sections {
    ($($name:ident: $notebook:literal, $anchor:literal, $title:literal;)+) => {
        $(pub const $name: Section = Section {
            notebook: $notebook,
            anchor: $anchor,
            title: $title,
        };)+
        #[cfg(test)]
        const ALL: &[Section] = &[$($name),+];
    };
}

sections! {
    RUST: "00-start", "rust", "够用的 Rust";
    NDARRAY: "00-start", "ndarray", "一次算一排数：ndarray";
    SCORE: "01-sigmoid", "score", "得分";
    SIGMOID: "01-sigmoid", "sigmoid", "把得分变成概率：sigmoid 函数";
    THRESHOLD: "01-sigmoid", "threshold", "从概率到类别：阈值";
    LOG_ODDS: "01-sigmoid", "log-odds", "得分的含义：对数几率";
    COIN: "02-likelihood", "coin", "一枚来历不明的硬币";
    ONE_SAMPLE: "02-likelihood", "one-sample", "一个样本的概率";
    PRODUCT: "02-likelihood", "product", "所有样本：连乘";
    LOG: "03-log-likelihood", "log", "对数把乘法变成加法";
    CROSS_ENTROPY: "03-log-likelihood", "cross-entropy", "换个说法：交叉熵";
    STABLE: "03-log-likelihood", "stable", "让计算机算对";
    RULES: "04-chain-rule", "rules", "求导的几条规则";
    LN_EXP: "04-chain-rule", "ln-exp", "指数和对数的导数";
    SIGMOID_DERIVATIVE: "04-chain-rule", "sigmoid-derivative", "sigmoid 的导数";
    THREE_FACTORS: "04-chain-rule", "three-factors", "三个因子";
    SUM: "04-chain-rule", "sum", "把所有样本加起来";
    FINITE_DIFFERENCE: "04-chain-rule", "finite-difference", "验算：有限差分";
    UPDATE: "05-update-rule", "update", "写成规则，写成循环";
    MATRIX: "05-update-rule", "matrix", "从循环到矩阵";
    DESCENT: "05-update-rule", "descent", "上升还是下降";
    BOUNDARY: "06-testset", "boundary", "画出决策边界";
    GRAD_ASCENT: "06-testset", "grad-ascent", "训练：grad_ascent";
    PREDICT: "07-breast-cancer", "predict", "预测和准确率";
    STANDARDIZE: "07-breast-cancer", "standardize", "第二处修改：标准化";
    STOCHASTIC: "08-stochastic", "stochastic", "看一个样本，走一步";
    SAMPLER: "08-stochastic", "sampler", "一个不报错的错误";
    HESSIAN: "09-newton-l2", "hessian", "海森矩阵";
    L2: "09-newton-l2", "l2", "L2 惩罚";
    CONFUSION: "10-evaluation", "confusion", "混淆矩阵";
    ODDS_RATIO: "10-evaluation", "odds-ratio", "几率比：读懂一个权重";
    LABELS: "11-your-data", "labels", "把标签变成 0 和 1";
    UNITS: "11-your-data", "units", "回到原来的单位";
    PRODUCTS: "12-features", "products", "乘积和平方";
    IMBALANCE: "12-features", "imbalance", "两类不一样多";
    SOFTMAX: "13-softmax", "softmax", "softmax 函数";
    SOFTMAX_GRADIENT: "13-softmax", "gradient", "同一条链";
    NOTATIONS: "c-one-page", "notations", "三种记号";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_is_a_heading_of_its_notebook() {
        for section in ALL {
            let folder = env!("CARGO_MANIFEST_DIR");
            let path = format!("{folder}/notebooks/{}.ipynb", section.notebook);
            let json = std::fs::read_to_string(path).unwrap();
            let heading = format!("## {} <a id=\\\"{}\\\">", section.title, section.anchor);
            assert!(json.contains(&heading), "no such heading: {section}");
        }
    }
}
