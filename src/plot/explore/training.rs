//! Training, step by step and step size by step size.

use ndarray::Array1;

use super::Slider;
use crate::Result;
use crate::data::Dataset;
use crate::error::ensure;
use crate::metrics::accuracy;
use crate::model::probabilities;
use crate::objective::{gradient, log_likelihood};
use crate::plot::figure::Ticks;
use crate::plot::kinds::contours::{likelihood_hill, with_path};
use crate::plot::kinds::scatter::{ensure_two_features, places, with_sides};
use crate::plot::mark::Kind;
use crate::plot::notation::{fixed, significant};
use crate::plot::series::extent;
use crate::plot::{self, BLUE, Figure, GRAY, GREEN, INK, ORANGE, Point, panels};
use crate::train::{Fit, Status, gradient_ascent};

/// Frames in a walk through training, at most.
const FRAMES: usize = 36;
/// More arrows than this cannot be told apart.
const MOST_ROWS: usize = 600;

/// Steps through a fit on two features: the boundary, each row's pull, and ℓ (chapter 6).
///
/// The disc around a row has an area in proportion to |y − h|.
/// Its arrow is the x₁ and x₂ parts of (y − h)x, at one scale for all rows and steps.
///
/// ```
/// use logitbook::prelude::*;
/// let data = Dataset::new(array![[1.0, 2.0], [2.0, 1.0], [3.0, 3.0]], array![0.0, 1.0, 0.0])?;
/// let run = gradient_ascent(&data, &Array1::ones(3), 0.1, 20)?;
/// plot::explore_training(&data, &run)?.show();
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn explore_training(data: &Dataset, fit: &Fit) -> Result<Slider> {
    ensure_two_features(data)?;
    let (m, history) = (data.n_rows(), &fit.history);
    ensure!(
        m <= MOST_ROWS,
        "每个样本要画一支箭头，最多 {MOST_ROWS} 行，这份数据有 {m} 行：请用 select_rows 取一部分。"
    );
    ensure!(
        history.thetas.len() > 1 && history.thetas.len() == history.log_likelihoods.len(),
        "训练记录里至少要有一步，而且每一步都要有 θ 和 ℓ。"
    );
    let rows = places(data, |_| true);
    let scale = arrow_scale(&rows);
    let mut scatter = plot::scatter(data)?.title("边界与每个样本的拉力");
    scatter.marks.iter_mut().for_each(|mark| mark.thin = true);
    let climb = climb(&history.log_likelihoods)?;
    let slider = Slider::over("步数", &chosen_steps(fit.steps()), &mut |_, step| {
        let (theta, height) = (
            &history.thetas[step as usize],
            history.log_likelihoods[step as usize],
        );
        let errors = data.labels() - probabilities(data.features(), theta)?;
        let mut left = with_sides(scatter.clone(), "", theta)?;
        for (class, color) in [(0.0, BLUE), (1.0, ORANGE)] {
            let pull = |i: usize| {
                let ((x, y), stretch) = (rows[i], 1.0 + scale * errors[i]);
                [(x, y), (stretch * x, stretch * y)]
            };
            let members = (0..m).filter(|&i| data.labels()[i] == class);
            let weights = members.clone().map(|i| (rows[i], errors[i].abs()));
            left = left.with("", Kind::Weights(weights.collect()), color).with(
                "",
                Kind::Arrows(members.map(pull).collect()),
                color,
            );
        }
        let left = left
            .with("|y − h|", Kind::Weights(Vec::new()), GRAY)
            .with("(y − h)x", Kind::Arrows(Vec::new()), GRAY)
            .alt(&format!(
                "第 {step} 步的决策边界。每个样本带一支箭头 (y − h)x，错得越多，箭头越长。"
            ));

        let (place, words) = ((step.ln_1p(), height), fixed(height, 2));
        let right = (climb.clone().point(&format!("ℓ = {words}"), place)?).alt(&format!(
            "对数似然随步数变化的曲线，第 {step} 步是 {words}。"
        ));
        let caption = format!(
            "θ = {}，分对 {}/{m}。所有拉力之和 ∇ℓ = {}。",
            vector(theta, 3),
            accuracy(data, theta)?.correct,
            vector(&gradient(data, theta)?, 1),
        );
        Ok((caption, panels([left, right])))
    })?;
    Ok(slider.playable())
}

/// The factor that makes the longest possible pull a quarter of the figure.
fn arrow_scale(rows: &[Point]) -> f64 {
    let reach = |(low, high): (f64, f64)| low.abs().max(high.abs()) / (high - low);
    let x = reach(extent(rows.iter().map(|row| row.0)));
    let y = reach(extent(rows.iter().map(|row| row.1)));
    1.0 / (4.0 * x.max(y).max(0.5))
}

/// Every early step, then ever longer strides, to the last step.
fn chosen_steps(last: usize) -> Vec<f64> {
    let (mut steps, mut step) = (vec![0.0], 1.0);
    while step < last as f64 {
        steps.push(step);
        let growth = (last as f64 / step).powf(1.0 / (FRAMES - steps.len()) as f64);
        step = (step * growth).round().max(step + 1.0);
    }
    steps.push(last as f64);
    steps
}

/// ℓ against the step, both on stretched axes: most of the change comes in the first few steps.
fn climb(heights: &[f64]) -> Result<Figure> {
    let places = (0..heights.len()).map(|step| (step as f64).ln_1p());
    let mut figure = Figure::new()
        .line("", places, heights)?
        .color(GREEN)
        .log_y();
    // Room above the curve for the last step's label.
    figure = figure.reaching(vec![(0.0, 0.75 * extent(heights.iter().copied()).1)]);
    let last = heights.len() - 1;
    let powers = (0..=last.ilog10()).map(|power| 10usize.pow(power));
    let steps = powers.filter(|step| 3 * step <= last).chain([0, last]);
    let ticks = steps.map(|step| ((step as f64).ln_1p(), step.to_string()));
    let mut ticks: Vec<(f64, String)> = ticks.collect();
    ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
    figure.x.ticks = Ticks::Named(ticks);
    Ok(figure
        .title("对数似然")
        .x_label("步数（对数刻度）")
        .y_label("ℓ（对数刻度）"))
}

fn vector(values: &Array1<f64>, decimals: usize) -> String {
    let values: Vec<String> = values.iter().map(|&value| fixed(value, decimals)).collect();
    format!("({})", values.join(", "))
}

/// A slider for α: the course of ℓ in `steps` steps of summed ascent from `start` (chapter 5).
///
/// Beside it is the path over the contours if the data have one feature, or the final boundary
/// if they have two.
pub fn explore_step_size(
    data: &Dataset,
    start: &Array1<f64>,
    alphas: &[f64],
    steps: usize,
) -> Result<Slider> {
    ensure!(steps > 0, "至少要走一步，才看得出学习率的作用。");
    let train = |&alpha: &f64| gradient_ascent(data, start, alpha, steps);
    let runs: Vec<Fit> = alphas.iter().map(train).collect::<Result<_>>()?;
    let first = log_likelihood(data, start)?;
    // The axes cover the runs in which ℓ rose. A run that diverged may leave the picture.
    let gaining = runs.iter().filter(|run| run.log_likelihood > first);
    let backdrop = match data.n_features() {
        1 => {
            let visited = gaining.flat_map(|run| &run.history.thetas).chain([start]);
            Some(likelihood_hill(data, &Vec::from_iter(visited.cloned()))?)
        }
        2 => Some(plot::scatter(data)?.title(&format!("{steps} 步之后的边界"))),
        _ => None,
    };
    let best = crate::train::fit(data)
        .ok()
        .filter(|best| best.status == Status::Converged);
    Slider::over("学习率 α", alphas, &mut |i, alpha| {
        let run = &runs[i];
        let heights = &run.history.log_likelihoods;
        let mut curve = plot::log_likelihood_curve(run)?.color(GREEN).log_y();
        curve = curve.y_label("对数似然 ℓ（对数刻度）");
        if let Some(best) = &best {
            let label = format!("最大值 {}", fixed(best.log_likelihood, 3));
            curve = curve.hline(&label, best.log_likelihood)?.color(INK);
        }
        let beside = backdrop.clone().map(|figure| match data.n_features() {
            1 => with_path(figure, &run.history.thetas),
            _ => with_sides(figure, "z = 0", &run.theta),
        });
        let alt = format!("学习率为 {} 时训练的结果。", significant(alpha, 4));
        let beside = beside.transpose()?.map(|figure| figure.alt(&alt));

        // A fall within rounding error is no fall.
        let falls = heights
            .windows(2)
            .filter(|pair| pair[1] < pair[0] * (1.0 + 1e-10));
        let trend = match falls.count() {
            0 => "没有一步下降".to_owned(),
            falls => format!("其中 {falls} 步不升反降"),
        };
        let height = fixed(run.log_likelihood, 3);
        let caption = format!("{} 步之后 ℓ = {height}，{trend}。", run.steps());
        Ok((caption, panels(beside.into_iter().chain([curve]))))
    })
}
