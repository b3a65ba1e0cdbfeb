"""Turning scores into probabilities and ratios that hold, for attribution, unmasking and verification alike."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylotools.core.records import Record

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.intp]

_Z = 1.959964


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


def logistic_weights(
    inputs: Floats, outcomes: Flags, weights: Floats, penalty: float = 1.0, usual: Floats | float = 0.0
) -> Floats:
    """Logistic regression that shrinks toward `usual`, which scikit-learn's cannot. `weights` count as cases."""
    fitted = np.zeros(inputs.shape[1])
    for _ in range(100):
        chances = (1 + np.tanh(inputs @ fitted / 2)) / 2
        slope = inputs.T @ (weights * (chances - outcomes)) + penalty * (fitted - usual)
        bend = (inputs.T * (weights * chances * (1 - chances))) @ inputs + penalty * np.eye(len(fitted))
        fitted -= (step := np.linalg.solve(bend, slope))
        if np.abs(step).max() < 1e-8:
            break
    return fitted


def share_interval(flags: Flags, groups: Numbers) -> Record:
    """A share in which groups count alike, and Wilson's 95% interval for as many cases as the groups are worth."""
    _, which, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shares = np.bincount(which, flags) / sizes
    share, variance = shares.mean(), shares.var() / max(1, len(shares) - 1)
    cases = np.clip(share * (1 - share) / variance if variance else 0, len(shares), len(flags))
    reach = _Z * np.sqrt(share * (1 - share) / cases + (_Z / 2 / cases) ** 2)
    ends = (share + _Z**2 / 2 / cases + np.array([-reach, reach])) / (1 + _Z**2 / cases)
    return {"rate": round(float(share), 4), "interval": ends.clip(0, 1).round(4).tolist()}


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
