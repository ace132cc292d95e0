//! The book's definitions, which hold wherever a notebook has not made its own.

/// With z = Xθ, this is all that the checker takes on trust. max(y, 0) turns a label of −1 into 0.
/// L and J do not go through ℓ, which a notebook may define with the other sign.
const BOOK: &str = r"
    g(z) = SIGMOID, \quad \sigma(z) = SIGMOID, \quad \operatorname{sigmoid}(z) = SIGMOID \\
    h = g(z), \quad \operatorname{positive}(x) = h \\
    \operatorname{logit}(p) = \ln \frac{p}{1 - p} \\
    \operatorname{softplus}(z) = \ln(1 + \exp(z)) \\
    \tanh(z) = \frac{\exp(z) - \exp(-z)}{\exp(z) + \exp(-z)} \\
    \operatorname{bernoulli}(p, k) = p^{\max(k, 0)} (1 - p)^{1 - \max(k, 0)} \\
    \ell = SUM, \quad L = \exp(SUM), \quad J = -(SUM) / m \\
    \ell^{(i)} = \max(y^{(i)}, 0) \ln h^{(i)} + (1 - \max(y^{(i)}, 0)) \ln(1 - h^{(i)}) \\
    W = \operatorname{diag}(h \odot (1 - h)), \quad H = \nabla_\theta^2 \ell \\
    L(p) = p^k (1 - p)^{n - k}, \quad \ell(p) = \ln(p^k (1 - p)^{n - k})";
const SIGMOID: &str = r"\frac{1}{1 + \exp(-z)}";
const SUM: &str = r"\max(y, 0)^T \ln h + (1 - \max(y, 0))^T \ln(1 - h)";

pub fn tex() -> String {
    BOOK.replace("SIGMOID", SIGMOID).replace("SUM", SUM)
}
