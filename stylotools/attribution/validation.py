"""Scoring held-out works at several lengths, to measure a model and to calibrate it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from stylotools.attribution.calibration import Calibration, Floats, standardised, tempered
from stylotools.core.records import Record, ratio
from stylotools.features.folds import NEVER, work_numbers
from stylotools.runtime.progress import Progress
from stylotools.text.chunk import Segments, Span

# For a document's position and some spans of it: each author's score for each span.
Scorer = Callable[[int, list[Span]], Floats]

_CROPS = (60, 200, 600)
_CROPS_OF_EACH = 1500
_BAND_EDGES = (110, 350, 1000, 3000)
_QUANTILES = np.linspace(0, 1, 201)
# How much surer a whole book may be than one segment of it.
_MOST_GAIN = 1.5
_MOST_STOOD_FOR = 4
# A new work gives its author only this share of a known work's lead on pan12, and more on gutenberg and german.
NEW_WORK_LEAD = 0.55


@dataclass(frozen=True)
class Trials:
    """Held-out passages: what each is ('crop', 'segment' or 'document'), and how the authors scored on it."""

    kinds: NDArray[np.str_]
    lengths: NDArray[np.intp]
    works: NDArray[np.intp]
    authors: NDArray[np.intp]
    scores: Floats

    def accuracy(self, kind: str) -> Record:
        right = (self.scores.argmax(axis=1) == self.authors)[self.kinds == kind]
        return {"n": len(right), "accuracy": ratio(int(right.sum()), len(right))}

    def as_if_new_works(self) -> "Trials":
        scores = self.scores.copy()
        own = np.arange(len(scores)), self.authors
        scores[own] = np.minimum(scores[own], scores[own] * NEW_WORK_LEAD)
        return Trials(self.kinds, self.lengths, self.works, self.authors, scores)


def run_trials(
    documents: list[Record],
    labels: NDArray[np.intp],
    folds: NDArray[np.intp],
    scorer_without: Callable[[int], Scorer],
    whole: Callable[[Scorer, int, list[Span], Floats], Floats],
    size: int,
    progress: Progress,
) -> Trials:
    """`whole` gives a document's scores, and may use those of its segments."""
    works = work_numbers(documents)
    crops_each = -(-_CROPS_OF_EACH // int((folds != NEVER).sum()))
    rows = []
    for fold in progress.over(range(folds.max() + 1), "validating", "folds"):
        scorer = scorer_without(fold)
        for index in np.flatnonzero(folds == fold).tolist():
            length = len(documents[index]["tokens"])
            segments, crops = Segments(size).spans(length), _crops(length, min(size, length), crops_each)
            scores = scorer(index, segments + crops)
            kinds = ["segment" if end - start == min(size, length) else "crop" for start, end in segments]
            found = zip(
                [*kinds, *["crop"] * len(crops), "document"],
                [*segments, *crops, (0, length)],
                [*scores, whole(scorer, index, segments, scores[: len(segments)])],
                strict=True,
            )
            rows += [(kind, end - start, works[index], labels[index], row) for kind, (start, end), row in found]
    return Trials(*map(np.array, zip(*rows, strict=True)))


def _crops(length: int, longest: int, count: int) -> list[Span]:
    return [
        (start, start + crop)
        for crop in _CROPS
        if 2 * crop <= longest
        for start in np.linspace(0, length - crop, min(count, length // crop) + 2, dtype=int)[1:-1].tolist()
    ]


def calibrate(trials: Trials, works_of: NDArray[np.intp]) -> Record:
    """`works_of` counts each author's works."""
    # No run of right answers proves that the next cannot be wrong (Jeffreys's estimate).
    doubt = 0.5 / (len(set(trials.works.tolist())) + 1)
    # Authors with one work fit worst and cannot be tried; those with two, tried with one, speak for them.
    stands_for = np.where(works_of == 2, min(_MOST_STOOD_FOR, (works_of <= 2).sum() / max(1, (works_of == 2).sum())), 1)
    lengths: list[int] = []
    sharpness: list[float] = []
    misleading: list[float] = []
    quantiles: list[list[float]] = []
    for chosen in _bands(trials):
        weights = 1 / np.bincount(trials.authors[chosen])[trials.authors[chosen]]
        weights /= weights.sum()
        standard = standardised(trials.scores[chosen])
        fitted, share = _tempering(standard, trials.authors[chosen], weights, doubt)
        misleading.append(round(share, 4))
        lengths.append(round(float(np.exp(weights @ np.log(trials.lengths[chosen])))))
        is_book = sharpness and lengths[-1] >= _BAND_EDGES[-1]
        sharpness.append(round(min(fitted, _MOST_GAIN * sharpness[-1]) if is_book else fitted, 4))
        fits = np.quantile(
            standard.max(axis=1),
            _QUANTILES,
            weights=weights * stands_for[trials.authors[chosen]],
            method="inverted_cdf",
        )
        quantiles.append(fits.round(6).tolist())
    return asdict(Calibration(lengths, sharpness, misleading, quantiles, round(doubt, 6)))


def _bands(trials: Trials) -> list[NDArray[np.bool_]]:
    """The trials by length. A band that few works reach would speak only for their authors, and is left out."""
    bands = np.searchsorted(_BAND_EDGES, trials.lengths, side="right")
    reach = Counter(band for band, _ in set(zip(bands.tolist(), trials.works.tolist(), strict=True)))
    return [bands == band for band in sorted(reach) if reach[band] >= min(30, max(reach.values()) / 2)]


def _tempering(standard: Floats, authors: NDArray[np.intp], weights: Floats, doubt: float) -> tuple[float, float]:
    spread = max(float(standard.std()), 1e-9)

    def loss(point: Floats) -> float:
        logs = np.log(tempered(standard, np.exp(point[0]) / spread, point[1]) + 1e-30)
        return float(-weights @ ((1 - doubt) * logs[np.arange(len(logs)), authors] + doubt * logs.mean(axis=1)))

    best = minimize(loss, [0.5, 0.1], bounds=[(-6, 3), (0, 0.5)]).x
    return float(np.exp(best[0]) / spread), float(best[1])
