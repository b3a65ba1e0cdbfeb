"""Scoring with the CNN of Hitschler et al. (2017)."""

from functools import cached_property

import numpy as np
import orjson
from numpy.typing import NDArray

from stylotools.stream.models import Model
from stylotools.stream.onnx_session import Graph
from stylotools.stream.records import Record
from stylotools.text.chunk import Span
from stylotools.text.memo import Memo

WIDTHS = (1, 2, 3)
Rows = NDArray[np.int32]


def entry_of(elided: str) -> str:
    """A token's entry in the vocabulary: words are lower-cased, and elided tags are not."""
    return elided if elided.startswith("<") and elided.endswith(">") else elided.lower()


class Vocabulary:
    """Row numbers for words and tags. Row 0 is padding, and a word never seen reads as its tag."""

    def __init__(self, words: list[str], tags: list[str]) -> None:
        self.words, self.tags = words, tags
        word_rows = {word: row for row, word in enumerate(words, 1)}
        tag_rows = {tag: row for row, tag in enumerate(tags, 1)}
        self._word_rows = Memo[str, int](lambda token: word_rows.get(entry_of(token), 0))
        self._tag_rows = Memo[str, int](lambda tag: tag_rows.get(tag, 0))
        self._as_word = np.array([0, *(word_rows[f"<{tag}>"] for tag in tags)], np.int32)

    def rows(self, document: Record) -> Rows:
        """Word rows above tag rows, one column per token."""
        words = np.array(self._word_rows.each(document["elided"]), np.int32)
        tags = np.array(self._tag_rows.each(document["pos"]), np.int32)
        return np.stack([np.where(words == 0, self._as_word[tags], words), tags])


def segment(rows: Rows, span: Span) -> Rows:
    """The span's columns, padded if the widest filter would not fit."""
    start, end = span
    return np.pad(rows[:, start:end], ((0, 0), (0, max(0, max(WIDTHS) - (end - start)))))


class PaperCnn:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._vocabulary = Vocabulary(**orjson.loads(model.files["vocabulary.json"]))

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._model.files["model.onnx"])

    def probabilities(self, document: Record, spans: list[Span]) -> NDArray[np.float64]:
        """One row per span, one column per author."""
        rows = self._vocabulary.rows(document)
        segments = (segment(rows, span) for span in spans)
        return np.array([self._graph(words=words, tags=tags)[0] for words, tags in segments], float)


def by_vote(probabilities: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Authors in order of their votes, and their mean probabilities, levelled where these disagree with it."""
    votes = np.bincount(probabilities.argmax(axis=1), minlength=probabilities.shape[1])
    mean = probabilities.mean(axis=0)
    order = np.lexsort((-mean, -votes))
    if (np.diff(mean[order]) <= 0).all():
        return order, mean[order]
    from scipy.optimize import isotonic_regression

    return order, isotonic_regression(mean[order], increasing=False).x
