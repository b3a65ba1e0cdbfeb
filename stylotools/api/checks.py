"""The checks that click makes of the commands' flags, for the arguments of the same names."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from stylotools.core.errors import MisuseError
from stylotools.verification.unmasking.settings import MOST


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value is not None and value not in list(choices):
        raise MisuseError(f"there is no {name} '{value}'", f"use {', '.join(choices)}")


def check_counts(least: int = 1, /, **counts: object) -> None:
    for name, count in counts.items():
        if count is not None and (isinstance(count, bool) or not isinstance(count, Integral) or int(count) < least):
            raise MisuseError(f"{name} is {count!r}, and must be a whole number of at least {least}")


def check_number(name: str, value: object, low: float, high: float = math.inf) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high):
        raise MisuseError(f"{name} is {value!r}, and must be a number from {low} to {high}")


def check_shares(**shares: object) -> None:
    for name, share in shares.items():
        if share is not None and not (isinstance(share, Real) and 0 < float(share) < 1):
            raise MisuseError(f"{name} is {share!r}, and must lie between 0 and 1")


def check_encoding(name: str | None) -> None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise MisuseError(f"'{name}' is not a text encoding") from None


def check_seed(seed: int) -> None:
    check_counts(0, seed=seed)
    check_number("seed", seed, 0, 2**32 - 1)


def check_curve(curve: dict[str, object]) -> None:
    """The settings of an unmasking curve."""
    least = {"chunks": 2, "folds": 2} | dict.fromkeys(["chunk_size", "features", "remove", "rounds", "runs"], 1)
    for name, value in curve.items():
        check_choice("setting", name, ["classic", *least, "cost"])
        if name == "cost":
            check_number(name, value, 1e-4, 100)
        elif name in least:
            check_counts(least[name], **{name: value})
            check_number(name, least[name] if value is None else value, least[name], MOST[name])
