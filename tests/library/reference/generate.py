"""Writes values.rs: the numbers that the library must match, from independent implementations.

pip install -r tests/library/reference/requirements.txt
python tests/library/reference/generate.py data/testSet.txt
"""

import sys
from pathlib import Path

import mpmath
import numpy as np
import statsmodels.api as sm
from scipy.special import expit, log_expit
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

STUDY_HOURS = [0.5, 1.5, 2.0, 2.5, 3.5, 4.0, 5.0, 6.5], [0, 0, 1, 0, 1, 0, 1, 1]


def log_likelihood(x, y, theta):
    return log_expit((2 * y - 1) * (x @ theta)).sum()


def correct(x, y, theta):
    return int(((x @ theta > 0) == y).sum())


def ascent(x, y, start, alpha, steps):
    """The start, and θ after each step."""
    thetas = [start]
    for _ in range(steps):
        thetas.append(thetas[-1] + alpha * x.T @ (y - expit(x @ thetas[-1])))
    return thetas


def safe_step(x):
    return 8 / np.linalg.eigvalsh(x.T @ x)[-1]


def maximum(x, y):
    return sm.Logit(y, x).fit(tol=1e-14, disp=False)


def testset(path):
    table = np.loadtxt(path)
    x, y = sm.add_constant(table[:, :2]), table[:, 2]
    theta, best = ascent(x, y, np.ones(3), 0.001, 500)[-1], maximum(x, y)
    return {
        "SAFE_STEP": safe_step(x),
        "ASCENT_THETA": theta,
        "ASCENT_LOG_LIKELIHOOD": log_likelihood(x, y, theta),
        "ASCENT_CORRECT": correct(x, y, theta),
        "MAXIMUM_THETA": best.params,
        "MAXIMUM_LOG_LIKELIHOOD": best.llf,
        "MAXIMUM_CORRECT": correct(x, y, best.params),
        "STANDARD_ERRORS": best.bse,
    }


def cancer():
    """The first 400 rows train. Malignant, label 0, is the class looked for."""
    features, y = load_breast_cancer(return_X_y=True)
    train, test = slice(400), slice(400, None)
    raw = sm.add_constant(features[train])
    wild = ascent(raw, y[train], np.zeros(31), 0.001 / 400, 20)
    x = sm.add_constant((features - features[train].mean(0)) / features[train].std(0))
    model = LogisticRegression(C=1, solver="newton-cholesky", tol=1e-14)
    model.fit(x[train, 1:], y[train])

    def scored(theta):
        z = x[test] @ theta
        return {
            "THETA": theta,
            "COST": -log_likelihood(x[train], y[train], theta) / 400,
            "CORRECT": [correct(x[rows], y[rows], theta) for rows in (train, test)],
            "MALIGNANT_COUNTS": confusion_matrix(y[test], z > 0).ravel(),
            "AUC": roc_auc_score(1 - y[test], -z),
        }

    return {
        "raw_cancer": {
            "SAFE_STEP": safe_step(raw),
            "THETA_AT_20": wild[20],
            "COSTS_AFTER_EACH_STEP": [-log_likelihood(raw, y[train], t) / 400 for t in wild[1:20]],
        },
        "standardised_cancer": {
            "SAFE_STEP": safe_step(x[train]),
            **scored(ascent(x[train], y[train], np.zeros(31), 0.1 / 400, 100)[-1]),
        },
        "penalised_cancer": scored(np.append(model.intercept_, model.coef_)),
    }


def faint_penalty():
    """Separated data with λ = 1e-10, which f64 hardly resolves: Newton's method in 250 digits."""
    mpmath.mp.dps, big = 250, 4194304
    rows = [(0, 0, 1), *[(0, 0, 0)] * 3, (0, big, 0), (big, big, 1), (big, big, 0)]
    penalty, theta = mpmath.diag([0, 1e-10, 1e-10]), mpmath.zeros(3, 1)
    for _ in range(200):
        gradient, curvature = -penalty * theta, penalty
        for *features, y in rows:
            x = mpmath.matrix([1, *features])
            h = 1 / (1 + mpmath.exp(-(x.T * theta)[0]))
            gradient, curvature = gradient + (y - h) * x, curvature + h * (1 - h) * x * x.T
        theta += mpmath.lu_solve(curvature, gradient)
    return [float(value) for value in theta]


def constant(name, value):
    value = np.asarray(value)
    kind = "usize" if value.dtype.kind == "i" else "f64"
    for length in reversed(value.shape):
        kind = f"[{kind}; {length}]"
    return f"    pub const {name}: {kind} = {value.tolist()};\n"


def main():
    hours, passed = STUDY_HOURS
    counts = [(166, 169), (8, 8), (1, 20)]
    modules = {
        "testset": testset(sys.argv[1]),
        **cancer(),
        "study_hours": {"THETA": maximum(sm.add_constant(hours), passed).params},
        "faint_penalty": {"THETA": faint_penalty()},
        "wilson": {
            "COUNTS": counts,
            "INTERVALS": [proportion_confint(*count, method="wilson") for count in counts],
        },
    }
    text = "//! Written by generate.py. Do not edit.\n"
    for module, values in modules.items():
        constants = "".join(constant(*item) for item in values.items())
        text += f"\n#[rustfmt::skip]\npub mod {module} {{\n{constants}}}\n"
    Path(__file__).with_name("values.rs").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
