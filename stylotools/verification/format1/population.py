"""Fitting a style space to a population of authors."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from stylotools.core.format1 import _STYLE_SPACE
from stylotools.features.ngrams import NgramIndex, block_of, spread
from stylotools.text.tokens import Prepared
from stylotools.verification.format1.profiles import Profile, Profiler, Vector, passages_of
from stylotools.verification.format1.space import Space, unit
from stylotools.verification.format1.trials import author_of, work_of

Numbers = NDArray[np.intp]

_LONGEST_PASSAGE = 4500
_MOST_PASSAGES = 2600
_MOST_COHORT = 400
_MOST_NUISANCE = 120
_MOST_SUBJECTS = 25
_SCALE_POWER = 0.4


def choose_profiler(documents: list[Prepared]) -> Profiler:
    size = int(min(_LONGEST_PASSAGE, np.median(list(map(len, documents)))))
    bare = Profiler(NgramIndex(np.zeros(0, np.uint64)), **_STYLE_SPACE, passage_size=size)  # type: ignore[arg-type]
    passages = passages_of(documents, size)
    sample = passages[:: len(passages) * size // 3_000_000 + 1]
    keys, holders, _ = spread(np.concatenate(bare.ngrams(passage)) for passage in sample)
    ranked = keys[np.argsort(-holders, kind="stable")[: (holders >= min(3, holders.max())).sum()]]
    chosen = [
        ranked[block_of(ranked) == at][:most] for at, most in enumerate([100, 4000, 2000, 1500, 1500, 1500, 3500])
    ]
    return replace(bare, index=NgramIndex(np.sort(np.concatenate(chosen))))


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

    def space(self) -> Space:
        means, whole = self._means(), self.is_whole
        centred = self.rates[whole] - self.terms[whole] @ means
        deviations = np.sqrt(self.shares[whole] @ centred**2 / self.shares[whole].sum())
        scales = (deviations + 0.1 * np.median(deviations) + 1e-6) ** -_SCALE_POWER
        standard = centred * scales
        by_work, by_author, which = self._centres(standard)
        # The broadest differences between authors, such as genre, are damped too: they are shared by many.
        rows = np.vstack([standard - by_author[which], by_work, by_author])
        rank = min(_MOST_NUISANCE, max(1, len(standard) // 4))
        strengths, vectors = linalg.eigh(rows @ rows.T, subset_by_index=[len(rows) - rank, len(rows) - 1])
        floor = max(float(np.median((rows**2).sum(axis=1))) / 2, 1e-6)
        damping = 1 - np.sqrt((strengths[0] + floor) / (strengths + floor))
        space = Space(self.profiler, means, scales, unit(vectors.T @ rows), damping, by_author)
        return _with_cohort(space, by_author)

    def _centres(self, standard: Vector) -> tuple[Vector, Vector, Numbers]:
        """Works' differences from their authors, the authors, and each row's author."""
        authors, works = self.authors[self.is_whole], self.works[self.is_whole]
        by_work, work_of_row = _means_by(works, standard)
        author_of_work = np.zeros(len(by_work), int)
        author_of_work[work_of_row] = authors
        by_author, which = _means_by(author_of_work, by_work)
        # A work of one passage is among the passages already.
        telling = (np.bincount(which)[which] > 1) & (np.bincount(work_of_row) > 1)
        return (by_work - by_author[which])[telling], by_author, which[work_of_row]

    def recentred(self, space: Space, damp_subjects: bool) -> Space:
        """Another population's knowledge of what varies within an author, around this one's mean and authors."""
        space = replace(space, means=self._means())
        standard = space.standardised(self.rates[self.is_whole], self.terms[self.is_whole])
        return _with_cohort(_without_subjects(space, standard) if damp_subjects else space, self._centres(standard)[1])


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
