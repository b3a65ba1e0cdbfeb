"""Scoring with the CNN of Hitschler et al. (2017)."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylotools.attribution.vocabulary import Rows, Vocabulary, segment
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.runtime.onnx_session import Graph
from stylotools.text.chunk import Span

WIDTHS = (1, 2, 3)


class PaperCnn:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.vocabulary = Vocabulary.of(model)

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._model.files["model.onnx"], self._model.device)

    def probabilities(self, rows: Rows, spans: list[Span]) -> NDArray[np.float64]:
        """One row per span, one column per author."""
        segments = (segment(rows, span) for span in spans)
        return np.array([self._graph(words=words, tags=tags)[0] for words, tags in segments], float)

    def scores(self, document: Record, spans: list[Span]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        each = self.probabilities(self.vocabulary.rows(document), spans)
        return each, each.mean(axis=0)


def by_vote(probabilities: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Authors in order of their votes, and their mean probabilities, levelled where these disagree with it."""
    votes = np.bincount(probabilities.argmax(axis=1), minlength=probabilities.shape[1])
    mean = probabilities.mean(axis=0)
    order = np.lexsort((-mean, -votes))
    if (np.diff(mean[order]) <= 0).all():
        return order, mean[order]
    from scipy.optimize import isotonic_regression

    return order, isotonic_regression(mean[order], increasing=False).x
