//! The known slips. A wrong line is named by its value, so the way it is written does not matter.

use crate::sections::{self, Section};
use crate::verify::definitions::PER_SAMPLE;
use crate::verify::expr::{Expr, Join, Op, symbol};

pub struct Slip {
    pub name: &'static str,
    pub advice: &'static str,
    /// Without one, the exercise's own is meant.
    pub section: Option<Section>,
}

macro_rules! slips {
    ($($slip:ident $(in $section:ident)?: $name:literal, $advice:literal;)+) => {
        $(pub const $slip: Slip = Slip { name: $name, advice: $advice, section: [$(Some(sections::$section),)? None][0] };)+
    };
}

slips! {
    SIGN: "差了一个负号", "这一行恰好是正确结果的相反数。请查一查去括号、移项和相减的次序。";
    BRACKETS: "少写了括号", "因子、指数、分子或分母不止一项时，都要整个放进括号。";
    SUM_OF_RECIPROCALS: "把倒数的和拆错了", "1/a + 1/b 要先通分，它不等于 1/(a + b)。";
    EXPONENT_SIGN in SIGMOID: "指数的符号反了", "g(z) 的分母是 1 + e^(−z)；换成 e^z，得到的是 g(−z)。";
    ODD_SIGMOID in SIGMOID: "把负号提到了 g 的外面", "g 的值总是正的。g(−z) 等于 1 − g(z)，不等于 −g(z)。";
    SCORE_FOR_PROBABILITY in SIGMOID: "把得分当成了概率", "z 是得分，经过 g 才是概率 h。";
    ODDS_FOR_LOG in LOG_ODDS: "几率和对数几率混了", "几率是 e^z，取了对数才是 z；指数和对数碰到一起会互相抵消。";
    SWAPPED in ONE_SAMPLE: "两类的概率对调了", "标签是 1 的样本用 h，标签是 0 的样本用 1 − h；h 就是得分的 sigmoid。";
    ONE_LABEL in ONE_SAMPLE: "漏了标签为 0 的那一项", "两类样本都有贡献，少了哪一类都不行。";
    TAILS in COIN: "反面的次数不对", "一共抛了 n 次，其中 k 次是正面，反面是 n − k 次。";
    SUM_FOR_PRODUCT in PRODUCT: "把连乘写成了连加", "相互独立的事一起发生，概率要相乘。取了对数才变成相加。";
    LOG_OF_SUM in LOG: "把和的对数拆开了", "ln(a + b) 不等于 ln a + ln b。能拆开的只有乘积和商的对数。";
    PRODUCT_OF_LOGS in LOG: "取了对数还在相乘", "乘积的对数是对数的和：ln(ab) = ln a + ln b。";
    QUOTIENT_OF_LOGS in LOG: "把商的对数写成了对数的商", "ln(a/b) = ln a − ln b。";
    LOST_EXPONENT in LOG: "指数没有移到前面", "ln(a^k) = k ln a，指数要移到前面当系数。";
    LOST_LOG in LOG: "对数丢了", "指数移到前面以后，对数还留在原处：ln(a^k) = k ln a。";
    INNER in RULES: "漏乘了内层的导数", "外层求完导，还要乘上内层的导数。比如内层 1 − h 的导数是 −1，1 + e^z 的导数是 e^z。";
    RECIPROCAL in RULES: "倒数的导数求错了", "1/u 的导数是 −1/u²，分母要平方。";
    SQUARE in RULES: "漏了系数 2", "u² 的导数是 2u。";
    LN_DERIVATIVE in LN_EXP: "对数的导数求错了", "ln t 的导数是 1/t，不是 t。";
    EXP_DERIVATIVE in LN_EXP: "把 e^z 当成幂函数求导了", "e^z 的导数还是 e^z，指数不会落到前面。";
    OUTER in LN_EXP: "漏了外层的导数", "ln u 的导数是 1/u 再乘 u 的导数，两个因子都要有。";
    SIGMOID_SLOPE in SIGMOID_DERIVATIVE: "记错了 sigmoid 的导数", "它是 g(z) 与 1 − g(z) 的乘积。";
    STRAY_SLOPE in THREE_FACTORS: "多出一个 h(1 − h)", "第一个因子的分母正是 h(1 − h)，它和第二个因子约掉了。";
    LOST_SLOPE in THREE_FACTORS: "漏了 h(1 − h)", "从 z 到 h 这一环的导数是 h(1 − h)，每穿过一次 g 就要乘上它。";
    LOST_FEATURE in THREE_FACTORS: "漏乘了特征", "链条的最后一环是 z 对参数的导数，也就是与这个参数相乘的那个特征。";
    WEIGHT_FOR_FEATURE in THREE_FACTORS: "把 x 写成了 θ", "θ_j x_j 对 θ_j 求导，剩下的是 x_j。";
    WHOLE_VECTOR in THREE_FACTORS: "漏了下标 j", "对一个参数 θ_j 求导，得到的是一个数，只用到第 j 个特征 x_j。";
    LOST_SUM in SUM: "漏了对样本求和", "ℓ 是所有样本的总和。每个样本的 y、h、x 都要带上编号 i，再对 i 求和。";
    LOST_INDEX in SUM: "漏了 x 的样本编号", "每个样本有自己的特征：第 i 个样本的第 j 个特征写作 x_ij。";
    STRAY_MEAN in DESCENT: "多除了一个 m", "ℓ 是总和，只有 J 才取平均。";
    LOST_MEAN in DESCENT: "漏了 1/m", "J = −ℓ/m，常数 1/m 求导以后还在。";
    DOWNHILL in DESCENT: "方向反了", "要让 ℓ 变大，就加上 α 倍的梯度；减去梯度是对 J 而言的。";
    LOST_STEP in UPDATE: "漏了学习率 α", "梯度只给出方向，走多远由 α 决定。";
    LOST_START in UPDATE: "漏了原来的 θ", "α 倍的梯度只是改变量，还要加到原来的 θ 上。";
    TRANSPOSE in MATRIX: "转置少了或多了", "X 的每一行是一个样本。要对样本求和，左边的矩阵得是 Xᵀ；梯度和 θ 一样是一列。";
    ORDER in MATRIX: "矩阵相乘的次序反了", "矩阵乘法不能交换次序：左边的列数必须等于右边的行数。";
    LOST_PENALTY in L2: "漏了惩罚项", "惩罚项里也有 θ_j，它的导数不是 0。";
    PENALTY_SIGN in L2: "惩罚项的符号反了", "惩罚是从 ℓ 里减去的，它把权重往 0 拉。";
    PENALTY_HALF in L2: "惩罚项的系数不对", "θ_j² 求导得到的 2，正好与 λ/2 的分母约掉。";
    PENALTY_EACH in L2: "把惩罚写进了求和号", "惩罚只算一次，不是每个样本一次。";
    CAPITAL: "字母的大小写混了", "L 是似然，ℓ（输入 l）是它的对数；X 是整个矩阵，x 是一个样本。";
    SAME_INDEX in HESSIAN: "两个下标写成了同一个", "先对 θ_j 求导带出 x_ij，再对 θ_k 求导带出 x_ik。";
}

/// In ∑(y − h)xⱼ, every letter is sample i's. It is no slip to leave out an index that all share.
pub fn with_samples(mut fold: Expr) -> Expr {
    let i = symbol("i");
    if matches!(fold.op, Op::Fold(_)) && fold.args[1] == i && !fold.args[0].mentions(&["i", "X"]) {
        fold.args[0] = fold.args[0].clone().rewrite(&|part| match part.name() {
            Some(name) if PER_SAMPLE.contains(&name) || name == "ℓ" => part.of_sample(&i),
            _ => part,
        });
    }
    fold
}

/// The line with ℓ for L, and with X for x.
pub fn recased(line: &Expr) -> impl Iterator<Item = (Expr, &'static Slip)> {
    let with = |(typed, meant)| {
        line.clone().rewrite(&|part| {
            if part == symbol(typed) {
                symbol(meant)
            } else {
                part
            }
        })
    };
    let lines = [("L", "ℓ"), ("x", "X")].map(with).into_iter();
    lines
        .filter(move |other| other != line)
        .map(|other| (other, &CAPITAL))
}

/// The lines that a wrong one would be without a slip in its shapes, each with that slip.
pub fn repairs(line: &Expr) -> Vec<(Expr, &'static Slip)> {
    // There are about as many as the square of its length.
    if line.walk().len() > 60 {
        return Vec::new();
    }
    let transposed = |expr: &Expr| match expr.op {
        Op::Transpose => Some(expr.args[0].clone()),
        _ => matches!(expr.name(), Some("X" | "x" | "θ")).then(|| Op::Transpose.of([expr.clone()])),
    };
    let reversed = |expr: &Expr| {
        let factors = Vec::from_iter(expr.args.iter().rev().cloned());
        matches!(expr.op, Op::Join(Join::Product | Join::Dot)).then(|| expr.op.clone().of(factors))
    };
    let mut turned = edits(line, &transposed);
    turned.push(Op::Transpose.of([line.clone()]));
    let swapped = edits(line, &reversed);
    let both = Vec::from_iter(
        swapped
            .iter()
            .flat_map(|swapped| edits(swapped, &transposed)),
    );
    // In X W Xᵀ, both are the wrong way round.
    let all_turned = line
        .clone()
        .rewrite(&|part| match (&part.op, part.letter()) {
            (Op::Transpose, _) if part.args[0].op == Op::Transpose => part.args[0].args[0].clone(),
            (_, Some("X")) => Op::Transpose.of([part]),
            _ => part,
        });
    let turned = turned
        .into_iter()
        .chain([all_turned])
        .map(|line| (line, &TRANSPOSE));
    turned
        .chain(swapped.into_iter().chain(both).map(|line| (line, &ORDER)))
        .chain([(
            with_samples(Op::Fold(Join::Sum).of([line.clone(), symbol("i")])),
            &LOST_SUM,
        )])
        .collect()
}

/// Each expression that comes from applying `edit` in one place.
fn edits(expr: &Expr, edit: &impl Fn(&Expr) -> Option<Expr>) -> Vec<Expr> {
    let mut all = Vec::from_iter(edit(expr));
    for (at, arg) in expr.args.iter().enumerate() {
        all.extend(edits(arg, edit).into_iter().map(|edited| {
            let mut whole = expr.clone();
            whole.args[at] = edited;
            whole
        }));
    }
    all
}
