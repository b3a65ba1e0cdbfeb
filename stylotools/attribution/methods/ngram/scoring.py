"""Scoring with the default model: a linear graph over n-grams of elided tokens and tags."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylotools.attribution.vocabulary import Vocabulary, segment
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.runtime.onnx_session import Graph
from stylotools.text.chunk import Span

# An n-gram's key packs the row of each of its tokens into this many bits, under the number of its block.
KEY_BITS = 20


def mean_by_length(scores: NDArray[np.float64], spans: list[Span]) -> NDArray[np.float64]:
    """A mean and not a sum: a book's segments share its topic and narrator, so they are not separate witnesses."""
    lengths = np.array([end - start for start, end in spans], float)
    mean: NDArray[np.float64] = (scores * lengths[:, None]).sum(axis=0) / lengths.sum()
    return mean


class NgramModel:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.vocabulary = Vocabulary.of(model)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.model.files["model.onnx"], self.model.device)

    def scores(self, document: Record, spans: list[Span]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each author's score for each span, and for the whole."""
        rows = self.vocabulary.rows(document)
        segments = (segment(rows, span) for span in spans)
        each = np.array([self.graph(words=words, tags=tags)[0] for words, tags in segments], float)
        return each, mean_by_length(each, spans)
