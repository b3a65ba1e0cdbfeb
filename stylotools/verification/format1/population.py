"""Recentring a style space on reference texts."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from stylotools.text.tokens import Prepared
from stylotools.verification.format1.profiles import Profile, Profiler, Vector, passages_of
from stylotools.verification.format1.space import Space, unit
from stylotools.verification.format1.trials import author_of, work_of

Numbers = NDArray[np.intp]

_MOST_PASSAGES = 2600
_MOST_COHORT = 400
_MOST_SUBJECTS = 25


def _means_by(groups: Numbers, rows: Vector) -> tuple[Vector, Numbers]:
    """Each group's mean, and each row's group."""
    _, which, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    members = (which == np.arange(len(sizes))[:, None]) / sizes[:, None]
    return members.astype(np.float32) @ rows, which


@dataclass(frozen=True)
class Population:
    """Profiles of passages, whole and cropped, with the author and work of each."""

    profiler: Profiler
    rates: Vector
    terms: Vector
    authors: Numbers
    works: Numbers
    is_whole: NDArray[np.bool_]

    @classmethod
    def of(cls, profiler: Profiler, documents: list[Prepared], draw: np.random.Generator) -> "Population":
        passages = passages_of(documents, profiler.passage_size)
        rows: list[tuple[Profile, int, int, bool]] = []
        for index in np.sort(draw.permutation(len(passages))[:_MOST_PASSAGES]):
            length = len(passage := passages[index])
            crop = max(min(length, 100), int(length * 16 ** -draw.uniform(0.2, 1)))
            start = int(draw.integers(length - crop + 1))
            for text in (passage, passage[start : start + crop]):
                rows.append((profiler([text]), author_of(passage), work_of(passage), text is passage))
        profiles, *labels = zip(*rows, strict=True)
        rates, terms = np.array([each.rates for each in profiles]), np.array([each.terms for each in profiles])
        return cls(profiler, rates, terms, *map(np.array, labels))

    def without(self, authors: Numbers) -> "Population":
        kept = ~np.isin(self.authors, authors)
        arrays = (self.rates, self.terms, self.authors, self.works, self.is_whole)
        return Population(self.profiler, *(array[kept] for array in arrays))  # type: ignore[arg-type]

    @property
    def shares(self) -> Vector:
        """Each row's weight, so that every author counts alike."""
        shares = 1 / np.bincount(self.authors)[self.authors]
        return np.asarray(shares / shares.sum(), np.float32)

    def _means(self) -> Vector:
        weighted = self.terms.T * self.shares
        moments = weighted @ self.terms + np.diag([0, 1e-4, 1e-3])
        return np.asarray(np.linalg.solve(moments, weighted @ self.rates), np.float32)

    def recentred(self, space: Space) -> Space:
        """Another population's knowledge of what varies within an author, around this one's mean and authors."""
        space = replace(space, means=self._means())
        standard = space.standardised(self.rates[self.is_whole], self.terms[self.is_whole])
        by_work, work_of_row = _means_by(self.works[self.is_whole], standard)
        author_of_work = np.zeros(len(by_work), int)
        author_of_work[work_of_row] = self.authors[self.is_whole]
        return _with_cohort(_without_subjects(space, standard), _means_by(author_of_work, by_work)[0])


def _without_subjects(space: Space, standard: Vector) -> Space:
    """What many texts by different writers share is their subject, and two strangers may share it too."""
    _, strengths, directions = linalg.svd(space.whitened(standard), full_matrices=False)
    count = min(_MOST_SUBJECTS, len(strengths) // 4)
    damping = 1 - (np.median(strengths) / strengths[:count]) ** 2
    return replace(
        space, nuisance=np.vstack([space.nuisance, directions[:count]]), damping=np.append(space.damping, damping)
    )


def _with_cohort(space: Space, by_author: Vector) -> Space:
    return replace(space, cohort=unit(space.whitened(by_author[:: (len(by_author) - 1) // _MOST_COHORT + 1])))
