"""Learning the default model, and writing it as one graph."""

import numpy as np
import onnx
from numpy.typing import NDArray

from stylotools.attribution.calibration import Floats
from stylotools.attribution.methods.ngram.ridge import Matrix, Ridge
from stylotools.attribution.methods.ngram.scoring import KEY_BITS, mean_by_length
from stylotools.attribution.methods.ngram.selection import NgramFeatures, Recipe, Views
from stylotools.attribution.validation import Scorer
from stylotools.attribution.vocabulary import WIDEST
from stylotools.core.models import pack_array
from stylotools.core.records import Record
from stylotools.features.folds import work_numbers
from stylotools.runtime.graphs import GraphBuilder
from stylotools.text.chunk import Span

_MOST_RATES = 500_000


class NgramLearner:
    def __init__(
        self, documents: list[Record], labels: NDArray[np.intp], folds: NDArray[np.intp], size: int, recipe: Recipe
    ) -> None:
        views = Views(documents)
        self._texts = [views.vocabulary.rows(document) for document in documents]
        self._labels = labels
        parts = [np.array_split(rows, max(1, round(rows.shape[1] / size)), axis=1) for rows in self._texts]
        passages = [passage for own in parts for passage in own]
        sources = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        self.features = NgramFeatures(views, passages, recipe)
        matrix = self.features.matrix(passages)
        about = np.stack([labels, folds, work_numbers(documents)])
        self.ridge = Ridge(matrix, about[:, sources], recipe.penalty, recipe.levelling)
        self.settings: Record = {"blocks": recipe.blocks, "features": len(self.features.keys)}

    def scorer_without(self, fold: int) -> Scorer:
        weights, _ = self.ridge.weights(fold)

        def scores(index: int, spans: list[Span]) -> Floats:
            passages = (self._texts[index][:, start:end] for start, end in spans)
            return np.asarray(self.features.matrix(passages) @ weights, float)

        return scores

    def whole(self, scorer: Scorer, index: int, segments: list[Span], scores: Floats) -> Floats:
        return mean_by_length(scores, segments)

    def contents(self) -> dict[str, bytes]:
        weights, usual = self.ridge.weights()
        return {
            "model.onnx": _graph(self.features, weights),
            "usual.npy": pack_array(usual.astype(np.float16)),
            "rates.npy": pack_array(self._rates(usual)),
            **self.features.views.vocabulary.contents(),
        }

    def _rates(self, usual: Matrix) -> NDArray[np.float16]:
        """For explanations: each author's uses per 1,000 tokens of the features that are usually largest."""
        authors = self._labels.max() + 1
        shown = np.argsort(-usual.astype(np.float16), kind="stable")[: _MOST_RATES // authors]
        rates = np.zeros((authors, len(shown)))
        for rows, author in zip(self._texts, self._labels, strict=True):
            rates[author] += np.bincount(*self.features.counts(rows), minlength=len(usual))[shown]
        tokens = np.bincount(self._labels, [rows.shape[1] for rows in self._texts])
        return np.asarray(1000 * rates / tokens[:, None], np.float16)


def _graph(features: NgramFeatures, weights: Matrix) -> bytes:
    """NgramFeatures.matrix and the product with the weights, for one passage. Feature 0 is any unknown n-gram."""
    g = GraphBuilder()
    places = g.op(
        "LabelEncoder",
        _keys(g, features),
        keys_int64s=features.keys.tolist(),
        values_int64s=list(range(1, len(features.keys) + 1)),
        default_int64=0,
    )
    ones = g.op("Expand", g.constant(1), g.op("Shape", places))
    zeros = g.op("ConstantOfShape", g.integers(len(features.keys) + 1))
    counts = g.op("ScatterElements", zeros, places, ones, reduction="add")
    present = g.op("Reshape", g.op("NonZero", g.op("Cast", counts, to=onnx.TensorProto.BOOL)), g.integers(-1))
    # A table is much quicker than Pow. Counts beyond its end are read as its last.
    damping = np.arange(4096) ** features.recipe.count_power
    capped = g.op("Cast", g.op("Min", g.take(counts, present), g.constant(4095)), to=onnx.TensorProto.INT64)
    damped = g.take(g.constant(damping), capped)
    weighted = g.op("Mul", damped, g.take(g.constant([0, *features.scales]), present))
    blocks = g.take(g.constant([0, *features.block_of], np.int32), present)
    floor = g.constant(np.full(len(features.recipe.blocks), 1e-12))
    squares = g.op("ScatterElements", floor, blocks, g.op("Mul", weighted, weighted), reduction="add")
    values = g.op("Div", weighted, g.take(g.op("Sqrt", squares), blocks))
    padded = np.vstack([np.zeros_like(weights[:1]), weights])
    steps = np.maximum(np.abs(padded).max(axis=1), 1e-12) / 127
    coded = g.op("Gather", g.constant((padded / steps[:, None]).round(), np.int8, "weights"), present)
    scaled = g.op("Mul", values, g.take(g.constant(steps, name="steps"), present))
    scores = g.op("MatMul", g.op("Unsqueeze", scaled, g.integers(0)), g.op("Cast", coded, to=onnx.TensorProto.FLOAT))
    g.output("places", places, np.int64, ["ngrams"])
    g.output("present", present, np.int64, ["present"])
    g.output("values", values, np.float32, ["present"])
    return g.finish(scores, np.float32, [1, weights.shape[1]])


def _keys(g: GraphBuilder, features: NgramFeatures) -> str:
    words, tags = (g.input(name, np.int32, ["tokens"]) for name in ("words", "tags"))
    stand_ins = g.take(g.constant(features.views.vocabulary.tag_as_word, np.int32), tags)
    views = {"cased": words, "tag": tags}
    for name, table in features.views.tables.items():
        listed = g.take(g.constant(table, np.int32), words)
        views[name] = g.op("Where", g.op("Equal", listed, g.constant(0, np.int32)), stand_ins, listed)
    wide = {name: g.op("Cast", view, to=onnx.TensorProto.INT64) for name, view in views.items()}
    keys = []
    for number, block in enumerate(features.recipe.blocks.values()):
        key = g.integers(number << KEY_BITS * WIDEST)
        for place, (view, at) in enumerate(block):
            shifted = g.op("Mul", g.rows(wide[view], at, WIDEST - 1 - at), g.integers(1 << KEY_BITS * place))
            key = g.op("Add", key, shifted)
        keys.append(key)
    return g.op("Concat", *keys, axis=0)
