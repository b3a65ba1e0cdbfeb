"""Turning scores into probabilities and ratios that hold, for attribution, unmasking and verification alike."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.intp]


def between_rows(at: float, positions: ArrayLike, rows: list[list[float]]) -> Floats:
    """`np.interp` for every column at once: reading a table that was measured at a few text lengths."""
    place = float(np.interp(at, np.asarray(positions, float), np.arange(len(rows))))
    below, above = np.array([rows[int(place)], rows[min(int(place) + 1, len(rows) - 1)]], float)
    return np.asarray(below + (above - below) * (place % 1))


def level_weights(groups: ArrayLike) -> Floats:
    """Weights that sum to one, under which every group counts alike."""
    _, which, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return np.asarray(1 / (sizes[which] * len(sizes)))


def weighted_quantiles(values: Floats, levels: ArrayLike, weights: Floats) -> Floats:
    """Each is one of the values, so that no threshold lies beyond what was seen."""
    return np.asarray(np.quantile(values, np.asarray(levels, float), weights=weights, method="inverted_cdf"))


def logistic_weights(inputs: Floats, outcomes: Flags, weights: Floats, penalty: float = 1.0) -> Floats:
    """Logistic regression, with no intercept but a column of ones. `weights` count as that many cases."""
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=1 / penalty, fit_intercept=False, solver="newton-cholesky")
    return np.asarray(regression.fit(inputs, outcomes, sample_weight=weights).coef_[0])


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def tempered(scores: Floats, sharpness: float, misleading: float) -> Floats:
    """Some share of texts mislead, by subject or by narrator, and for those the scores mean much less."""
    return (1 - misleading) * softmax(scores * sharpness) + misleading * softmax(scores * sharpness / 3)


def fit_tempering(scores: Floats, truths: Numbers, weights: Floats, doubt: float) -> tuple[float, float]:
    """The arguments of `tempered` that suit these scores, if a share `doubt` of the truths could have been any."""
    from scipy.optimize import minimize

    spread = max(float(scores.std()), 1e-9)

    def loss(point: Floats) -> float:
        logs = np.log(tempered(scores, np.exp(point[0]) / spread, point[1]) + 1e-30)
        return float(-weights @ ((1 - doubt) * logs[np.arange(len(logs)), truths] + doubt * logs.mean(axis=1)))

    best = minimize(loss, [0.5, 0.1], bounds=[(-6, 3), (0, 0.5)]).x
    return float(np.exp(best[0]) / spread), float(best[1])
