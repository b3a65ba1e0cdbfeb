"""What the user asks of a verdict, and what a judge of cases must do."""

from dataclasses import dataclass
from typing import Protocol

from stylotools.core.documents import Pair
from stylotools.core.records import Record
from stylotools.verification.answers import decided, undecided
from stylotools.verification.sides import Side

TOO_WEAK = "the evidence is too weak for the error rates asked for; give more text if you can"


@dataclass(frozen=True)
class Policy:
    """What the user believes beforehand, and the errors that they will accept."""

    method: str = "default"
    prior: float = 0.5
    false_same: float = 0.05
    false_different: float = 0.05
    seed: int = 0

    def verdict(self, ratio: float, band: tuple[float, float], reason: str | None = None) -> Record:
        """Same above the band, and different below it, unless there is a `reason` for no verdict."""
        odds = 10**ratio * self.prior / (1 - self.prior)
        if reason or band[0] <= ratio <= band[1]:
            verdict = undecided(reason or TOO_WEAK)
        else:
            verdict = decided(ratio > band[1], 10**ratio / (1 + 10**ratio))
        return verdict | {"log10_lr": ratio, "posterior": round(odds / (1 + odds), 6), "band": list(band)}


@dataclass(frozen=True)
class Case:
    """A pair as it is compared, without shared passages. `candidates` share the rate of a false "same"."""

    pair: Pair
    known: Side
    questioned: Side
    candidates: int = 1


class Judge(Protocol):
    def __call__(self, case: Case, explain: bool) -> tuple[Record, Record | None]:
        """The finding, and where held-out cases' ratios lay, if it has a ratio."""


def declined(reason: str) -> Record:
    return undecided(reason) | {"log10_lr": None, "posterior": None}
