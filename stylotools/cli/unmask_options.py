"""The hyperparameters of unmasking, as flags."""

from dataclasses import asdict, dataclass
from typing import Any

import click

from stylotools.cli.options import POSITIVE, Decorator, Number, group
from stylotools.verification.unmasking.settings import MOST


@dataclass(frozen=True)
class CurveFlags:
    classic: bool | None
    chunks: int | None
    chunk_size: int | None
    features: int | None
    folds: int | None
    remove: int | None
    rounds: int | None
    runs: int | None
    cost: float | None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}


def _count(flag: str, meaning: str, default: str, least: int = 1) -> Decorator:
    counts = click.IntRange(least, MOST[flag[2:].replace("-", "_")])
    return click.option(flag, type=counts, metavar="N", help=f"{meaning}  [default: {default}]")


curve_options = group(
    "flags",
    CurveFlags,
    click.option("--classic", is_flag=True, help="Koppel and Schler's original, for books: chunks are paragraphs."),
    _count("--chunks", "Chunks drawn from each side.", "30; classic: at most 100", least=2),
    _count("--chunk-size", "Tokens in a chunk.", "700; classic: at least 500 words"),
    _count("--features", "Start with the N commonest tokens.", "250"),
    _count("--folds", "Folds of cross-validation.", "10", least=2),
    _count("--remove", "Features removed each round in favour of each side.", "5; classic: 3"),
    _count("--rounds", "Points on the curve.", "until the features run out, 25; classic: 41"),
    _count("--runs", "Curves averaged.", "10; classic: 5"),
    click.option("--cost", type=Number(1e-4, 100), metavar="C", help="The SVM's penalty for errors.  [default: 1]"),
)


def length_option(default: str) -> Decorator:
    meaning = "Each run reads a passage of at most N tokens from each side."
    return click.option("--length", type=POSITIVE, metavar="N", help=f"{meaning}  [default: {default}]")
