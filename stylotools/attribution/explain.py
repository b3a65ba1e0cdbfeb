"""Why a model prefers its first author to its second. A positive weight is for the first."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from stylotools.attribution.methods.cnn.scoring import PaperCnn
from stylotools.attribution.methods.delta import Delta
from stylotools.attribution.methods.ngram.scoring import KEY_BITS, NgramModel
from stylotools.attribution.vocabulary import WIDEST, Rows, segment
from stylotools.core.records import Record
from stylotools.features.explanation import Floats, for_and_against, passages, per_thousand, strongest
from stylotools.text.chunk import Span

Rivals = dict[str, int]

_MOST_SEGMENTS, _MOST_WORDS, _BLANKED_TOKENS = 6, 120, 25


def explainer(scorer: NgramModel | Delta | PaperCnn) -> Callable[[Record, list[Span], Rivals], Record]:
    if isinstance(scorer, NgramModel):
        return NgramExplainer(scorer)
    return partial(explain_delta, scorer) if isinstance(scorer, Delta) else partial(explain_paper, scorer)


class NgramExplainer:
    """The model is linear, so a feature's weight is its exact share of the lead, beyond an average text's."""

    def __init__(self, scorer: NgramModel) -> None:
        self._scorer = scorer

    @cached_property
    def _tables(self) -> Record:
        import onnx

        model = self._scorer.model
        graph = onnx.load_from_string(model.files["model.onnx"]).graph
        named = {each.name: each for each in graph.initializer if each.data_location != onnx.TensorProto.EXTERNAL}
        (lookup,) = (node for node in graph.node if node.op_type == "LabelEncoder")
        usual, rates = model.array("usual.npy"), model.array("rates.npy")
        rated = np.argsort(-usual, kind="stable")[: rates.shape[1]] + 1
        return {
            **{name: onnx.numpy_helper.to_array(named[name]) for name in ("weights", "steps")},
            "keys": [0, *onnx.helper.get_node_attr_value(lookup, "keys_int64s")],
            "usual": np.append(0, usual),
            "rates": dict(zip(rated.tolist(), rates.T, strict=True)),
        }

    def _pattern(self, feature: int) -> Record:
        key, vocabulary = self._tables["keys"][feature], self._scorer.vocabulary
        kind, block = list(self._scorer.model["settings"]["blocks"].items())[key >> KEY_BITS * WIDEST]
        rows = [(key >> KEY_BITS * place) % 2**KEY_BITS - 1 for place in range(len(block))]
        parts = [
            "?" if row < 0 else f"<{vocabulary.tags[row]}>" if view == "tag" else vocabulary.words[row]
            for row, (view, _) in zip(rows, block, strict=True)
        ]
        return {
            "pattern": " ".join(parts) if block[-1][1] else parts[0],
            "kind": kind if block[-1][1] else f"word, as {parts[1]}",
        }

    def __call__(self, document: Record, spans: list[Span], rivals: Rivals) -> Record:
        tables, (first, second) = self._tables, rivals.values()
        lead = (tables["weights"][:, first].astype(float) - tables["weights"][:, second]) * tables["steps"]
        rows, length = self._scorer.vocabulary.rows(document), len(document["tokens"])
        values, counts, by_token = np.zeros(len(lead)), np.zeros(len(lead)), np.zeros(length + WIDEST)
        for start, end in spans:
            words, tags = segment(rows, (start, end))
            _, places, present, found = self._scorer.graph.outputs(words=words, tags=tags)
            own, uses = np.zeros(len(lead)), np.bincount(places, minlength=len(lead))
            own[present] = found * (end - start) / length
            shares = ((own - tables["usual"] * (end - start) / length) * lead / np.maximum(1, uses))[places]
            by_position = shares.reshape(-1, len(words) - WIDEST + 1).sum(axis=0)
            by_token[start : start + len(by_position)] += by_position
            values, counts = values + own, counts + uses
        weights = (values - tables["usual"]) * lead

        def describe(feature: int) -> Record:
            known = tables["rates"].get(feature)
            rates = {name: None if known is None else round(float(known[at]), 2) for name, at in rivals.items()}
            return self._pattern(feature) | {"rate": per_thousand(counts[feature], length), "known_rates": rates}

        return for_and_against(weights * (counts > 0), describe) | {
            "missing": strongest(weights * (counts == 0), describe),
            "passages": passages(document, by_token[:length]),
        }


def explain_delta(delta: Delta, document: Record, spans: list[Span], rivals: Rivals) -> Record:
    """Each word's term in the difference between the two distances."""
    whole = [(0, len(document["tokens"]))]
    z_scores, profiles = delta.z_scores(document, whole)[0], delta.profiles[list(rivals.values())]
    if delta.distance == "burrows":
        nearness = -np.abs(profiles - z_scores) / len(z_scores)
    else:
        nearness = profiles * z_scores / (np.linalg.norm(profiles, axis=1)[:, None] * np.linalg.norm(z_scores) + 1e-12)
    weights, columns = nearness[0] - nearness[1], delta.rates.columns(document)
    counts = np.bincount(columns, minlength=len(weights) + 2)
    known = delta.mean + profiles * np.where(np.isfinite(delta.deviation), delta.deviation, 0)

    def describe(word: int) -> Record:
        rates = {name: abs(per_thousand(own[word], 1)) for name, own in zip(rivals, known, strict=True)}
        rate = per_thousand(counts[word + 2], counts[1:].sum())
        return {"pattern": delta.rates.words[word], "kind": "word", "rate": rate, "known_rates": rates}

    return for_and_against(weights * (counts[2:] > 0), describe) | {
        "missing": strongest(weights * (counts[2:] == 0), describe),
        "passages": passages(document, (np.append([0, 0], weights) / np.maximum(1, counts))[columns]),
    }


def explain_paper(network: PaperCnn, document: Record, spans: list[Span], rivals: Rivals) -> Record:
    """The CNN has no separate terms, so a weight is how far the log odds fall when a word or passage is blanked."""
    rows, (first, second) = network.vocabulary.rows(document), rivals.values()
    spans = spans[:: (len(spans) - 1) // _MOST_SEGMENTS + 1]

    def lead(text: Rows, chosen: list[Span]) -> float:
        logs = np.log(network.probabilities(text, chosen) + 1e-30)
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
            "pattern": network.vocabulary.words[word - 1],
            "kind": "word",
            "rate": per_thousand(count, len(by_token)),
        }

    return for_and_against(weights, describe) | {"passages": passages(document, by_token)}
