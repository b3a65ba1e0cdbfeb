"""Scoring with the paper's CNN, and explaining it by blanking."""

from collections import Counter
from itertools import groupby

import numpy as np

from stylotools.attribution.method import Rivals
from stylotools.attribution.vocabulary import Rows, Vocabulary, segment
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features.calibration import Floats
from stylotools.features.explanation import for_and_against, passages, per_thousand
from stylotools.runtime.onnx_session import Graph
from stylotools.text.tokens import Prepared, Span

WIDTHS = (1, 2, 3)
# A processor is quickest on what fits its cache, and a GPU on large batches.
_BATCH_TOKENS = {"cpu": 6000, "cuda": 200_000}
_MOST_SEGMENTS, _MOST_WORDS, _BLANKED_TOKENS = 6, 120, 25


def graph_inputs(batch: list[Rows]) -> dict[str, Rows]:
    """Equally long segments as their distinct words with their tags, and each token's place among those."""
    words, tags = np.array(batch).swapaxes(0, 1)
    kinds, places = np.unique(words * (tags.max() + 1) + tags, return_inverse=True)
    words, tags = np.divmod(kinds, tags.max() + 1)
    return {"words": words, "tags": tags, "tokens": places.reshape(len(batch), -1).astype(np.int32)}


class PaperCnn:
    def __init__(self, model: Model) -> None:
        self.vocabulary = Vocabulary.of(model)
        self._graph = Graph(model.files["model.onnx"], model.device)
        self._batch_tokens = _BATCH_TOKENS[model.device] if model["format"] > 1 else None

    def probabilities(self, rows: Rows, spans: list[Span]) -> Floats:
        """One row per span, one column per author."""
        segments = [segment(rows, span) for span in spans]
        if self._batch_tokens is None:  # the graph of format 1 takes one segment
            return np.array([self._graph(words=words, tags=tags)[0] for words, tags in segments], float)
        found = []
        for length, group in groupby(segments, lambda each: each.shape[1]):
            alike, size = list(group), max(1, self._batch_tokens // length)
            found += [self._graph(**graph_inputs(alike[at : at + size])) for at in range(0, len(alike), size)]
        return np.concatenate(found, dtype=float)

    def scores(self, text: Prepared, spans: list[Span]) -> tuple[Floats, Floats]:
        each = self.probabilities(self.vocabulary.rows(text), spans)
        return each, each.mean(axis=0)

    def explain(self, text: Prepared, spans: list[Span], rivals: Rivals) -> Record:
        """There are no separate terms, so a weight is how far the log odds fall when a word or passage is blanked."""
        rows, (first, second) = self.vocabulary.rows(text), rivals.values()
        spans = spans[:: (len(spans) - 1) // _MOST_SEGMENTS + 1]

        def lead(blanked: Rows, chosen: list[Span]) -> float:
            logs = np.log(self.probabilities(blanked, chosen) + 1e-30)
            return float((logs[:, first] - logs[:, second]).sum() / len(spans))

        words, whole = Counter(rows[0][rows[0] > 0].tolist()).most_common(_MOST_WORDS), lead(rows, spans)
        weights: Floats = np.array([whole - lead(rows * (rows[0] != word), spans) for word, _ in words])
        by_token = np.zeros(rows.shape[1])
        for start, end in spans:
            whole = lead(rows, [(start, end)])
            for at in range(start, end, _BLANKED_TOKENS):
                blanked = rows[:, start:end].copy()
                blanked[:, at - start : at - start + _BLANKED_TOKENS] = 0
                by_token[at : min(end, at + _BLANKED_TOKENS)] = (
                    whole - lead(blanked, [(0, end - start)])
                ) / _BLANKED_TOKENS

        def describe(at: int) -> Record:
            word, count = words[at]
            return {
                "pattern": self.vocabulary.words[word - 1],
                "kind": "word",
                "rate": per_thousand(count, len(by_token)),
            }

        return for_and_against(weights, describe) | {"passages": passages(text, by_token)}
