"""Burrows's Delta (2002) and Cosine Delta (Smith and Aldridge 2011), against each author's mean profile."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylotools.attribution.vocabulary import entry_of, is_tag
from stylotools.core.models import Model, pack_array
from stylotools.core.records import Record
from stylotools.text.chunk import Span
from stylotools.text.memo import Memo

Floats = NDArray[np.float64]
_NO_WORD, _OTHER_WORD = 0, 1


class WordRates:
    """Relative frequencies of the listed words, among all the words of a passage."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        columns = {word: column for column, word in enumerate(words, 2)}
        self._columns = Memo[str, int](
            lambda token: columns.get(entry_of(token), _OTHER_WORD if any(map(str.isalpha, token)) else _NO_WORD)
        )

    @staticmethod
    def is_listable(elided: str) -> bool:
        return not is_tag(elided) and any(map(str.isalpha, elided))

    def columns(self, document: Record) -> NDArray[np.int32]:
        """For each token, two more than its place in the list, or less than two if it is not listed."""
        return self._columns.array(document["elided"])

    def __call__(self, document: Record, spans: list[Span]) -> Floats:
        columns = self.columns(document)
        counts = np.array([np.bincount(columns[start:end], minlength=len(self.words) + 2) for start, end in spans])
        rates: Floats = counts[:, 2:] / np.maximum(1, counts[:, 1:].sum(axis=1, keepdims=True))
        return rates


@dataclass(frozen=True)
class Delta:
    rates: WordRates
    distance: str
    mean: Floats
    deviation: Floats
    profiles: Floats

    @classmethod
    def of(cls, model: Model) -> "Delta":
        table = model.array("profiles.npy").astype(float)
        words = model.files["features.txt"].decode().split("\n")
        return cls(WordRates(words), model["settings"]["distance"], table[0], table[1], table[2:])

    def contents(self) -> dict[str, bytes]:
        table = np.vstack([self.mean, self.deviation, self.profiles]).astype(np.float32)
        return {"profiles.npy": pack_array(table), "features.txt": "\n".join(self.rates.words).encode()}

    def z_scores(self, document: Record, spans: list[Span]) -> Floats:
        return (self.rates(document, spans) - self.mean) / self.deviation

    def distances(self, z_scores: Floats) -> Floats:
        """One row per passage, one column per author."""
        if self.distance == "burrows":
            return np.array([np.abs(self.profiles - row).mean(axis=1) for row in z_scores])
        lengths = np.outer(np.linalg.norm(z_scores, axis=1), np.linalg.norm(self.profiles, axis=1))
        cosines: Floats = z_scores @ self.profiles.T / np.maximum(lengths, 1e-12)
        return 1 - cosines

    def closeness(self, document: Record, spans: list[Span]) -> Floats:
        """How much nearer each author is than the average one."""
        distances = self.distances(self.z_scores(document, spans))
        nearer: Floats = distances.mean(axis=1, keepdims=True) - distances
        return nearer

    def scores(self, document: Record, spans: list[Span]) -> tuple[Floats, Floats]:
        closeness = self.closeness(document, [*spans, (0, len(document["elided"]))])
        return closeness[:-1], closeness[-1]
