//! Moving θ: the exercises of chapters 5, 6 and 8.

use ndarray::{array, s};

use super::draws::drawn;
use super::gradients::{Case, Gradient, MEAN, SUMMED, one_row, problems, samples};
use super::mistakes::*;
use super::trial::Trial;
use super::value::Arguments;
use super::{Matrix, Vector, Verdict, sections};

const NAMES: &[&str] = &["x", "y", "theta", "alpha"];

fn alphas() -> impl Iterator<Item = f64> {
    [0.1, 0.5, 0.02, 2.0, 0.001, 50.0].into_iter().cycle()
}

/// Checks θ + α∇ℓ, from `(x, y, theta, alpha)` (chapter 5).
pub fn ascent_step(f: fn(&Matrix, &Vector, &Vector, f64) -> Vector) -> Verdict {
    let problems = problems();
    let cases = problems.iter().zip(alphas());
    let cases = cases.map(|((x, y, theta), alpha)| (x, y, theta, alpha));
    Trial::new(
        NAMES,
        cases,
        |(x, y, theta, alpha)| f(x, y, theta, alpha),
        |case| step(SUMMED, case),
    )
    .mistake(STRAY_MEAN, |case| step(MEAN, case))
    .wrong_steps(|rule, gradient, case| rule(gradient, case))
    .report(sections::UPDATE)
}

/// Checks θ − α∇J, from `(x, y, theta, alpha)` (chapter 5).
pub fn descent_step(f: fn(&Matrix, &Vector, &Vector, f64) -> Vector) -> Verdict {
    let problems = problems();
    let cases = problems.iter().zip(alphas());
    let cases = cases.map(|((x, y, theta), alpha)| (x, y, theta, alpha));
    Trial::new(
        NAMES,
        cases,
        |(x, y, theta, alpha)| f(x, y, theta, alpha),
        |case| step(MEAN, case),
    )
    .mistake(MISSING_MEAN, |case| step(SUMMED, case))
    .mistake(MISSING_ALPHA, |(x, y, theta, _)| {
        step(MEAN, (x, y, theta, 1.0))
    })
    .wrong_steps(|rule, gradient, (x, y, theta, alpha)| {
        rule(gradient, (x, y, theta, alpha / y.len() as f64))
    })
    .report(sections::DESCENT)
}

/// Checks batch ascent from θ = (1, …, 1), from `(x, y, alpha, steps)` (chapter 6).
pub fn train(f: fn(&Matrix, &Vector, f64, usize) -> Vector) -> Verdict {
    type Training<'a> = (&'a Matrix, &'a Vector, f64, usize);
    let mut problems = problems();
    // From θ = (1, …, 1) a score is its row's sum, and must not be so large that h rounds to 1.
    problems.retain(|(x, ..)| x.iter().all(|value| value.abs() <= 4.0));
    problems.push((array![[1.0, 40.0, -35.0]], array![0.0], array![]));
    // Only small steps are repeated: large ones would blow up the differences in rounding.
    let runs = [(0.1, 0), (0.1, 1), (0.5, 2), (0.01, 40)].into_iter();
    let cases = problems
        .iter()
        .zip(runs.chain(alphas().map(|alpha| (alpha, 1))));
    let cases = cases.map(|((x, y, _), (alpha, steps))| (x, y, alpha, steps));
    let from = |start: f64, rule: Rule, gradient: Gradient, (x, y, alpha, steps): Training| {
        let start = Vector::from_elem(x.ncols(), start);
        (0..steps).fold(start, |theta, _| rule(gradient, (x, y, &theta, alpha)))
    };
    let answer = |case: Training| from(1.0, step, SUMMED, case);
    const COUNT: &str = "步数差了一步。0..steps 恰好循环 steps 次。";
    Trial::new(
        &["x", "y", "alpha", "steps"],
        cases,
        |(x, y, alpha, steps)| f(x, y, alpha, steps),
        answer,
    )
    .mistake(
        "起点是全 0。这道题和正文一样，从全 1 出发。",
        |case| from(0.0, step, SUMMED, case),
    )
    .mistake(COUNT, |(x, y, alpha, steps)| {
        answer((x, y, alpha, steps + 1))
    })
    .mistake(COUNT, |(x, y, alpha, steps)| {
        answer((x, y, alpha, steps.saturating_sub(1)))
    })
    .mistake(
        "梯度只算了一次。θ 每走一步，h 就变了，所以 h 和梯度都要在循环里重新算。",
        |(x, y, alpha, steps)| answer((x, y, alpha * steps as f64, 1)),
    )
    .mistake(
        "θ 没有变。循环里的 let theta 会新建一个只活一轮的变量；要给外面那个 mut 变量赋值。",
        |(x, ..)| Vector::ones(x.ncols()),
    )
    .mistake(STRAY_MEAN, |case| from(1.0, step, MEAN, case))
    .wrong_steps(|rule, gradient, case| from(1.0, rule, gradient, case))
    .report(sections::GRAD_ASCENT)
}

/// Checks θ + α(y − h)x for one row, from `(theta, x, y, alpha)` (chapter 8).
pub fn sgd_step(f: fn(&Vector, &Vector, f64, f64) -> Vector) -> Verdict {
    let samples = samples();
    let cases = samples.iter().zip(alphas());
    let cases = cases.map(|((theta, x, y), alpha)| (theta, x, *y, alpha));
    let with =
        |rule: Rule, gradient: Gradient, (theta, x, y, alpha): (&Vector, &Vector, f64, f64)| {
            rule(gradient, (&one_row(x), &array![y], theta, alpha))
        };
    Trial::new(
        &["theta", "x", "y", "alpha"],
        cases,
        |(theta, x, y, alpha)| f(theta, x, y, alpha),
        |case| with(step, SUMMED, case),
    )
    .wrong_steps(with)
    .report(sections::STOCHASTIC)
}

/// Checks the rows visited when each pick is a position in a shrinking pool (chapter 8).
pub fn visit_order(f: fn(&[usize]) -> Vec<usize>) -> Verdict {
    let cases: [&[usize]; 5] = [&[0], &[0, 0], &[0, 0, 0], &[1, 1, 0], &[2, 0, 2, 1, 0]];
    let wide = drawn(|d, m| Vec::from_iter((0..m).map(|taken| d.below(m - taken))));
    let cases = cases.into_iter().chain(wide.iter().map(Vec::as_slice));
    let draw = |picks: &[usize], take: fn(&mut Vec<usize>, usize) -> usize| {
        let mut pool = Vec::from_iter(0..picks.len());
        Vec::from_iter(picks.iter().map(|&pick| take(&mut pool, pick)))
    };
    Trial::new(&["picks"], cases, f, |picks| draw(picks, Vec::remove))
        .mistake(
            "这正是那个有偏的抽样：把签筒里的位置当成了行号，或者没有把抽到的行拿走。靠前的行会被反复访问；该访问的是 pool[pick]，访问后把它移出签筒。",
            <[usize]>::to_vec,
        )
        .mistake(
            "swap_remove 把最后一行挪进了空位。这样抽样也没有偏，但题目要求剩下的行保持原来的顺序，请用 remove。",
            |picks| draw(picks, Vec::swap_remove),
        )
        .report(sections::SAMPLER)
}

/// A way, right or wrong, to get the next θ from a gradient.
type Rule = fn(Gradient, Case) -> Vector;

fn step(gradient: Gradient, (x, y, theta, alpha): Case) -> Vector {
    theta + alpha * gradient(x, y, theta)
}

const WRONG_RULES: [(Mistake, Rule); 4] = [
    (MISSING_ALPHA, |gradient, (x, y, theta, _)| {
        step(gradient, (x, y, theta, 1.0))
    }),
    (INCREMENT_ONLY, |gradient, case| {
        step(gradient, case) - case.2
    }),
    (ONE_AT_A_TIME, |gradient, (x, y, theta, alpha)| {
        let mut theta = theta.clone();
        for j in 0..theta.len() {
            theta[j] += alpha * gradient(x, y, &theta)[j];
        }
        theta
    }),
    (ROW_BY_ROW, |gradient, (x, y, theta, alpha)| {
        (0..y.len()).fold(theta.clone(), |theta, i| {
            let row = x.slice(s![i..=i, ..]).to_owned();
            step(gradient, (&row, &array![y[i]], &theta, alpha))
        })
    }),
];

impl<I: Arguments> Trial<I, Vector> {
    /// Every wrong rule and wrong gradient, for an exercise that `solve` answers with the right ones.
    fn wrong_steps(self, solve: impl Fn(Rule, Gradient, I) -> Vector) -> Self {
        let trial = self.wrong_gradients(|gradient, case| solve(step, gradient, case));
        WRONG_RULES
            .into_iter()
            .fold(trial, |trial, (mistake, rule)| {
                trial.mistake(mistake, |case| solve(rule, SUMMED, case))
            })
    }
}
