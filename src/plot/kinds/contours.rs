//! Level sets of a function of two variables, and an optimiser's path across them.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, array};

use crate::Result;
use crate::data::Dataset;
use crate::error::ensure;
use crate::objective::log_likelihood;
use crate::plot::figure::ensure_range;
use crate::plot::mark::{Kind, Level};
use crate::plot::series::extent;
use crate::plot::{Figure, INK, Point};
use crate::train::{self, Fit, Status};

/// Values of the function along each side of the grid.
const GRID: usize = 101;
const LEVELS: usize = 9;
/// Each of the grid's ten thousand values is a pass over the rows.
const MOST_ROWS: usize = 10_000;

/// The level sets of f(a, b) over two ranges; darker is higher (chapter 5).
///
/// ```
/// use logitbook::plot;
/// let hill = plot::contours(|a, b| -a * a - 4.0 * b * b, (-2.0, 2.0), (-1.0, 1.0))?
///     .path("", [-1.5, -0.9, -0.5], [0.8, -0.3, 0.1])?;
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn contours(f: impl Fn(f64, f64) -> f64, a: (f64, f64), b: (f64, f64)) -> Result<Figure> {
    level_sets(&f, a, b, "越深越高")
}

fn level_sets(f: &dyn Fn(f64, f64) -> f64, a: Point, b: Point, key: &str) -> Result<Figure> {
    ensure_range(a.0, a.1)?;
    ensure_range(b.0, b.1)?;
    let [xs, ys] = [a, b].map(|(from, to)| Array1::linspace(from, to, GRID));
    let values = Array2::from_shape_fn((GRID, GRID), |(i, j)| f(xs[i], ys[j]));
    for ((i, j), value) in values.indexed_iter() {
        let (x, y) = (xs[i], ys[j]);
        ensure!(
            value.is_finite(),
            "函数在 ({x}, {y}) 处的值是 {value}：画等高线需要处处有限的值，请缩小范围。"
        );
    }
    let heights = heights(&values);
    ensure!(
        !heights.is_empty(),
        "函数在这个范围内是常数，没有等高线可画。"
    );
    let level = |value| Level {
        value,
        rings: rings(&values, &xs, &ys, value),
    };
    let mut levels: Vec<Level> = heights.into_iter().map(level).collect();
    // A ridge narrower than the grid would be drawn as a row of false peaks.
    let beads = |level: &Level| level.rings.iter().filter(|ring| ring.len() < 12).count() > 1;
    if !levels.iter().all(beads) {
        levels.retain(|level| !beads(level));
    }
    Figure::new()
        .with_next(key, Kind::Contours(levels, [(a.0, b.0), (a.1, b.1)]))
        .x_range(a.0, a.1)?
        .y_range(b.0, b.1)
}

/// Round heights whose contours lie about evenly apart, around a peak or a pit.
fn heights(grid: &Array2<f64>) -> Vec<f64> {
    let mut values: Vec<f64> = grid.iter().copied().collect();
    values.sort_by(f64::total_cmp);
    let last = values.len() - 1;
    let (low, middle, high) = (values[0], values[last / 2], values[last]);
    let edges = [
        grid.row(0),
        grid.row(GRID - 1),
        grid.column(0),
        grid.column(GRID - 1),
    ];
    let (edge_low, edge_high) = extent(edges.into_iter().flatten().copied());
    // A peak rises above the edges, and a pit sinks below them. On a slope, favour its flatter end.
    let (rise, fall) = (high - edge_high, edge_low - low);
    if rise > fall || (rise == fall && high - middle <= middle - low) {
        values.reverse();
    }
    // The area inside a contour grows as the square of its distance from the centre.
    let height = |k: usize| values[last * k * k / (LEVELS + 1).pow(2)];
    let round = |k: usize| {
        let gap = (height(k) - height(k - 1)).abs();
        let unit = 10f64.powf((gap / 1.5).log10().floor());
        let unit = if gap > 10.0 * unit { 5.0 * unit } else { unit };
        (height(k) / unit).round() * unit
    };
    let mut heights: Vec<f64> = (1..=LEVELS).map(round).collect();
    heights.retain(|height| low < *height && *height < high);
    if heights.is_empty() && low < high {
        heights.push(low.midpoint(high));
    }
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    heights
}

/// The closed outlines of the region where the values are at least `height` (marching squares).
fn rings(values: &Array2<f64>, xs: &Array1<f64>, ys: &Array1<f64>, height: f64) -> Vec<Vec<Point>> {
    // Nodes 0 and GRID + 1 are a border that counts as low, so every outline closes.
    type Node = (usize, usize);
    let value = |(i, j): Node| values.get([i.wrapping_sub(1), j.wrapping_sub(1)]);
    let high = |node| value(node).is_some_and(|value| *value >= height);

    // An outline crosses edges (low node, high node). Each cell links the way in to the way out.
    let mut next: BTreeMap<(Node, Node), (Node, Node)> = BTreeMap::new();
    for (i, j) in ndarray::indices((GRID + 1, GRID + 1)) {
        let corners = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
        let (highs, corner) = (corners.map(high), |k: usize| corners[k % 4]);
        for k in (0..4).filter(|k| !highs[*k] && highs[(k + 1) % 4]) {
            let exit = (k + 2..k + 4).find(|k| !highs[k % 4]).unwrap_or(k + 4);
            next.insert((corner(k), corner(k + 1)), (corner(exit), corner(exit - 1)));
        }
    }

    let crossing = |(low, high): (Node, Node)| {
        let place = |(i, j): Node| (xs[i - 1], ys[j - 1]);
        let (x, y) = place(high);
        let (Some(below), Some(above)) = (value(low), value(high)) else {
            return (x, y);
        };
        let (t, (x_low, y_low)) = ((above - height) / (above - below), place(low));
        (x + t * (x_low - x), y + t * (y_low - y))
    };
    let mut rings = Vec::new();
    while let Some((&start, _)) = next.first_key_value() {
        let edges = std::iter::successors(Some(start), |edge| next.remove(edge));
        rings.push(edges.map(crossing).collect());
    }
    rings
}

/// ℓ over (θ₀, θ₁) for data with one feature, and the path that a fit took (chapter 5).
pub fn likelihood_contours(data: &Dataset, fit: &Fit) -> Result<Figure> {
    let thetas = &fit.history.thetas;
    Ok(
        with_path(likelihood_hill(data, thetas)?, thetas)?.alt(&format!(
            "对数似然关于 θ₀ 和 θ₁ 的等高线，以及训练的 {} 步走过的路线。",
            fit.steps()
        )),
    )
}

/// The contours of ℓ around these parameters and the maximum, which is marked if there is one.
pub(in crate::plot) fn likelihood_hill(data: &Dataset, thetas: &[Array1<f64>]) -> Result<Figure> {
    let (m, n) = (data.n_rows(), data.n_features());
    ensure!(
        n == 1 && m <= MOST_ROWS,
        "ℓ 的等高线需要恰好一个特征、至多 {MOST_ROWS} 行的数据，这份数据有 {n} 个特征、{m} 行。"
    );
    ensure!(!thetas.is_empty(), "训练记录是空的，没有路线可画。");
    for theta in thetas {
        crate::dataset::ensure_theta(theta, 1)?;
    }
    let best = train::fit(data).ok();
    let best = best
        .filter(|fit| fit.status == Status::Converged)
        .map(|fit| fit.theta);
    let range = |j: usize| {
        let (low, high) = extent(thetas.iter().chain(&best).map(|theta| theta[j]));
        let margin =
            (0.3 * (high - low)).max(0.5 * best.as_ref().map_or(1.0, |best| best[j].abs()));
        let margin = if margin > 1e-9 { margin } else { 1.0 };
        (low - margin, high + margin)
    };
    let hill = |a, b| log_likelihood(data, &array![a, b]).unwrap_or(f64::NAN);
    let mut figure = level_sets(&hill, range(0), range(1), "越深 ℓ 越大")?;
    if let Some(best) = best {
        let summit = Kind::Dot((best[0], best[1]), "最高点".to_owned());
        figure = figure.with("", summit, INK).thin();
    }
    Ok(figure.title("对数似然的等高线").x_label("θ₀").y_label("θ₁"))
}

/// Adds the way through these parameters: every early step, and a sample of a long run's rest.
pub(in crate::plot) fn with_path(figure: Figure, thetas: &[Array1<f64>]) -> Result<Figure> {
    let (last, stride) = (thetas.len() - 1, thetas.len() / 5000 * 2 + 1);
    let steps = (0..=last).filter(|step| *step < 2000 || step % stride == 0 || *step == last);
    let part = |j: usize| steps.clone().map(move |step| thetas[step][j]);
    figure.path(&format!("{last} 步的路线"), part(0), part(1))
}
