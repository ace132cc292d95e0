//! Wrong answers as a reader would write them, each with the words that its verdict must contain.

use logitbook::exercise::Verdict;
use logitbook::prelude::*;

type V = Array1<f64>;
type M = Array2<f64>;

/// `checker: "words" => function, …;` for any number of checkers.
macro_rules! diagnoses {
    ($($checker:ident: $($words:expr => $function:expr),+;)+) => {
        $($(assert_names(stringify!($checker), $words, check::$checker($function));)+)+
    };
}

#[track_caller]
fn assert_names(checker: &str, words: &str, verdict: Verdict) {
    let named =
        matches!(verdict, Verdict::Wrong { mistake: Some(text), .. } if text.contains(words));
    assert!(named, "{checker} should say {words}:\n{verdict}");
}

fn g(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

fn m(y: &V) -> f64 {
    y.len() as f64
}

/// A sum over the rows of a term in h and y.
fn sum(h: &V, y: &V, term: fn(f64, f64) -> f64) -> f64 {
    h.iter().zip(y).map(|(&h, &y)| term(h, y)).sum()
}

fn p(h: f64, y: f64) -> f64 {
    h.powf(y) * (1.0 - h).powf(1.0 - y)
}

fn ln_p(h: f64, y: f64) -> f64 {
    y * h.ln() + (1.0 - y) * (1.0 - h).ln()
}

fn padded(h: f64, y: f64, eps: f64) -> f64 {
    y * (h + eps).ln() + (1.0 - y) * (1.0 - h + eps).ln()
}

fn product(h: &V, y: &V) -> f64 {
    h.iter().zip(y).map(|(&h, &y)| p(h, y)).product()
}

#[test]
fn a_cut_off_in_the_stable_form_passes_only_where_it_does_no_harm() {
    fn cut<const AT: u32>(z: f64, y: f64) -> f64 {
        let t = if y == 1.0 { -z } else { z };
        if t > f64::from(AT) {
            -t
        } else {
            -t.exp().ln_1p()
        }
    }
    for wrong in [cut::<3>, cut::<10>, cut::<710>, cut::<750>] {
        assert_ne!(check::stable_log_probability(wrong), Verdict::Correct);
    }
    for right in [cut::<30>, cut::<700>] {
        assert_eq!(check::stable_log_probability(right), Verdict::Correct);
    }
}

#[test]
fn mistakes_in_the_model() {
    diagnoses! {
        line: "截距 θ₀" => |_, b, x| b * x, "用反" => |a, b, x| a * x + b,
            "截距也乘" => |a, b, x| a * x + b * x;
        dot: "最后一项。循环" => |a, b| a[a.len() - 1] * b[b.len() - 1],
            "相加了" => |a, b| a.sum() + b.sum(),
            "交叉项" => |a, b| a.iter().flat_map(|a| b.iter().map(move |b| a * b)).sum(),
            "第一项" => |a, b| (1..a.len()).map(|i| a[i] * b[i]).sum(),
            "不必再减" => |a, b| (0..a.len() - 1).map(|i| a[i] * b[i]).sum();
        score: "漏掉了截距" => |t, x| (0..x.len()).map(|j| t[j + 1] * x[j]).sum(),
            "错开" => |t, x| t.iter().zip(x).map(|(t, x)| t * x).sum(),
            "错开" => |t, x| (0..x.len()).fold(t[0], |z, j| z + t[j] * x[j]),
            "多做了一步" => |t, x| g((0..x.len()).fold(t[0], |z, j| z + t[j + 1] * x[j]));
        sigmoid: "tanh" => |z| 2.0 / (1.0 + (-2.0 * z).exp()) - 1.0,
            "少了负号" => |z| 1.0 / (1.0 + z.exp()),
            "括号" => |z| 1.0 + (-z).exp(),
            "没有进到指数" => |z| 1.0 / (1.0 + -z.exp()),
            "减号" => |z| 1.0 / (1.0 - (-z).exp()),
            "精度" => |z| 1.0 / (1.0 + 2.7_f64.powf(-z));
        classify: "平局" => f64::round, "当成了得分" => f64::ceil,
            "弄反" => |h| 1.0 - h.round(), "还是概率" => |h| h;
        logit: "符号" => |p| ((1.0 - p) / p).ln(), "底不对" => |p| (p / (1.0 - p)).log(10.0),
            "还差一步" => |p| p / (1.0 - p), "概率的对数" => |p| p.ln(),
            "分母上" => |p| p / (1.0 - p).ln(), "反函数" => g;
        boundary: "符号" => |t, x| (t[0] + t[1] * x) / t[2], "截距" => |t, x| -t[1] / t[2] * x,
            "z = 0.5" => |t, x| (0.5 - t[0] - t[1] * x) / t[2],
            "忘了除以" => |t, x| -(t[0] + t[1] * x),
            "放进括号" => |t, x| -t[0] - t[1] * x / t[2],
            "都要变号" => |t, x| (t[1] * x - t[0]) / t[2],
            "用反" => |t, x| (-t[0] - t[2] * x) / t[1];
    }
}

#[test]
fn mistakes_in_likelihoods() {
    fn choose(n: i32, k: i32) -> f64 {
        if k == 0 || k == n {
            1.0
        } else {
            choose(n - 1, k - 1) + choose(n - 1, k)
        }
    }
    diagnoses! {
        coin_likelihood: "组合数" => |p, k, n| choose(n, k) * p.powi(k) * (1.0 - p).powi(n - k),
            "只算了正面" => |p, k, _| p.powi(k),
            "反面的次数" => |p, k, n| p.powi(k) * (1.0 - p).powi(n),
            "弄反" => |p, k, n| p.powi(n - k) * (1.0 - p).powi(k),
            "加起来" => |p, k, n| p.powi(k) + (1.0 - p).powi(n - k);
        sample_probability: "弄反" => |h, y| (y - h).abs(), "没有看标签" => |h, _| h,
            "取了对数" => ln_p, "因子相加" => |h, y| h.powf(y) + (1.0 - h).powf(1.0 - y),
            "写成了乘数" => |h, y| h * y * (1.0 - h) * (1.0 - y);
        likelihood: "加起来" => |h, y| sum(h, y, p), "弄反" => |h, y| product(&(1.0 - h), y),
            "没有看标签" => |h, _| h.product(), "取了对数" => |h, y| sum(h, y, ln_p),
            "初始值" => |h, y| h.iter().zip(y).fold(0.0, |l, (&h, &y)| l * p(h, y));
        log_likelihood: "符号" => |h, y| -sum(h, y, ln_p),
            "多除了一个 m" => |h, y| sum(h, y, ln_p) / m(y),
            "弄混" => |h, y| -sum(h, y, ln_p) / m(y),
            "y = 0 的那一项" => |h, y| sum(h, y, |h, y| y * h.ln()),
            "括号放错" => |h, y| sum(h, y, |h, y| y * h.ln() + (1.0 - y) * (1.0 - h.ln())),
            "底不对" => |h, y| sum(h, y, |h, y| p(h, y).log10()),
            "下溢" => |h, y| product(h, y).ln(),
            "很小的数" => |h, y| sum(h, y, |h, y| padded(h, y, 1e-5)),
            "很小的数" => |h, y| sum(h, y, |h, y| ln_p(h.clamp(1e-15, 1.0 - 1e-15), y));
        cross_entropy: "符号" => |h, y| sum(h, y, ln_p) / m(y),
            "少除了一个 m" => |h, y| -sum(h, y, ln_p), "弄混" => |h, y| sum(h, y, ln_p),
            "弄反" => |h, y| -sum(h, y, |h, y| ln_p(h, 1.0 - y)) / m(y),
            "下溢" => |h, y| -product(h, y).ln() / m(y),
            "很小的数" => |h, y| -sum(h, y, |h, y| padded(h, y, 1e-8)) / m(y);
        stable_log_probability: "ln 0" => |z, y| ln_p(g(z), y),
            "先算了概率" => |z, y| p(sigmoid(z), y).ln(),
            "溢出" => |z, y| y * z - (1.0 + z.exp()).ln(),
            "溢出" => |z, y| -y * (-z).exp().ln_1p() - (1.0 - y) * z.exp().ln_1p(),
            "很小的数" => |z, y| padded(g(z), y, 1e-5),
            "很小的数" => |z, y| padded(g(z), y, 1e-300),
            "很小的数" => |z, y| ln_p(g(z).clamp(1e-15, 1.0 - 1e-15), y),
            "很小的数" => |z, y| ln_p(g(z.clamp(-30.0, 30.0)), y),
            "符号" => |z, y| softplus(z) - y * z, "弄反" => |z, y| -y * z - softplus(-z),
            "没有看标签" => |z, _| -softplus(z), "没有看标签" => |z, _| -softplus(-z), "还没有取对数" => |z, y| p(g(z), y);
    }
}

#[test]
fn mistakes_in_derivatives() {
    diagnoses! {
        dl_dh: "它是 1/t" => |h, y| y * h - (1.0 - y) * (1.0 - h),
            "内层" => |h, y| y / h + (1.0 - y) / (1.0 - h),
            "符号" => |h, y| (h - y) / (h * (1.0 - h)),
            "少了括号" => |h, y| (y - h) / h * (1.0 - h),
            "那一项" => |h, y| y / h, "对 z 的导数" => |h, y| y - h;
        sigmoid_derivative: "当成了概率" => |z| z - z * z, "tanh" => |z| z.cosh().powi(-2),
            "符号" => |z| -(-z).exp() / (1.0 + (-z).exp()).powi(2),
            "分母要平方" => |z| (-z).exp() / (1.0 + (-z).exp()),
            "不是 g(1 − z)" => |z| g(z) * g(1.0 - z);
        central_difference: "只往一边" => |f, t, e| (f(t + e) - f(t)) / e,
            "符号" => |f, t, e| (f(t - e) - f(t + e)) / (2.0 * e),
            "少了 2" => |f, t, e| (f(t + e) - f(t - e)) / e,
            "括号" => |f, t, e| (f(t + e) - f(t - e)) / 2.0 * e,
            "高度差" => |f, t, e| f(t + e) - f(t - e);
        hessian: "符号" => |x, t| -outer(x, t, |h| h * (1.0 - h)),
            "多除了一个 m" => |x, t| outer(x, t, |h| h * (1.0 - h)) / x.nrows() as f64,
            "J 的" => |x, t| outer(x, t, |h| h * (h - 1.0)) / x.nrows() as f64,
            "漏掉了权重" => |x, t| outer(x, t, |_| 1.0), "少了一个因子" => |x, t| outer(x, t, |h| h),
            "两次" => |x, t| outer(x, t, |h| (h - h * h).powi(2)),
            "对角线" => |x, t| outer(x, t, |h| h * (1.0 - h)) * M::eye(t.len());
    }
}

fn outer(x: &M, theta: &V, weight: fn(f64) -> f64) -> M {
    M::from_shape_fn((theta.len(), theta.len()), |(j, k)| {
        let rows = x.rows().into_iter();
        rows.map(|row| -weight(g(row.dot(theta))) * row[j] * row[k])
            .sum()
    })
}

/// A gradient by two loops, from a term in z, y and xⱼ.
fn loops(x: &M, y: &V, theta: &V, term: fn(f64, f64, f64) -> f64) -> V {
    V::from_shape_fn(theta.len(), |j| {
        (0..y.len())
            .map(|i| term(x.row(i).dot(theta), y[i], x[[i, j]]))
            .sum()
    })
}

fn right(x: &M, y: &V, theta: &V) -> V {
    loops(x, y, theta, |z, y, x| (y - g(z)) * x)
}

fn row(x: &V) -> M {
    x.clone().insert_axis(Axis(0))
}

fn weights(theta: &V) -> V {
    V::from_shape_fn(theta.len(), |j| if j == 0 { 0.0 } else { theta[j] })
}

fn repeat(x: &M, steps: usize, step: impl Fn(&V) -> V) -> V {
    (0..steps).fold(V::ones(x.ncols()), |theta, _| step(&theta))
}

/// Each wrong gradient, in all seven exercises that contain a gradient.
macro_rules! everywhere {
    ($($words:expr => $gradient:expr;)+) => {$({
        const WRONG: fn(&M, &V, &V) -> V = $gradient;
        diagnoses! {
            sample_gradient: $words => |t, x, y| WRONG(&row(x), &array![y], t);
            gradient: $words => WRONG;
            ascent_step: $words => |x, y, t, a| t + a * WRONG(x, y, t);
            descent_step: $words => |x, y, t, a| t + a / m(y) * WRONG(x, y, t);
            train: $words => |x, y, a, n| repeat(x, n, |t| t + a * WRONG(x, y, t));
            sgd_step: $words => |t, x, y, a| t + a * WRONG(&row(x), &array![y], t);
            penalized_gradient: $words => |x, y, t, l| WRONG(x, y, t) - l * weights(t);
        }
    })+};
}

#[test]
fn a_wrong_gradient_is_recognised_wherever_it_is_used() {
    everywhere! {
        "符号反了。大小" => |x, y, t| loops(x, y, t, |z, y, x| (g(z) - y) * x);
        "漏乘了 xⱼ" => |x, y, t| loops(x, y, t, |z, y, _| y - g(z));
        "多乘了一个 g" => |x, y, t| loops(x, y, t, |z, y, x| (y - g(z)) * g(z) * (1.0 - g(z)) * x);
        "它是 1/t" => |x, y, t| loops(x, y, t, |z, y, x| (y * g(z) - (1.0 - y) * g(-z)) * g(z) * g(-z) * x);
        "内层" => |x, y, t| loops(x, y, t, |z, y, x| (y * g(-z) + (1.0 - y) * g(z)) * x);
        "中间的因子" => |x, y, t| loops(x, y, t, |z, y, x| (y - g(z)) / (g(z) * (1.0 - g(z))) * x);
        "tanh" => |x, y, t| loops(x, y, t, |z, y, x| (y - z.tanh()) * x);
        "少了负号" => |x, y, t| loops(x, y, t, |z, y, x| (y - 1.0 / (1.0 + z.exp())) * x);
        "当成了概率" => |x, y, t| loops(x, y, t, |z, y, x| (y - z) * x);
        "预测的类别" => |x, y, t| loops(x, y, t, |z, y, x| (y - f64::from(g(z) > 0.5)) * x);
        "漏掉了截距" => |x, y, t| right(x, y, &weights(t));
        "漏掉了截距" => |x, y, t| weights(&right(x, y, t));
    }
}

fn in_place(x: &M, y: &V, theta: &V, alpha: f64) -> V {
    let mut theta = theta.clone();
    for j in 0..theta.len() {
        let h = x.dot(&theta).mapv(g);
        theta[j] += alpha * (y - h).dot(&x.column(j));
    }
    theta
}

fn by_rows(x: &M, y: &V, theta: &V, alpha: f64) -> V {
    let rows = x.rows().into_iter().zip(y);
    rows.fold(theta.clone(), |t, (x, y)| {
        &t + alpha * (y - g(x.dot(&t))) * &x
    })
}

#[test]
fn mistakes_in_training() {
    diagnoses! {
        gradient: "多除了一个 m" => |x, y, t| right(x, y, t) / m(y),
            "J 的梯度" => |x, y, t| -right(x, y, t) / m(y),
            "漏乘了 xⱼ" => |x, y, t| y - x.dot(t).mapv(g);
        ascent_step: "一个一个" => in_place, "每看一行" => by_rows,
            "多除了一个 m" => |x, y, t, a| t + a * right(x, y, t) / m(y),
            "学习率" => |x, y, t, _| t + right(x, y, t), "改变量" => |x, y, t, a| a * right(x, y, t);
        descent_step: "一个一个" => |x, y, t, a| in_place(x, y, t, a / m(y)),
            "少除了一个 m" => |x, y, t, a| t + a * right(x, y, t),
            "学习率" => |x, y, t, _| t + right(x, y, t) / m(y);
        train: "一个一个" => |x, y, a, n| repeat(x, n, |t| in_place(x, y, t, a)),
            "每看一行" => |x, y, a, n| repeat(x, n, |t| by_rows(x, y, t, a)),
            "多除了一个 m" => |x, y, a, n| repeat(x, n, |t| t + a * right(x, y, t) / m(y)),
            "起点" => |x, y, a, n| (0..n).fold(V::zeros(x.ncols()), |t, _| &t + a * right(x, y, &t)),
            "步数" => |x, y, a, n| repeat(x, (1..n).len(), |t| t + a * right(x, y, t)),
            "只算了一次" => |x, y, a, n| repeat(x, n, |t| t + a * right(x, y, &V::ones(t.len()))),
            "没有变" => |x, _, _, n| repeat(x, n, V::clone);
        sgd_step: "一个一个" => |t, x, y, a| in_place(&row(x), &array![y], t, a),
            "学习率" => |t, x, y, _| t + (y - g(t.dot(x))) * x;
        penalized_gradient: "截距也被惩罚" => |x, y, t, l| right(x, y, t) - l * t,
            "惩罚项的符号" => |x, y, t, l| right(x, y, t) + l * weights(t),
            "没有加上惩罚" => |x, y, t, _| right(x, y, t),
            "2 倍" => |x, y, t, l| right(x, y, t) - l / 2.0 * weights(t),
            "多除了一个 m" => |x, y, t, l| right(x, y, t) - l / m(y) * weights(t);
        visit_order: "有偏的抽样" => |picks| {
                let mut pool: Vec<usize> = (0..picks.len()).collect();
                picks.iter().map(|&pick| { pool.remove(pick); pick }).collect()
            },
            "swap_remove" => |picks| {
                let mut pool: Vec<usize> = (0..picks.len()).collect();
                picks.iter().map(|&pick| pool.swap_remove(pick)).collect()
            };
    }
}

#[test]
fn mistakes_with_data_and_metrics() {
    fn scale(values: &V, by: &V, ddof: f64) -> V {
        (values - by.mean().unwrap()) / by.std(ddof)
    }
    fn rows(values: &V, class: f64) -> V {
        values.mapv(|value| f64::from(value == class))
    }
    fn share(among: &V, of: &V, class: f64) -> f64 {
        rows(among, class).dot(&rows(of, class)) / rows(among, class).sum()
    }
    fn right_rows(p: &V, y: &V) -> usize {
        (0..y.len()).filter(|&i| p[i] == y[i]).count()
    }
    diagnoses! {
        accuracy: "错误率" => |p, y| (p - y).abs().sum() / m(y),
            "百分数" => |p, y| 100.0 - (p - y).abs().sum() / m(y) * 100.0,
            "答对的行数" => |p, y| right_rows(p, y) as f64,
            "整数相除" => |p, y| (right_rows(p, y) / y.len()) as f64,
            "答对的 1" => |p, y| (p * y).sum() / m(y), "抵消" => |p, y| 1.0 - (p - y).sum() / m(y);
        standardize: "测试集自己的" => |_, test| scale(test, test, 0.0),
            "测试集自己的" => |train, test| (test - train.mean().unwrap()) / test.std(0.0),
            "泄漏" => |train, test| scale(test, &train.iter().chain(test).copied().collect(), 0.0),
            "标准化后的训练集" => |train, _| scale(train, train, 0.0),
            "m − 1" => |train, test| scale(test, train, 1.0),
            "忘了开方" => |train, test| (test - train.mean().unwrap()) / train.var(0.0),
            "要先减去均值" => |train, test| test / train.std(0.0),
            "只减了均值" => |train, test| test - train.mean().unwrap();
        precision: "算成了召回率" => |p, y, c| share(y, p, c), "总是把 1" => |p, y, _| p.dot(y) / p.sum(),
            "弄反" => |p, y, c| share(p, y, 1.0 - c),
            "准确率" => |p, y, _| right_rows(p, y) as f64 / m(y),
            "总行数" => |p, y, c| rows(p, c).dot(&rows(y, c)) / m(y);
        recall: "算成了精确率" => share, "总是把 1" => |p, y, _| p.dot(y) / y.sum(),
            "总是把 0" => |p, y, _| share(y, p, 0.0);
        odds_ratio: "再取指数" => |w, d| w * d, "指数上" => |w, d| d * w.exp(),
            "没有用上" => |w, _| w.exp(), "算成了概率" => |w, d| g(w * d),
            "比反了" => |w, d| 1.0 / (w * d).exp();
        quadratic: "少了乘积" => |a, b| array![a, b, a * a, b * b], "留着" => |a, b| array![a * a, a * b, b * b],
            "次序" => |a, b| array![a, b, a * a, b * b, a * b], "不用添上" => |a, b| array![1.0, a, b, a * a, a * b, b * b];
        f1: "算术平均" => |p, r| (p + r) / 2.0, "几何平均" => |p, r| (p * r).sqrt(),
            "系数 2" => |p, r| p * r / (p + r), "括号" => |p, r| 2.0 * p * r / p + r;
        corrected_intercept: "方向反了" => |b, keep| b + (1.0 / keep).ln(), "对数几率" => |b, keep| keep * b,
            "自然对数" => |b, keep| b + keep.log10();
        softmax: "溢出" => |z| z.exp() / z.exp().sum(), "sigmoid" => |z| z.mapv(g),
            "从 0 开始" => |z| { let e = (z - z.fold(0.0, |a: f64, &b| a.max(b))).exp(); &e / e.sum() },
            "除以总和" => |z| (z - z.fold(-1e9, |a: f64, &b| a.max(b))).exp();
        softmax_gradient: "符号" => |x, y, h| x.t().dot(&(h - y)), "转置" => |x, y, h| (y - h).t().dot(x),
            "样本数" => |x, y, h| x.t().dot(&(y - h)) / y.nrows() as f64;
        signed_loss: "符号" => |y, z| softplus(y * z), "相反数" => |y, z| g(y * z).ln(),
            "0 和 1" => |y, z| softplus(z) - y * z;
        binarize: "包含相等" => |v, cut| v.mapv(|v| f64::from(v > cut)), "比它大的" => rows,
            "反了" => |v, cut| v.mapv(|v| f64::from(v < cut));
        original_units: "截距没有跟着变" => |t, mu, sd| convert(t, mu, sd, |t, _, sd| (t / sd, 0.0)),
            "符号" => |t, mu, sd| convert(t, mu, sd, |t, mu, sd| (t / sd, t * mu / sd)),
            "没有除以标准差" => |t, mu, sd| convert(t, mu, sd, |t, mu, sd| (t / sd, -t * mu)),
            "错开" => |t, _, sd| [t[0]].into_iter().chain(t.iter().zip(sd).map(|(t, sd)| t / sd)).collect(),
            "只返回了权重" => |t, _, sd| (0..sd.len()).map(|j| t[j + 1] / sd[j]).collect(),
            "乘了标准差" => |t, mu, sd| convert(t, mu, sd, |t, mu, sd| (t * sd, -t * mu));
    }
}

/// `each` gives a feature's new weight and what it adds to the intercept.
fn convert(theta: &V, mean: &V, std: &V, each: fn(f64, f64, f64) -> (f64, f64)) -> V {
    let mut raw = theta.clone();
    for j in 0..mean.len() {
        let (weight, shift) = each(theta[j + 1], mean[j], std[j]);
        raw[j + 1] = weight;
        raw[0] += shift;
    }
    raw
}
