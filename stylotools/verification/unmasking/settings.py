"""The hyperparameters of unmasking."""

from dataclasses import dataclass, replace
from typing import Any

from stylotools.core.errors import MisuseError

# For each round, the words removed, each with its weight: positive if it marks the known side.
Removals = list[list[tuple[str, float]]]


@dataclass(frozen=True)
class Unmasking:
    """The defaults are those of generalized unmasking (Bevendorff et al. 2019)."""

    classic: bool = False
    chunks: int = 30
    chunk_size: int = 700
    features: int = 250
    folds: int = 10
    remove: int = 5
    rounds: int = 25
    runs: int = 10
    cost: float = 1.0

    def __post_init__(self) -> None:
        if self.folds > self.chunks:
            raise MisuseError(f"{self.chunks} chunks cannot fill {self.folds} folds", "use more chunks or fewer folds")
        if 2 * self.remove * (self.rounds - 1) >= self.features:
            raise MisuseError(
                f"{self.features} features run out before round {self.rounds}",
                "use more --features, or lower --rounds or --remove",
            )

    def changed(self, **given: Any) -> "Unmasking":
        """These settings with others put in. Unless told otherwise, rounds go on until the features run out."""
        base = CLASSIC if given.get("classic") and not self.classic else self
        if given.keys() & {"features", "remove"}:
            features, remove = given.get("features", base.features), given.get("remove", base.remove)
            given.setdefault("rounds", max(1, features // (2 * remove)))
        return replace(base, **given)


# Koppel and Schler (2004). Here `chunks` only caps how many a run takes from each side.
CLASSIC = Unmasking(classic=True, chunks=100, chunk_size=500, remove=3, rounds=41, runs=5)


# Far beyond any use, and short of what would exhaust memory.
MOST = {"chunks": 1000, "chunk_size": 100_000, "features": 100_000, "folds": 1000, "remove": 100_000}
MOST |= {"rounds": 100_000, "runs": 10_000}
