"""Style as a direction away from a reference population, with what varies within one author's work damped."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylotools.core.models import Model, pack_array
from stylotools.features.ngrams import NgramIndex
from stylotools.verification.format1.profiles import Profile, Profiler, Vector

SIMILARITIES = ("cosine", "normalised", "neighbours")


@dataclass(frozen=True)
class Point:
    """A text's direction, and how like it is to each author of the population."""

    direction: Vector
    likeness: Vector
    spread: float


def unit(rows: Vector) -> Vector:
    scaled: Vector = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return scaled


def _coded(rows: Vector) -> NDArray[np.int8]:
    """Unit rows in a quarter of the space. Their lengths are restored on loading."""
    return np.asarray((127 * rows / np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12)).round(), np.int8)


@dataclass(frozen=True)
class Space:
    """`nuisance` holds the directions to damp, each by its share in `damping`; `cohort` has one row per author."""

    profiler: Profiler
    means: Vector
    scales: Vector
    nuisance: Vector
    damping: Vector
    cohort: Vector

    @classmethod
    def of(cls, model: Model, name: str) -> "Space":
        def array(part: str) -> Vector:
            return model.array(f"{name}/{part}.npy").astype(np.float32)

        profiler = Profiler(NgramIndex(model.array(f"{name}/keys.npy")), **model["spaces"][name])
        nuisance, cohort = unit(array("nuisance")), unit(array("cohort"))
        return cls(profiler, array("means"), array("scales"), nuisance, array("damping"), cohort)

    def contents(self, name: str) -> dict[str, bytes]:
        arrays = {"keys": self.profiler.index.keys, "nuisance": _coded(self.nuisance), "cohort": _coded(self.cohort)}
        arrays |= {"means": self.means, "scales": self.scales, "damping": self.damping}
        return {f"{name}/{part}.npy": pack_array(array) for part, array in arrays.items()}  # type: ignore[arg-type]

    def standardised(self, rates: Vector, terms: Vector) -> Vector:
        return np.asarray((rates - terms @ self.means) * self.scales, np.float32)

    def whitened(self, standard: Vector) -> Vector:
        return np.asarray(standard - (standard @ self.nuisance.T * self.damping) @ self.nuisance, np.float32)

    def points(self, profiles: list[Profile]) -> list[Point]:
        rates, terms = np.array([each.rates for each in profiles]), np.array([each.terms for each in profiles])
        directions = unit(self.whitened(self.standardised(rates, terms)))
        likeness = directions @ self.cohort.T
        centred = unit(likeness - likeness.mean(axis=1, keepdims=True))
        return list(map(Point, directions, centred, np.maximum(likeness.std(axis=1), 1e-6).tolist()))


def similarities(one: Point, other: Point) -> list[float]:
    """The cosine; the cosine against the texts' spread over the population; whether they resemble the same authors."""
    cosine = float(one.direction @ other.direction)
    return [cosine, cosine / (one.spread * other.spread) ** 0.5, float(one.likeness @ other.likeness)]
