"""What a piece of evidence is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.verification.sides import Side


@dataclass(frozen=True)
class Setting:
    """What evidence may depend on, beside the two sides."""

    model: Model
    seed: int = 0


class Evidence(Protocol):
    def figures(self, known: Side, questioned: Side) -> Record:
        """Numbers by name, which calibration weighs. A list among them is only shown."""

    def explain(self, known: Side, questioned: Side) -> Record:
        """The patterns and passages that weighed most, if it can say. See `features.explanation`."""


Loader = Callable[[Setting], Evidence]


def numbers(figures: Record) -> list[float]:
    return [figure for figure in figures.values() if not isinstance(figure, list)]


def shown(figures: Record) -> Record:
    return {name: figure if isinstance(figure, list) else round(figure, 4) for name, figure in figures.items()}
