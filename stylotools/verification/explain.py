"""Why two texts look alike or not. A positive weight is for one author."""

from collections import Counter
from itertools import chain

import numpy as np

from stylotools.core.records import Record
from stylotools.features.explanation import for_and_against, passages, per_thousand
from stylotools.features.profiles import BLOCKS, Vector, ngrams
from stylotools.features.style_space import Space
from stylotools.verification.unmasking.settings import Removals

_TELLING_ROUNDS = 3


def explain_style(space: Space, known: list[Record], questioned: list[Record], terms: Vector) -> Record:
    """`terms` holds each feature's term in the cosine. Runs of letters count there, but are not listed."""
    counts = np.zeros((2, len(terms) + 1))
    names: dict[int, Record] = {}
    placed = []
    for row, side in enumerate((known, questioned)):
        for text in side:
            blocks = [space.profiler.places(keys) for keys in ngrams(text)[:-1]]
            np.add.at(counts[row], np.concatenate(blocks), 1)
            placed.append((row, text, blocks))
            names = _names(text, blocks) | names
    lengths = [sum(len(text["tokens"]) for text in side) for side in (known, questioned)]
    weights = np.append(terms, 0) * (counts.sum(axis=0) > 0)

    def describe(feature: int) -> Record:
        theirs, ours = (per_thousand(counts[row, feature], lengths[row]) for row in (0, 1))
        return names[feature] | {"rate": ours, "known_rates": {"known": theirs}}

    _, text, blocks = max((each for each in placed if each[0] == 1), key=lambda each: len(each[1]["tokens"]))
    by_token = np.zeros(len(text["tokens"]))
    for places in blocks:
        by_token[: len(places)] += (weights / np.maximum(1, counts[1]))[places]
    return for_and_against(weights, describe) | {"passages": passages(text, by_token)}


def _names(text: Record, blocks: list[np.ndarray]) -> dict[int, Record]:
    views = {
        "tag": [f"<{tag}>" for tag in text["pos"]],
        "lower": [token.lower() for token in text["elided"]],
        "cased": text["elided"],
    }
    names = {}
    for (kind, (parts, _)), places in zip(BLOCKS.items(), blocks, strict=False):
        for feature, first in zip(*np.unique(places, return_index=True), strict=True):
            words = [views[view][first + at] for view, at in parts]
            is_tagged_word = parts[0][0] == "cased"
            names[int(feature)] = {
                "pattern": words[0] if is_tagged_word else " ".join(words),
                "kind": f"word, as {words[1]}" if is_tagged_word else kind,
            }
    return names


def removed_each_round(removals: Removals) -> list[Record]:
    """The words of the first run, by the side that uses them more."""
    return [
        {
            "known": [word for word, weight in taken if weight > 0],
            "questioned": [w for w, weight in taken if weight < 0],
        }
        for taken in removals
    ]


def explain_unmasking(known: list[Record], questioned: list[Record], removals: Removals) -> Record:
    """Unmasking looks only for differences, so all that it finds is against one author."""
    counts = [Counter(map(str.lower, chain.from_iterable(t["tokens"] for t in side))) for side in (known, questioned)]
    telling = list(chain.from_iterable(removals[:_TELLING_ROUNDS]))
    rates = [[per_thousand(own[word], own.total()) for own in counts] for word, _ in telling]
    weights = np.array([-abs(weight * (one - other)) for (_, weight), (one, other) in zip(telling, rates, strict=True)])

    def describe(at: int) -> Record:
        return {"pattern": telling[at][0], "kind": "word", "rate": rates[at][1], "known_rates": {"known": rates[at][0]}}

    text, own_words = max(questioned, key=lambda each: len(each["tokens"])), {w: x for w, x in telling if x < 0}
    by_token = np.array([own_words.get(token.lower(), 0.0) for token in text["tokens"]])
    found = {"passages": passages(text, by_token), "removed": removed_each_round(removals)}
    return for_and_against(weights, describe) | found
