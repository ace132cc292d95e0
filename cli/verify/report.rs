//! What is said of each step.

use super::compare::Comparison;
use super::expr::Relation;
use super::steps::{Judge, Outcome};
use super::tex::spell;

const MARKS: &str = "如果它是定义，请在公式前写 <!-- math: definition -->；如果是方程或方程的解，请写 <!-- math: equation -->。";

pub struct Step {
    pub left: String,
    pub right: String,
    pub outcome: Outcome,
    /// Why it failed, or the range outside which it would.
    pub remark: Option<String>,
}

impl Judge<'_> {
    pub fn steps(&self) -> Vec<Step> {
        let step = |at: usize| {
            let outcome = self.outcome(at)?;
            let remark = match outcome {
                Outcome::Failed => Some(self.failure(at)),
                Outcome::Verified if self.chain.relations[at] == Relation::Equal => {
                    let ranges = self.sides.needed_ranges([at, at + 1], Relation::Equal);
                    (!ranges.is_empty())
                        .then(|| format!("只在前文写明的范围里成立：${}$。", ranges.join("$，$")))
                }
                _ => None,
            };
            let [left, right] = [at, at + 1].map(|side| spell(&self.chain.sides[side]));
            Some(Step {
                left,
                right,
                outcome,
                remark,
            })
        };
        (0..self.chain.relations.len()).filter_map(step).collect()
    }

    fn failure(&self, at: usize) -> String {
        let (pair, relation) = ([at, at + 1], self.chain.relations[at]);
        if let (Relation::About, Some([left, right])) = (relation, self.constants(at)) {
            return format!("约等号不成立：左边 = {left}，右边 = {right}");
        }
        let comparison = self.comparison(at);
        let marks = if self.gives_a_value(at) { MARKS } else { "" };
        let seed = match &comparison {
            Comparison::Wrong(seed) => *seed,
            Comparison::Misfit(why) => {
                return format!(
                    r"无法验证：{why}。请检查转置和次序；字母的形状可以先写明，如 $a \in \mathbb R$、$v \in \mathbb R^n$。{marks}"
                );
            }
            Comparison::Undecided(why) => return format!("无法验证：{why}。{marks}"),
            Comparison::Holds => return "无法验证：计算量太大。".to_owned(),
        };
        let example = self
            .sides
            .counterexample(pair, relation, seed, ["左边", "右边"]);
        let narrower = self
            .sides
            .narrower_range(pair, relation)
            .map_or_else(String::new, |range| {
                format!("限定 ${range}$ 时它是对的；如果本意如此，请在前文写明。")
            });
        let unknown = Vec::from_iter(self.sides.unknown_names(pair)).join("、");
        if self.is_wrong(at, &comparison) {
            let is_name = self.sides.written[at]
                .as_ref()
                .is_ok_and(super::naming::is_name);
            let could_be_marked = is_name
                || self.sides.constant(at + 1).is_some() && self.sides.constant(at).is_none();
            let marks = if could_be_marked && relation == Relation::Equal && narrower.is_empty() {
                MARKS
            } else {
                ""
            };
            format!("不成立。反例：{example}。{narrower}{marks}")
        } else if !marks.is_empty() {
            format!("无法验证：左边只是一个名字，而两边并不总是相等（{example}）。{marks}")
        } else if unknown.is_empty() {
            "无法验证：这里有许多样本，而 x 没有写明是哪一个。请加上样本的编号，如 $x^{(i)}$。"
                .to_string()
        } else {
            format!(
                "无法验证：不知道 {unknown} 指什么。当作任意的数或函数时，两边不相等（{example}）。{narrower}如果另有含义，请先写出定义，如“令 $u = …$”。"
            )
        }
    }
}
