//! The mistakes that occur in several exercises. The others stand beside their exercise.

use super::sections::{self, Section};

/// A misconception, in words for the reader.
#[derive(Clone, Copy)]
pub(super) struct Mistake {
    pub(super) text: &'static str,
    /// Where it is cleared up, if that is not the exercise's own section.
    pub(super) section: Option<Section>,
}

impl From<&'static str> for Mistake {
    fn from(text: &'static str) -> Self {
        here(text)
    }
}

const fn here(text: &'static str) -> Mistake {
    Mistake {
        text,
        section: None,
    }
}

const fn see(section: Section, text: &'static str) -> Mistake {
    Mistake {
        text,
        section: Some(section),
    }
}

pub(super) const FLIPPED_SIGN: Mistake =
    here("符号反了。大小都对，看看是不是多了或少了一个负号，或者减法的两边写颠倒了。");
pub(super) const LAST_TERM_ONLY: Mistake =
    here("只留下了最后一项。循环里要用 += 或 *= 累积，写成 = 会把前面的结果盖掉。");
pub(super) const SWAPPED_CLASSES: Mistake = see(
    sections::ONE_SAMPLE,
    "两类弄反了。h 是 y = 1 的概率：y = 1 时取 h，y = 0 时取 1 − h。",
);
pub(super) const IGNORED_LABEL: Mistake = see(
    sections::ONE_SAMPLE,
    "没有看标签，每个样本都取了 h。y = 0 的样本，概率是 1 − h。",
);
pub(super) const MISSING_INTERCEPT: Mistake = see(
    sections::SCORE,
    "漏掉了截距 θ₀。它对应恒等于 1 的 x₀，和别的参数一样参与计算。",
);
pub(super) const TANH: Mistake = see(
    sections::SIGMOID,
    "把 tanh 当成了 sigmoid。tanh 的值在 −1 和 1 之间，不是概率；g(z) = 1 / (1 + e^(−z))。",
);
pub(super) const MIRRORED_SIGMOID: Mistake = see(
    sections::SIGMOID,
    "sigmoid 的指数上少了负号。1 / (1 + e^z) 是 1 − g(z)，得分越高它反而越小。",
);
pub(super) const MISSING_SIGMOID: Mistake = see(
    sections::SIGMOID,
    "把得分 z 直接当成了概率 h。z 要先经过 sigmoid：h = g(z)。",
);
pub(super) const LOG_BASE: Mistake =
    here("对数的底不对。书里的对数都是自然对数 .ln()，不是 .log10() 或 .log2()。");
pub(super) const MISSING_SECOND_TERM: Mistake =
    here("漏掉了 y = 0 的那一项。y ln h 和 (1 − y) ln(1 − h) 两项都要算。");
pub(super) const LOG_OF_PRODUCT: Mistake = see(
    sections::LOG,
    "先连乘、后取对数，乘积下溢成了 0。要先对每一项取对数，再相加。",
);
pub(super) const EPSILON_PATCH: Mistake = see(
    sections::STABLE,
    "给概率加了一个很小的数，或者把它截断了。这样虽然躲开了 ln 0，却改变了答案：错得再离谱，损失也不再增加。",
);
pub(super) const STRAY_MEAN: Mistake = see(
    sections::CROSS_ENTROPY,
    "多除了一个 m。ℓ 和它的导数都是对样本求和，J = −ℓ/m 才取平均。",
);
pub(super) const MISSING_MEAN: Mistake = see(
    sections::CROSS_ENTROPY,
    "少除了一个 m。J = −ℓ/m 是对样本取平均，由 J 算出来的量也都带着这个 m。",
);
pub(super) const LN_DERIVATIVE: Mistake = see(
    sections::LN_EXP,
    "把 ln t 的导数当成了 t。它是 1/t，所以 h 和 1 − h 应当在分母上。",
);
pub(super) const MISSING_INNER_DERIVATIVE: Mistake = see(
    sections::THREE_FACTORS,
    "对 ln(1 − h) 求导时漏了内层的导数。1 − h 对 h 的导数是 −1，所以第二项前面是减号。",
);
pub(super) const MISSING_FEATURE: Mistake = see(
    sections::THREE_FACTORS,
    "漏乘了 xⱼ。链式法则的第三个因子是 ∂z/∂θⱼ = xⱼ，每个参数乘的是自己的那个特征。",
);
pub(super) const LEFTOVER_SLOPE: Mistake = see(
    sections::THREE_FACTORS,
    "多乘了一个 g(1 − g)。它已经和第一个因子的分母约掉了，剩下的只是 (y − h)xⱼ。",
);
pub(super) const MISSING_SLOPE: Mistake = see(
    sections::THREE_FACTORS,
    "漏掉了中间的因子 ∂h/∂z = h(1 − h)。乘上它，分母才能约掉。",
);
pub(super) const CLASS_FOR_PROBABILITY: Mistake = see(
    sections::THREE_FACTORS,
    "用预测的类别（0 或 1）代替了 h。y − h 里的 h 是概率，不经过阈值。",
);
pub(super) const ONE_AT_A_TIME: Mistake = see(
    sections::UPDATE,
    "参数是一个一个更新的，后面的分量用上了刚改过的 θ。要先用同一个 θ 算出整个梯度，再一起更新。",
);
pub(super) const ROW_BY_ROW: Mistake = see(
    sections::UPDATE,
    "每看一行就更新了一次，那是随机梯度上升。这里要把所有行的梯度加起来，再走一步。",
);
pub(super) const MISSING_ALPHA: Mistake = here("忘了乘学习率 α。梯度指出方向，走多远由 α 来调节。");
pub(super) const INCREMENT_ONLY: Mistake =
    here("返回的只是这一步的改变量。要把它加到原来的 θ 上，返回新的 θ。");
