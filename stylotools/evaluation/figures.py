"""Arithmetic that the metrics share. A figure that is undefined is None, never zero."""

from scipy.stats import binomtest

from stylotools.errors import StyloError
from stylotools.stream.records import Record


def rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 6)


def ratio(part: float, whole: float) -> float | None:
    return rounded(part / whole) if whole else None


def mcnemar(ours: dict[str, bool], theirs: dict[str, bool]) -> Record:
    """The exact two-sided test of whether two systems are right equally often on the same problems."""
    if odd := sorted(ours.keys() ^ theirs.keys()):
        raise StyloError(f"id {odd[0]} is in only one of the two sets of results", "run both on the same input")
    only_ours = sum(right and not theirs[name] for name, right in ours.items())
    only_theirs = sum(right and not ours[name] for name, right in theirs.items())
    p_value = binomtest(only_ours, only_ours + only_theirs).pvalue if only_ours + only_theirs else 1.0
    return {"only_this_right": only_ours, "only_other_right": only_theirs, "p_value": float(f"{p_value:.6g}")}
