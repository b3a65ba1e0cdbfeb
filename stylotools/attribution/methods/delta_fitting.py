"""Fitting Delta: the commonest words, their spread over the documents, and each author's mean."""

from collections import Counter
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from stylotools.attribution.methods.delta import Delta, Floats, WordRates
from stylotools.attribution.validation import Scorer
from stylotools.attribution.vocabulary import entry_of
from stylotools.core.errors import StyloError
from stylotools.core.records import Record
from stylotools.text.chunk import Span


class DeltaLearner:
    def __init__(
        self, documents: list[Record], labels: NDArray[np.intp], folds: NDArray[np.intp], distance: str, count: int
    ) -> None:
        self._documents, self._labels, self._folds, self._distance = documents, labels, folds, distance
        words: Counter[str] = Counter()
        for token, uses in Counter(chain.from_iterable(document["elided"] for document in documents)).items():
            if WordRates.is_listable(token):
                words[entry_of(token)] += uses
        if not words:
            raise StyloError("every word was elided, so Delta has none to count", "raise --keep, or check --lang")
        self._rates = WordRates(sorted(words, key=lambda word: (-words[word], word))[:count])
        self._table = np.vstack([self._rates(document, [(0, len(document["elided"]))]) for document in documents])
        self.settings: Record = {"distance": distance, "features": len(self._rates.words)}

    def _fit(self, without_fold: int | None) -> Delta:
        kept = self._folds != without_fold
        table, labels = self._table[kept], self._labels[kept]
        mean, deviation = table.mean(axis=0), table.std(axis=0, ddof=1)
        deviation[deviation < 1e-12] = np.inf  # a word that never varies says nothing
        profiles = np.array([table[labels == author].mean(axis=0) for author in range(labels.max() + 1)])
        return Delta(self._rates, self._distance, mean, deviation, (profiles - mean) / deviation)

    def scorer_without(self, fold: int) -> Scorer:
        delta = self._fit(fold)
        return lambda index, spans: delta.closeness(self._documents[index], spans)

    def whole(self, scorer: Scorer, index: int, segments: list[Span], scores: Floats) -> Floats:
        return np.asarray(scorer(index, [(0, segments[-1][1])])[0])

    def contents(self) -> dict[str, bytes]:
        return self._fit(None).contents()
