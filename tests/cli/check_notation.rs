//! The TeX that `check` understands: right steps are verified, and their misprints fail.

use crate::support::{logitbook, markdown, write_notebook};

/// Checks each line of `formulas` as a display in a cell of its own. Returns the command's standard
/// output, its standard error, and the lines in which it found nothing wrong.
fn check(formulas: &str) -> (String, String, Vec<&str>) {
    let lines: Vec<_> = formulas.trim().lines().map(str::trim).collect();
    let cells: Vec<_> = lines
        .iter()
        .map(|tex| markdown(&format!("$${tex}$$")))
        .collect();
    let folder = tempfile::tempdir().unwrap();
    let path = write_notebook(folder.path(), "t.ipynb", &cells);
    let output = logitbook().arg("check").arg(path).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
    assert!(matches!(output.status.code(), Some(0 | 1)), "{stderr}");
    let passes = |(number, _): &(usize, &str)| !stderr.contains(&format!("第 {number} 个单元格"));
    let passed = (1..)
        .zip(lines)
        .filter(passes)
        .map(|(_, tex)| tex)
        .collect();
    (stdout, stderr, passed)
}

#[track_caller]
fn all_hold(formulas: &str, steps: usize) {
    let (stdout, stderr, _) = check(formulas);
    assert!(stderr.is_empty(), "{stderr}");
    assert!(
        stdout.contains(&format!("共 {steps} 步，已验证 {steps}，")),
        "{stdout}"
    );
}

#[track_caller]
fn all_fail(formulas: &str) {
    let (_, _, passed) = check(formulas);
    assert!(passed.is_empty(), "passed:\n{}", passed.join("\n"));
}

#[test]
fn any_layout_is_read() {
    all_hold(
        r"
        \begin{aligned} g'(z) &= \frac{e^{-z}}{(1+e^{-z})^2} \\ &= g(z)(1-g(z)) \end{aligned}
        g'(z) = \dfrac{\exp(-z)}{\left(1+\exp(-z)\right)^{2}} = g(z)\cdot\bigl[1-g(z)\bigr].
        \begin{align*} (a+b)^2 &= a^2 + 2ab \\ &\quad + b^2, && \text{因为 $a=b$} \\ &= b^2+2ba+a^2 \quad \text{交换律} \end{align*}
        \begin{aligned} & (a-b)^2 \\ =\;& a^2 & \text{(by 3)} \\ & - 2ab + b^2 \end{aligned}
        \begin{array}{rcl} 2a &=& a + a \\ &=& 3a - a \end{array}
        \begin{gathered} a + a = 2a \\ -a - a = -2a \end{gathered}
        \begin{aligned} a+a &= 2a & b+b &= 2b \end{aligned}
        \ln(ab) = \ln a + \ln b, \qquad \log a^k = k \log a \quad (a > 0)
        e^a e^b = e^{a+b} \quad\text{且}\quad e^0 = 1 \tag{3}
        \boxed{\sigma(-z) = 1 - \sigma(z)}
        \underbrace{a + a}_{\text{两个}} \overset{(1)}{=} \color{red}{2a} \qquad (\text{合并})
        \frac{\partial z}{\partial \theta_j} = x_j, \quad j = 0, 1, \dots, n
        \begin{aligned} 2(a+b) &= 2\Big[a \\ &\qquad + b\Big] \end{aligned}
        \begin{cases} a + a = 2a \\ a - a = 0 \end{cases}
        \frac{\text{TP}}{\text{TP}+\text{FN}} = 1 - \frac{\mathrm{FN}}{\mathrm{TP}+\mathrm{FN}}
        ",
        24,
    );
}

#[test]
fn derivatives_are_read() {
    all_hold(
        r"
        (\ln t)' = \frac{1}{t}
        \frac{\mathrm{d}}{\mathrm{d}x}\ln x = 1/x
        \frac{d}{d\theta}\theta^3 = 3\theta^2
        g' = g(1-g)
        g''(z) = g(z)(1-g(z))(1-2g(z))
        g'(2z) = g(2z) - g^2(2z)
        \frac{d^2}{dz^2}\ln(1+e^z) = \sigma'(z)
        \frac{\partial h}{\partial z} = h(1-h)
        \frac{\partial}{\partial h}\left[y\ln h+(1-y)\ln(1-h)\right] = \frac{y}{h}-\frac{1-y}{1-h}
        \frac{\partial \ell}{\partial z} = y - h
        \frac{\partial}{\partial\theta_j}\ell(\theta) = (y-h_\theta(x))x_j
        \frac{\partial}{\partial\theta_j} g(\theta^Tx) = g(\theta^Tx)(1-g(\theta^Tx))\frac{\partial}{\partial\theta_j}\theta^Tx
        \frac{\partial g(\theta^T x)}{\partial(\theta^T x)} = h(1-h)
        \frac{\partial \ell}{\partial h^{(i)}}\frac{\partial h^{(i)}}{\partial z^{(i)}} = y^{(i)} - h^{(i)}
        \frac{\partial J}{\partial \theta_j} = \frac1m\sum_{i=1}^m (h_\theta(x^{(i)})-y^{(i)})x^{(i)}_j
        \frac{\partial J}{\partial \theta_j} = \frac1m\sum_i (h_i-y_i)x_{ij}
        \frac{\partial J}{\partial b} = \frac1m\sum_{i=1}^m (\hat y^{(i)}-y^{(i)})
        \frac{\partial}{\partial \theta} \ln g(\theta x) = (1-g(\theta x))x
        \partial h/\partial z = \frac{\operatorname{d}h}{\operatorname{d}z} = 1 / \frac{dz}{dh}
        (\ln y)' = \frac1y
        \frac{d}{dt}[a\,u(t)+b\,v(t)] = a\,u'(t)+b\,v'(t)
        (uv)' = u'v + uv'
        \frac{dy}{dx} = \frac{dy}{du}\cdot\frac{du}{dx}
        \frac{d}{dt}f(t^2) = 2t f'(t^2)
        \left.\frac{dg}{dz}\right|_{z=0} = \frac14
        \lim_{z\to+\infty} g(z) = 1
        \lim_{\varepsilon\to0}\frac{\ln(1+\varepsilon)}{\varepsilon} = 1
        \frac{d\ell}{dp} = \frac kp - \frac{n-k}{1-p}
        ",
        29,
    );
}

#[test]
fn sums_and_matrices_are_read() {
    all_hold(
        r"
        \ell(\theta) = \sum_{i=1}^m y^{(i)}\log h(x^{(i)}) + (1-y^{(i)})\log(1-h(x^{(i)}))
        L(\theta) = \prod_{i=1}^m h_i^{y_i} \prod_{i=1}^m (1-h_i)^{1-y_i}
        \theta^Tx = \sum_{i=0}^n \theta_i x_i = \theta_0 + \theta_1x_1 + \cdots + \theta_nx_n = w^\top x + b
        \mathbf{w}\cdot\mathbf{x} + b = z
        \nabla_\theta \ell(\theta) = X^{\mathsf T}(\mathbf y - g(X\boldsymbol\theta)) = \sum_i (y_i - h_i) x_i
        \nabla_w J = \frac1m X^T(\hat y - y)
        \nabla^2\ell = -X^T \operatorname{diag}(h(1-h)) X = -\sum_{i=1}^m h^{(i)}(1-h^{(i)}) x^{(i)} {x^{(i)}}^T
        \frac{\partial^2 \ell}{\partial\theta\,\partial\theta^\top} = H
        v^THv = -(Xv)^TW(Xv) = -\sum_i h_i(1-h_i)(x_i^Tv)^2 \le 0
        \|w\|_2^2 = ||w||^2 = \sum_{j=1}^n \theta_j^2
        X\theta = \begin{bmatrix} \theta^Tx^{(1)} \\ \vdots \\ \theta^Tx^{(m)} \end{bmatrix}
        X = \begin{pmatrix} x_0^{(1)} & \cdots & x_n^{(1)} \\ \vdots & \ddots & \vdots \\ x_0^{(m)} & \cdots & x_n^{(m)} \end{pmatrix}
        \ln(1+e^z) = \max(z,0) + \ln(1+e^{-|z|})
        \tanh z = 2g(2z) - 1
        \ln(xy) = \ln x + \ln y
        \ln\frac{y}{1-y} = \ln y - \ln(1-y)
        \sum_{i=1}^N (x_i - \mu) = \sum_{i=1}^N x_i - N\mu
        l(\theta) = y^TX\theta - \mathbf 1^T\ln(1+e^{X\theta})
        1{,}000 = 10^3
        g(2) = \frac{1}{1+e^{-2}} \approx 0.881
        ",
        27,
    );
}

#[test]
fn misprints_fail() {
    all_fail(
        r"
        (\ln t)' = t
        (\ln t)' \doteq t
        g'(z) = \frac{e^{-z}}{1+e^{-z}}
        g'(z) = g(z)(1+g(z))
        g(z) = \tanh z
        \frac{\partial \ell}{\partial\theta_j} = (h-y)x_j
        \frac{\partial \ell}{\partial\theta_j} = y-h
        \frac{\partial \ell}{\partial\theta_j} = (y^{(i)}-h^{(i)})x_j^{(i)}
        \frac{\partial \ell}{\partial\theta_j} = \sum_{i=2}^m (y^{(i)}-h^{(i)})x_j^{(i)}
        \frac{\partial \ell}{\partial\theta_j} = \sum_{i=1}^m (y^{(i)}-h^{(i)})x_k^{(i)}
        \frac{\partial \ell}{\partial\theta_j} = \sum_{i=1}^m (y^{(i)}-h^{(i)})x_j
        \theta^Tx = \sum_{j=1}^n \theta_jx_j
        J = -\ell
        z = \theta_0x_0 - \cdots + \theta_nx_n
        \ell = \sum_i \ln[h_i^{y_i}(-h_i)^{1-y_i}]
        z = \theta x
        \nabla\ell = X(y-h)
        \nabla\ell = (y-h)^TX
        \nabla J = X^T(h-y)
        H = X^TWX
        H = -X^TX
        xx^T = x^Tx
        \frac{dy}{dx} = \frac{dy}{du}+\frac{du}{dx}
        (uv)' = u'v'
        \sqrt{a^2} = a
        \ln(a+b) = \ln a + \ln b
        \lim_{z\to-\infty} g(z) = 1
        \lim_{t\to0} \frac1t = 0
        h(1-h) = h - h^2 \le \frac15
        g(2) \approx 0.891
        a + a = 2a \qquad b + b = 3b
        a + a = 2a \quad\text{且}\quad b + b = 3b
        \begin{aligned} a + a &= 2a && \text{对} \\ &= 3a && \text{错} \end{aligned}
        \begin{aligned} a + a &= 2a & b + b &= 3b \end{aligned}
        \left[ a + a = 3a \right]
        \text{所以 } a + a = 3a
        a + a = 2a \quad c
        \int_0^1 t\,dt = \frac12
        u = 1 + e^{-z}
        ",
    );
}

#[test]
fn small_and_rare_differences_fail() {
    all_fail(
        r"
        \ln h = \ln(h + 10^{-12})
        g(z) = \frac{1}{1.0000000001+e^{-z}}
        \frac13 = 0.3333333333
        10^{-20} a = 2 \cdot 10^{-20} a
        L(\theta)^{9} = 0
        \max(z, -10) = z
        \min(h, 0.9999) = h
        ",
    );
}

#[test]
fn what_is_never_finite_is_not_verified() {
    all_fail(
        r"
        \ln(h-1) = \ln(h-1)
        \frac{1}{0} = \frac{2}{0}
        \frac{1}{y} = y
        0.5^{2000} = 0
        e^{1000} = e^{1000} + 1
        10^{20} + 1 - 10^{20} = 0
        \frac{d}{dz}\ln(-1) = 0
        ",
    );
}

#[test]
fn hostile_formulas_fail_in_good_order() {
    let nested = |open: &str, close: &str, n| format!("{}a{} = 0", open.repeat(n), close.repeat(n));
    let formulas = [
        nested("(", ")", 5000),
        nested("{", "}", 5000),
        nested("|", "|", 5000),
        nested(r"\ln ", "", 5000),
        nested("", "!", 5000),
        nested("", "/a", 5000),
        nested("g(g+", ")", 35),
        nested("h(x^{", "})", 14),
        nested(r"\sum_{i=1}^{99}", "", 9),
        nested(r"\nabla^2 ", "", 9),
        nested("a = ", "", 5000),
        r"\sum_{i=1}^{10^{99}} i = 0".into(),
        r"\sum_{i=1}^{999999} H = 0".into(),
        r"x_{99}^{(0)} = \theta_{-1}".into(),
        r"\def\a{\a\a}\a = 0".into(),
        r"= =".into(),
        r"\frac{d}{d} = \frac{\partial}{\partial x}".into(),
        r"\begin{pmatrix}\end{pmatrix} = \begin{cases}\end{cases}".into(),
        r"P() = \ell() = \operatorname{diag}() = {}^2".into(),
    ];
    all_fail(&formulas.join("\n"));
}

#[test]
fn random_tex_never_crashes() {
    let pieces = r"x y h z w b X H \theta \ell g f P p 0 1 2 + - = ( ) ( ) | , ' ! \cdot \cdots \ln \nabla \sum \Sigma
        {}_j {}_0 {}^T {}^{(i)} {}^{-1} {}^2 \frac{d}{dz} \frac{\partial}{\partial\theta} \frac1x \quad \text{a} \mid";
    let pieces: Vec<_> = pieces.split_whitespace().collect();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut side = || {
        let picked = (0..rng.usize(1..6)).map(|_| pieces[rng.usize(..pieces.len())]);
        picked.collect::<Vec<_>>().join(" ")
    };
    let formulas: Vec<_> = (0..1500)
        .map(|_| format!("{} = {}", side(), side()))
        .collect();
    let (stdout, ..) = check(&formulas.join("\n"));
    assert!(stdout.contains("合计"));
}

#[test]
fn no_word_or_condition_hides_a_step() {
    let with = |side: &str| {
        r"
        g(-z) ＝ SIDE
        g(-z) \text{=} SIDE
        g(-z) = g(-z) \text{（对称）} = SIDE
        g(-z) = g(-z) \quad \text{（对称）} \quad = SIDE
        g(0) = 0.5 \text{ 因此 } g(-z) = SIDE
        \forall z: g(-z) = SIDE
        \forall z \in \mathbb R, \quad g(-z) = SIDE
        j = 0, 1, \dots, n: \quad g(-z) = SIDE
        "
        .replace("SIDE", side)
    };
    all_hold(&with("1 - g(z)"), 11);
    all_fail(&with("g(z)"));
}

#[test]
fn y_is_real_under_its_own_derivative() {
    all_hold(r"\frac{d}{dy}y^3 = 3y^2", 1);
    all_fail(r"\frac{d}{dy}y^3 = 3y");
}

#[test]
fn a_capital_n_may_count_the_samples() {
    all_hold(
        r"
        \ell(\theta) = \sum_{i=1}^N (y_i z_i - \ln(1+e^{z_i}))
        \frac{\partial J}{\partial\theta_j} = \frac1N\sum_{i=1}^N (h_i - y_i)x_{ij}
        ",
        2,
    );
    all_fail(r"\frac{\partial J}{\partial\theta_j} = \frac1m\sum_{i=1}^N (h_i - y_i)x_{ij}");
}

#[test]
fn the_spellings_of_blog_posts_are_read() {
    all_hold(
        r"
        g^{'}(z) = g(z)(1-g(z))
        g^{''}(z) = g'(z)(1-2g(z))
        ",
        2,
    );
    all_fail(r"g^{'}(z) = g(z)");
}

#[test]
fn a_row_without_a_relation_is_not_dropped() {
    all_hold(
        r"
        g'(z) = g(z) \\ (1-g(z))
        g(0) = 0.5 \\ \vdots \\ g(-z) \\ = 1 - g(z)
        ",
        3,
    );
    all_fail(r"\begin{aligned} g(-z) &= 1 - g(z) \\ (1 + z) \end{aligned}");
}

#[test]
fn an_equality_under_a_brace_is_a_step() {
    all_hold(
        r"g'(z) = \underbrace{g(z)}_{=h} \overbrace{(1-g(z))}^{=g(-z)} = \underbrace{h(1-h)}_{\text{斜率}}",
        4,
    );
    all_fail(r"g(z) = \frac{1}{\underbrace{1+e^{-z}}_{=h}}");
}

#[test]
fn an_equality_in_a_remark_is_a_step_unless_it_gives_a_name_a_value() {
    let with = |side: &str| {
        r"
        g(-z) = 1 - g(z) \text{，代入得 } g(0) = SIDE
        \text{(a) } g(-z) = 1 - g(z), \qquad \text{(b) } g(0) = SIDE
        g(-z) = 1 - g(z) \quad (g(0) = SIDE)
        g(-z) = 1 - g(z) \quad (\text{所以 } g(0) = SIDE)
        \begin{aligned} g(-z) &= 1 - g(z) && \text{当 } z = 0 \text{ 时 } g(0) = SIDE \end{aligned}
        "
        .replace("SIDE", side)
    };
    all_hold(&with("0.5"), 10);
    all_fail(&with("1"));
    all_hold(
        r"
        g(-z) = 1 - g(z) \quad \text{令 } u = e^{-z}, f(t) = 1/t
        \begin{aligned} g(-z) &= 1 - h && \text{与 } y^{(i)} = 1 \text{ 无关} \\ &= 1 - g(z) \end{aligned}
        ",
        3,
    );
}

#[test]
fn a_row_goes_on_from_the_aligned_statement() {
    let with = |side: &str| {
        r"
        \begin{aligned} \frac{\partial h}{\partial\theta_j} &= g'(z)x_j, \quad g'(z) = h(1-h) \\ &= SIDE \end{aligned}
        \begin{aligned} \frac{\partial h}{\partial\theta_j} &= g'(z)x_j, \quad z \in \mathbb R \\ &= SIDE \end{aligned}
        \begin{aligned} g'(z) = h(1-h) \implies \frac{\partial h}{\partial\theta_j} &= g'(z)x_j \\ &= SIDE \end{aligned}
        \frac{\partial h}{\partial\theta_j} = g'(z)x_j = \\ = SIDE
        "
        .replace("SIDE", side)
    };
    all_hold(&with("h(1-h)x_j"), 10);
    all_fail(&with("h(1-h)"));
}

#[test]
fn the_subscripts_of_h_and_of_a_norm_count() {
    all_hold(
        r"
        h_{-\theta}(x) = 1 - h_\theta(x)
        h_{2\theta}(x) = g(2\theta^Tx)
        P(y=1 \mid x; -\theta) = 1 - h
        P(y=1 \mid x; \theta_0, \theta_1) = h
        ",
        4,
    );
    all_fail(
        r"
        h_{-\theta}(x) = h_\theta(x)
        h_{\theta^{(t+1)}}(x) = h_{\theta^{(t)}}(x)
        P(y=1 \mid x; -\theta) = h
        P_{2\theta}(y=1 \mid x) = h
        \|w\|_1 = \|w\|_2
        \|w\|_\infty = \|w\|
        ",
    );
}

#[test]
fn a_rounded_number_is_held_to_its_last_digit() {
    all_hold(
        r"
        g(-10) \approx 4.5 \times 10^{-5}
        g(2) \approx 88\%
        g(2) \approx 90\%
        g(-10) \approx 0
        -e^7 \approx -1100
        ",
        5,
    );
    all_fail(
        r"
        g(-10) \approx 4.5 \times 10^{-3}
        g(2) \approx 78\%
        e^7 \approx 1300
        e^7 \approx -1100
        ",
    );
}
