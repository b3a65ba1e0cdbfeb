"""How far a figure can be trusted: intervals, and a test between two systems."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from stylotools.core.errors import StyloError
from stylotools.core.records import Record

_RESAMPLES = 1000
_Z_SQUARED = 1.959964**2


def resamples(units: int) -> Iterator[NDArray[np.intp]]:
    """Bootstrap samples, each as how many times every unit was drawn. One unit has none."""
    draw = np.random.default_rng(0)
    for _ in range(_RESAMPLES if units > 1 else 0):
        yield np.bincount(draw.integers(units, size=units), minlength=units)


def central_interval(figures: Iterable[float | None]) -> list[float] | None:
    """The interval that holds 95% of the figures."""
    defined = [each for each in figures if each is not None]
    return np.quantile(defined, [0.025, 0.975]).round(6).tolist() if defined else None


def highest_share(found: float, units: int) -> float:
    """The top of Wilson's 95% interval."""
    reach = (_Z_SQUARED * (found * (1 - found) * units + _Z_SQUARED / 4)) ** 0.5
    return float((found * units + _Z_SQUARED / 2 + reach) / (units + _Z_SQUARED))


def widened(interval: list[float] | None, units: int) -> list[float] | None:
    """Resampling finds no doubt in a share of none or all, so there Wilson's interval stands in."""
    doubt = round(highest_share(0, units), 6)
    return [0.0, doubt] if interval == [0, 0] else [round(1 - doubt, 6), 1.0] if interval == [1, 1] else interval


def mcnemar(ours: dict[str, bool], theirs: dict[str, bool]) -> Record:
    """The exact two-sided test of whether two systems are right equally often on the same problems."""
    from scipy.stats import binomtest

    if odd := sorted(ours.keys() ^ theirs.keys()):
        raise StyloError(f"id {odd[0]} is in only one of the two sets of results", "run both on the same input")
    only_ours = sum(right and not theirs[name] for name, right in ours.items())
    only_theirs = sum(right and not ours[name] for name, right in theirs.items())
    p_value = binomtest(only_ours, only_ours + only_theirs).pvalue if only_ours + only_theirs else 1.0
    return {"only_this_right": only_ours, "only_other_right": only_theirs, "p_value": float(f"{p_value:.6g}")}
