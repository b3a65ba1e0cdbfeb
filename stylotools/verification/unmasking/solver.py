"""Cross-validating a linear SVM while its best features are taken away.

The SVM is scikit-learn's LinearSVC: squared hinge loss and a regularised intercept. With few samples its dual
is the cheaper form. For Q = (X·Xᵀ + 1) ∘ y·yᵀ + I / 2C, find α ≥ 0 whose slack Q·α − 1 is never negative, and is
zero wherever α is positive (the active samples).

Each round sweeps Q once, on the samples active in the full problem. A fold's active set differs from that in
a few samples, so block principal pivoting needs to solve only a system the size of the difference.
"""

import numpy as np
from numpy.typing import NDArray

from stylotools.runtime.kernels import kernel

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_TOLERANCE = 1e-11
_ON_THE_BOUNDARY = 1e-9
_BLOCK_TRIES = 4
_MOST_PIVOTS = 10_000


@kernel
def _sweep(table: Floats, swept: Flags, pivot: int, row: Floats) -> None:
    """Sweep a sample in or out. The table is Q with the right-hand side as one more row."""
    samples = len(swept)
    inverse = 1.0 / table[pivot, pivot]
    signed = -inverse if swept[pivot] else inverse
    for column in range(samples):
        row[column] = table[pivot, column]
    for other in range(samples + 1):
        entry = table[other, pivot]
        factor = entry * inverse
        for column in range(samples):
            table[other, column] -= factor * row[column]
        table[other, pivot] = entry * signed
    for column in range(samples):
        table[pivot, column] = row[column] * signed
    table[pivot, pivot] = -inverse
    swept[pivot] = not swept[pivot]


@kernel
def _evaluate(table: Floats, swept: Flags, active: Flags, values: Floats, system: Floats, at: NDArray[np.intp]) -> None:
    """Fill `values` with α for each active sample and the slack for each other."""
    samples, size = len(swept), 0
    for sample in range(samples):
        at[size] = sample
        size += swept[sample] != active[sample]
    for i in range(size):
        for j in range(i, size):
            system[i, j] = table[at[i], at[j]]
        system[i, size] = table[samples, at[i]]
    for i in range(size):  # the system is quasi-definite, so it needs no row exchanges
        inverse = 1.0 / system[i, i]
        system[i, i] = inverse
        for j in range(i + 1, size):
            factor = system[i, j] * inverse
            for k in range(np.uintp(j), np.uintp(size + 1)):
                system[j, k] -= factor * system[i, k]
    for sample in range(samples):
        values[sample] = table[samples, sample]
    for i in range(size - 1, -1, -1):
        solved = system[i, size]
        for j in range(i + 1, size):
            solved -= system[i, j] * system[j, size]
        solved *= system[i, i]
        system[i, size] = solved
        source = at[i]
        for sample in range(samples):
            values[sample] -= solved * table[source, sample]
    for sample in range(samples):
        values[sample] = values[sample] if swept[sample] else -values[sample]
    for i in range(size):
        values[at[i]] = system[i, size]


@kernel
def _solve(
    table: Floats,
    swept: Flags,
    unused: Flags,
    active: Flags,
    values: Floats,
    system: Floats,
    at: NDArray[np.intp],
) -> None:
    """Pivot to the optimum without the `unused` samples. Murty's single pivots take over if blocks cycle."""
    samples = len(swept)
    for sample in range(samples):
        active[sample] = swept[sample] and not unused[sample]
    fewest, tries = samples + 1, _BLOCK_TRIES
    for _ in range(_MOST_PIVOTS):
        _evaluate(table, swept, active, values, system, at)
        wrong = 0
        for sample in range(samples):
            at[wrong] = sample
            wrong += (values[sample] < -_TOLERANCE) & (not unused[sample])
        if wrong == 0:
            return
        tries = _BLOCK_TRIES if wrong < fewest else tries - 1
        fewest = min(fewest, wrong)
        for i in range(0 if tries > 0 else wrong - 1, wrong):
            active[at[i]] = not active[at[i]]
    raise ArithmeticError("the SVM solver did not converge")


@kernel
def _add_outer(gram: Floats, feature: Floats, sign: float) -> None:
    for i in range(len(feature)):
        factor = sign * feature[i]
        for j in range(len(feature)):
            gram[i, j] += factor * feature[j]


@kernel
def _remove_strongest(gram: Floats, signed: Floats, duals: Floats, left: Flags, removed: Floats) -> None:
    weights = np.zeros(len(left))
    for sample in range(len(duals)):
        for feature in range(len(left)):
            weights[feature] += duals[sample] * signed[sample, feature]
    for turn in range(len(removed)):
        sign = 1.0 if 2 * turn < len(removed) else -1.0
        strongest, most = -1, -np.inf
        for feature in range(len(left)):
            if left[feature] and sign * weights[feature] > most:
                strongest, most = feature, sign * weights[feature]
        if strongest >= 0:
            left[strongest] = False
            removed[turn, 0], removed[turn, 1] = strongest, weights[strongest]
            _add_outer(gram, signed[:, strongest].copy(), -1.0)


@kernel
def accuracies(
    counts: Floats, labels: Floats, held_out: Flags, rounds: int, remove: int, cost: float
) -> tuple[Floats, Floats]:
    """Mean accuracy over the folds in each round. `labels` are ±1, and `held_out` has one row per fold.

    Each round ends by removing the `remove` highest and the `remove` lowest of the folds' mean weights. The second
    result holds each of these as its column and its weight.
    """
    samples, features = counts.shape
    signed = counts * labels.reshape(samples, 1)
    gram = np.eye(samples) / (2 * cost)
    _add_outer(gram, labels, 1.0)
    for feature in range(features):
        _add_outer(gram, signed[:, feature].copy(), 1.0)

    table, system = np.empty((samples + 1, samples)), np.empty((samples, samples + 1))
    values, at = np.empty(samples), np.empty(samples + 1, np.intp)
    never_used = held_out.sum(axis=0) == len(held_out)
    swept, active = ~never_used, np.empty(samples, np.bool_)
    left = np.ones(features, np.bool_)
    curve, removed = np.zeros(rounds), np.zeros((rounds, 2 * remove, 2))
    for index in range(rounds):
        for i in range(samples + 1):
            for j in range(samples):
                table[i, j] = gram[i, j] if i < samples else 1.0
        for sample in range(samples):  # the last round's active set is a good first guess
            if swept[sample]:
                swept[sample] = False
                _sweep(table, swept, sample, values)
        _solve(table, swept, never_used, active, values, system, at)
        for sample in range(samples):
            if swept[sample] != active[sample]:
                _sweep(table, swept, sample, values)

        duals = np.zeros(samples)
        for unused in held_out:
            _solve(table, swept, unused, active, values, system, at)
            right, tested = 0.0, 0
            for sample in range(samples):
                duals[sample] += values[sample] * active[sample]
                if unused[sample]:
                    margin = values[sample] + 1.0
                    right += 0.5 if abs(margin) < _ON_THE_BOUNDARY else margin > 0
                    tested += 1
            curve[index] += right / tested / len(held_out)
        _remove_strongest(gram, signed, duals, left, removed[index])
    return curve, removed
