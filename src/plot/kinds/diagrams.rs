//! Diagrams of the model: the neuron, and the chain rule through it.

use crate::Result;
use crate::error::ensure;
use crate::plot::notation::lowered;
use crate::plot::{BLUE, Figure, GRAY, GREEN, ORANGE, PURPLE};

/// An empty diagram, 400 wide, whose units are about pixels, with y pointing up from 0 (chapter 5).
pub fn canvas(height: f64) -> Result<Figure> {
    ensure!(
        (40.0..=2000.0).contains(&height),
        "画布的高度应当在 40 和 2000 之间，收到的是 {height}。"
    );
    let mut figure = Figure::new().no_axes();
    figure.height = Some(height);
    figure.x_range(0.0, 400.0)?.y_range(0.0, height)
}

/// Logistic regression as one neuron with this many features, 1 to 4 (chapter 1).
pub fn neuron(features: usize) -> Result<Figure> {
    ensure!(
        (1..=4).contains(&features),
        "神经元示意图能画 1 到 4 个特征，收到的是 {features}。"
    );
    let height = (56.0 * features as f64 + 44.0).max(130.0);
    let middle = height / 2.0;
    let [sum, squash, output] = [182.0, 282.0, 374.0].map(|x| (x, middle));
    let mut figure = canvas(height)?;
    for j in 0..=features {
        let input = (34.0, middle + 56.0 * (features as f64 / 2.0 - j as f64));
        let index = lowered(j as i64);
        let name = if j == 0 {
            "x₀ = 1".to_owned()
        } else {
            format!("x{index}")
        };
        let beside = if input.1 < middle { -13.0 } else { 13.0 };
        let weight = (92.0, 0.6 * input.1 + 0.4 * middle + beside);
        figure = figure
            .arrow("", input, sum)?
            .color(GRAY)
            .node(&name, input)?
            .color(GRAY);
        figure = figure.note(&format!("θ{index}"), weight)?.color(BLUE);
    }
    Ok(figure
        .arrow("z", sum, squash)?
        .arrow("", squash, output)?
        .node("Σ θⱼxⱼ", sum)?
        .node("g(z)", squash)?
        .color(GREEN)
        .node("h", output)?
        .color(ORANGE)
        .note("加权求和", (sum.0 + 10.0, middle - 36.0))?
        .color(GRAY)
        .note("sigmoid", (squash.0, middle - 36.0))?
        .color(GRAY)
        .note("概率", (output.0, middle - 36.0))?
        .color(GRAY)
        .title("逻辑回归就是一个神经元")
        .alt("一个神经元：各个输入 x 乘以权重 θ 后相加，得到得分 z；z 经过 sigmoid 函数 g，得到概率 h。"))
}

/// θⱼ → z → h → ℓ for one row, the derivative of each link, and their product (chapter 4).
pub fn chain_rule() -> Result<Figure> {
    let columns: [f64; 4] = [22.0, 132.0, 242.0, 378.0];
    let links = [
        ("θᵀx", "∂z/∂θⱼ", "xⱼ", BLUE),
        ("g(z)", "∂h/∂z", "h(1 − h)", GREEN),
        ("对数似然", "∂ℓ/∂h", "(y − h) / [h(1 − h)]", PURPLE),
    ];
    let mut figure = canvas(178.0)?;
    for (ends, (step, derivative, value, color)) in columns.windows(2).zip(links) {
        let middle = ends[0].midpoint(ends[1]);
        figure = figure
            .arrow(step, (ends[0], 146.0), (ends[1], 146.0))?
            .color(GRAY)
            .arrow("", (ends[1] - 12.0, 120.0), (ends[0] + 12.0, 120.0))?
            .color(color)
            .note(derivative, (middle, 103.0))?
            .color(color)
            .note(value, (middle, 76.0))?
            .color(color);
    }
    for (name, x) in ["θⱼ", "z", "h", "ℓ"].into_iter().zip(columns) {
        figure = figure.node(name, (x, 146.0))?.color(GRAY);
    }
    Ok(figure
        .note("×", (122.0, 76.0))?
        .note("×", (233.0, 76.0))?
        .arrow("", (187.0, 62.0), (187.0, 20.0))?
        .node("∂ℓ/∂θⱼ = (y − h) xⱼ", (187.0, 20.0))?
        .color(ORANGE)
        .title("链式法则：三个因子相乘")
        .alt("θⱼ 经过 z 和 h 影响 ℓ。三段的导数依次是 xⱼ、h(1 − h) 和 (y − h) / [h(1 − h)]，相乘得到 (y − h)xⱼ。"))
}
