//! How the likelihood of a run of tosses depends on p.

use super::Slider;
use crate::Result;
use crate::error::ensure;
use crate::plot::figure::Ticks;
use crate::plot::kinds::curves::{coin, coin_curve};
use crate::plot::mark::Kind;
use crate::plot::notation::{raised, significant};
use crate::plot::series::rectangle;
use crate::plot::{BLUE, Figure, ORANGE, panels};

/// A slider for p: the probability of each toss, and their product on the curve L(p) (chapter 2).
pub fn explore_coin(heads: u32, tosses: u32) -> Result<Slider> {
    let curve = coin_curve(heads, tosses)?;
    ensure!(
        tosses <= 100,
        "这幅图最多画 100 次抛掷，收到的是 {tosses} 次。"
    );
    let top = coin(heads, tosses, f64::from(heads) / f64::from(tosses));
    let ps: Vec<f64> = (0..=20).map(|i| f64::from(i) / 20.0).collect();
    let slider = Slider::over("p", &ps, &mut |_, p| {
        let likelihood = coin(heads, tosses, p);
        let [head, tail, product] = [p, 1.0 - p, likelihood].map(|value| significant(value, 3));
        let [k, rest] = [heads, tosses - heads].map(|count| raised(count.into()));
        let share = 100.0 * likelihood / top;
        let share = match share {
            0.0 | 1.0.. => format!("是最大值的 {share:.0}%"),
            _ => "不到最大值的 1%".to_owned(),
        };
        let caption = format!("L = {head}{k} × {tail}{rest} = {product}，{share}。");
        let product = (curve.clone().title("它们的乘积就是似然"))
            .segment("", (p, 0.0), (p, likelihood))?
            .dashed()
            .thin()
            .point("", (p, likelihood))?
            .alt(&format!("似然曲线，标出了 p = {head} 处的值 {product}。"));
        Ok((caption, panels([factors(heads, tosses, p)?, product])))
    })?;
    Ok(slider.start_at(0.5))
}

fn factors(heads: u32, tosses: u32, p: f64) -> Result<Figure> {
    let bars = |tosses: std::ops::RangeInclusive<u32>, height: f64| {
        let bar = |toss: f64| rectangle((toss - 0.38, 0.0), (toss + 0.38, height));
        Kind::Fill(tosses.map(f64::from).map(bar).collect(), 0.8)
    };
    let mut figure = Figure::new()
        .with("正面：p", bars(1..=heads, p), ORANGE)
        .with("反面：1 − p", bars(heads + 1..=tosses, 1.0 - p), BLUE)
        .title("每一次抛掷的概率")
        .x_label("第几次（正面排在前）")
        .y_label("概率")
        .alt("每次抛掷一根柱子：正面的高度是 p，反面的高度是 1 − p。");
    figure.x.ticks = Ticks::Whole;
    figure
        .x_range(0.4, f64::from(tosses) + 0.6)?
        .y_range(0.0, 1.05)
}
