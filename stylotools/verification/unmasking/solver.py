"""Cross-validating a linear SVM while its best features are taken away.

The SVM is scikit-learn's LinearSVC: squared hinge loss and a regularised intercept. With few samples its dual
is the cheaper form. For Q = (X·Xᵀ + 1) ∘ y·yᵀ + I / 2C, find α ≥ 0 whose slack Q·α − 1 is never negative, and is
zero wherever α is positive (the active samples).

The table is Q, swept on the active samples. Sweeping a sample in or out, and adding or removing a feature, each add
`scale · step · stepᵀ` to it. Such steps are only listed, and a row of the changed table is worked out when it is
needed. So a fold, which is a few sweeps from the full problem, costs a few rows, and the whole table is rewritten
once a round.
"""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from stylotools.runtime.kernels import kernel, subroutine
from stylotools.verification.unmasking import lanes
from stylotools.verification.unmasking.lanes import LANES, add_product, every, load, store, times

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_TOLERANCE = 1e-11
_ON_THE_BOUNDARY = 1e-9
# Rounding errors build up from round to round. Past this relative error, the table is made afresh.
_MOST_DRIFT = 1e-10
# A margin this small is trusted only from a fresh table.
_NEAR_THE_BOUNDARY = 1e-6
# Slacks run larger than α. Weighing the two alike saves sweeps, and does not change the optimum.
_ACTIVE = 32.0
_GREEDY_SWEEPS_A_SAMPLE = 3
_MOST_SWEEPS = 100_000
# So many steps stay in the processor's nearest cache.
_STEPS = 32
# numba would compile a subroutine once more for a literal 0.
_ZERO = cast(int, np.intp(0))


class _Work(NamedTuple):
    """The kernel's arrays. Rows are padded to whole lanes, and have an entry for each sample unless noted."""

    features: Floats  # a row of X ∘ y for each feature, and y last
    table: Floats
    steps: Floats
    values: Floats  # the swept right-hand side: α if the sample is active, and otherwise minus its slack
    signs: Floats  # _ACTIVE if active, -1 if not, 0 if held out
    intact: Floats  # 0 once a listed sweep has replaced the sample's row and column of the table, else 1
    table_values: Floats  # `values` and `signs` before any listed step
    table_signs: Floats
    duals: Floats  # α and slack, summed over the folds
    slacks: Floats
    scratch: Floats
    scales: Floats  # for each step
    multiples: Floats  # for each step
    weights: Floats  # for each feature; NaN once it is removed
    active: NDArray[np.uintp]  # a list of samples


@subroutine
def _dot(rows: Floats, row: int, other: Floats) -> float:
    sums = every(0.0)
    for at in range(0, len(other), LANES):
        sums = add_product(sums, load(rows, row * len(other) + at), load(other, at))
    return float(lanes.total(sums))


@subroutine
def _changed_row(work: _Work, count: int, sample: int, out: Floats, row: int, end: int) -> None:
    """Put in `out[row]` a sample's row of the table as it is after `count` steps, in whole lanes up to `end`."""
    steps, width = work.steps, len(work.values)
    for at in range(0, end, LANES):
        intact = times(load(work.intact, at), every(work.intact[sample]))
        sums = times(load(work.table, sample * width + at), intact)
        for step in range(count):
            sums = add_product(sums, every(work.scales[step] * steps[step, sample]), load(steps, step * width + at))
        store(out, row * width + at, sums)


@subroutine
def _apply_steps(work: _Work, count: int) -> None:
    for sample in range(len(work.table)):
        _changed_row(work, count, sample, work.table, sample, sample + 1)
        for other in range(sample - sample % LANES):  # the table is symmetric
            work.table[other, sample] = work.table[sample, other]
    for sample in range(len(work.table)):
        work.table_values[sample] = work.values[sample]
        work.table_signs[sample] = _ACTIVE if work.signs[sample] > 0 else -1.0
        work.intact[sample] = 1.0


@subroutine
def _list_step(work: _Work, count: int, scale: float, value: float) -> None:
    """`value` is the step's entry for the right-hand side."""
    work.scales[count], width = scale, len(work.values)
    for at in range(0, width, LANES):
        step = load(work.steps, count * width + at)
        store(work.values, at, add_product(load(work.values, at), every(scale * value), step))


@subroutine
def _make_table(work: _Work, ridge: float) -> None:
    """Q for the features that are left, with no sample active."""
    width, intercept, count = len(work.values), len(work.features) - 1, _ZERO
    for sample in range(len(work.table)):
        for at in range(0, width, LANES):
            store(work.table, sample * width + at, every(0.0))
        work.table[sample, sample] = ridge
        work.values[sample], work.signs[sample], work.intact[sample] = 1.0, -1.0, 1.0
    for feature in range(intercept + 1):
        if feature == intercept or work.weights[feature] < np.inf:
            for at in range(0, width, LANES):
                store(work.steps, count * width + at, load(work.features, feature * width + at))
            work.scales[count] = 1.0
            count += 1
        if feature == intercept or count == _STEPS:
            _apply_steps(work, count)
            count = 0


@subroutine
def _misplaced(work: _Work, greedy: bool) -> int:
    """The sample whose α or slack is most negative, or if not `greedy` the first that is. -1 at the optimum."""
    lows = every(0.0)
    for at in range(0, len(work.values), LANES):
        lows = lanes.lower(times(load(work.values, at), load(work.signs, at)), lows)
    lowest = lanes.least(lows)
    for at in range(0, len(work.values) if lowest <= -_TOLERANCE else 0, LANES):
        limit = every(lowest if greedy else -_TOLERANCE)
        lane: int = lanes.first_at_most(times(load(work.values, at), load(work.signs, at)), limit)
        if lane < LANES:
            return at + lane
    return -1


@subroutine
def _solve(work: _Work, count: int, unused: NDArray[np.intp], keep: bool) -> bool:
    """Sweep to the optimum without the `unused` samples, and with `keep` bring the table there. False if none is found.

    Greedy sweeps can cycle, so Murty's rule takes over from them.
    """
    place = 0
    for sweeps in range(_MOST_SWEEPS):
        while place < len(unused) and work.signs[unused[place]] <= 0:
            work.signs[unused[place]] = 0.0
            place += 1
        greedy = sweeps < _GREEDY_SWEEPS_A_SAMPLE * len(work.table)
        sample = unused[place] if place < len(unused) else _misplaced(work, greedy)
        if count == len(work.steps) or (keep and sample < 0):
            _apply_steps(work, count)
            count = 0
        if sample < 0:
            return True
        _changed_row(work, count, sample, work.steps, count, len(work.values))
        pivot, value, leaving = work.steps[count, sample], work.values[sample], work.signs[sample] > 0
        # Subtracting the old row and column would lose digits, so they are struck out, and the step supplies the new.
        for step in range(count):
            work.steps[step, sample] = 0.0
        work.steps[count, sample] = 1.0 if leaving else -1.0
        work.values[sample], work.signs[sample], work.intact[sample] = 0.0, -1.0 if leaving else _ACTIVE, 0.0
        _list_step(work, count, -1.0 / pivot, value)
        count += 1
    return False


@subroutine
def _end_fold(work: _Work, unused: NDArray[np.intp]) -> tuple[float, bool]:
    """The fold's accuracy, and whether every margin is clear. Its solution joins the sums; its steps are dropped."""
    right, clear = 0.0, True
    for place in range(len(unused)):
        margin = 1.0 - work.values[unused[place]]
        right += (margin >= _ON_THE_BOUNDARY) + 0.5 * (abs(margin) < _ON_THE_BOUNDARY)
        clear &= abs(margin) > _NEAR_THE_BOUNDARY
    for at in range(0, len(work.values), LANES):
        values, active = load(work.values, at), lanes.positive(load(work.signs, at))
        duals = times(values, active)
        store(work.duals, at, add_product(load(work.duals, at), values, active))
        store(work.slacks, at, add_product(load(work.slacks, at), add_product(values, every(-1.0), duals), every(-1.0)))
        store(work.values, at, load(work.table_values, at))
        store(work.signs, at, load(work.table_signs, at))
        store(work.intact, at, every(1.0))
    return right / len(unused), clear


@subroutine
def _weigh(work: _Work, ridge: float, folds: int) -> float:
    """Sum the folds' weights. Returns the relative error of αᵀ·(Q·α − 1 − slack) = 0, with Q from the features."""
    intercept = _dot(work.features, len(work.features) - 1, work.duals)
    gap, size = intercept * intercept, 0.0
    for feature in range(len(work.features) - 1):
        if work.weights[feature] < np.inf:
            weight = _dot(work.features, feature, work.duals)
            work.weights[feature] = weight if abs(weight) < np.inf else 0.0
            gap += weight * weight
    for sample in range(len(work.table)):
        gap += work.duals[sample] * (ridge * work.duals[sample] - folds - work.slacks[sample])
        size += work.duals[sample] * folds
        work.duals[sample], work.slacks[sample] = 0.0, 0.0
    return abs(gap / size)


@subroutine
def _strongest(weights: Floats, sign: float) -> int:
    """The first feature whose weight is farthest in the direction of `sign`, or -1 if none is left."""
    lows = every(np.inf)
    for at in range(0, len(weights), LANES):
        lows = lanes.lower(times(load(weights, at), every(-sign)), lows)
    for at in range(0, len(weights), LANES):
        lane: int = lanes.first_at_most(times(load(weights, at), every(-sign)), every(lanes.least(lows)))
        if lane < LANES:
            return at + lane
    return -1


@subroutine
def _remove(work: _Work, count: int, feature: int, actives: int) -> None:
    """List the step that takes a feature out of Q: the feature, swept as the table is. No sweep may be listed."""
    width, on_active = len(work.values), work.scratch
    for at in range(0, width, LANES):
        store(on_active, at, times(load(work.features, feature * width + at), lanes.positive(load(work.signs, at))))
    for step in range(count):
        work.multiples[step] = work.scales[step] * _dot(work.steps, step, on_active)
    for at in range(0, width, LANES):
        sums = add_product(load(on_active, at), every(-1.0), load(work.features, feature * width + at))
        for place in range(actives):
            sample = work.active[place]
            sums = add_product(sums, every(on_active[sample]), load(work.table, np.intp(sample) * width + at))
        for step in range(count):
            sums = add_product(sums, every(work.multiples[step]), load(work.steps, step * width + at))
        store(work.steps, count * width + at, sums)
    _list_step(work, count, -1.0 / (1.0 + _dot(work.steps, count, on_active)), _dot(work.values, _ZERO, on_active))


@kernel
def _unmask(
    work: _Work, held_out: NDArray[np.intp], starts: NDArray[np.intp], ridge: float, curve: Floats, removed: Floats
) -> bool:
    """`held_out` lists the samples that no fold uses, and then each fold's. Each list begins at one of `starts`."""
    folds, turns = len(starts) - 2, removed.shape[1]
    index, count, fresh = 0, _ZERO, True
    while index < len(curve):
        if fresh:
            _make_table(work, ridge)
        accuracy, solved, trusted = 0.0, True, True
        for fold in range(folds + 1):
            unused = held_out[starts[fold] : starts[fold + 1]]
            solved &= _solve(work, count, unused, fold == 0)
            if fold:
                share, clear = _end_fold(work, unused)
                accuracy += share / folds
                trusted &= clear
            count = 0
        trusted &= _weigh(work, ridge, folds) < _MOST_DRIFT
        if fresh and not solved:
            return False
        fresh = not fresh and not (solved and trusted)
        if fresh:  # do this round again
            continue
        curve[index], actives = accuracy, _ZERO
        for sample in range(len(work.table)):
            work.active[actives] = sample
            actives += work.signs[sample] > 0
        for turn in range(turns):
            feature = _strongest(work.weights, 1.0 if 2 * turn < turns else -1.0)
            if feature >= 0:
                removed[index, turn, 0], removed[index, turn, 1] = feature, work.weights[feature]
                work.weights[feature] = np.nan
                _remove(work, count, feature, actives)
                count += 1
        index += 1
    return True


class Solver:
    """Holds the folds and the working memory, which many runs share.

    `labels` are ±1, and `held_out` has one row per fold. Each round ends by removing the `remove` highest and the
    `remove` lowest of the folds' mean weights.
    """

    def __init__(self, labels: Floats, held_out: Flags, features: int, rounds: int, remove: int, cost: float) -> None:
        self._labels, self._rounds, self._turns, self._ridge = labels, rounds, 2 * remove, 1 / (2 * cost)
        samples, steps = len(labels), self._turns + _STEPS
        folds, self._held_out = np.divmod(np.flatnonzero(np.vstack([held_out.all(axis=0), held_out])), samples)
        self._starts = folds.searchsorted(np.arange(len(held_out) + 2))
        blocks = [lanes.padded(rows, samples) for rows in (features + 1, samples, steps)]
        self._work = _Work._make(
            [
                *blocks,
                *lanes.padded(8, samples),
                *np.zeros((2, steps)),
                *lanes.padded(1, features),
                np.zeros(samples, np.uintp),
            ]
        )
        self._work.features[-1, :samples] = labels
        self._work.weights[features:] = np.nan

    def accuracies(self, counts: NDArray[np.number[Any]]) -> tuple[Floats, Floats]:
        """Mean accuracy over the folds in each round, and the column and weight of each feature that it removed."""
        samples, features = counts.shape
        self._work.features[:-1, :samples] = (counts * self._labels[:, None]).T
        self._work.weights[:features] = 0
        curve, removed = np.zeros(self._rounds), np.zeros((self._rounds, self._turns, 2))
        if not _unmask(self._work, self._held_out, self._starts, self._ridge, curve, removed):
            raise ArithmeticError("the SVM solver did not converge")
        return curve, removed
