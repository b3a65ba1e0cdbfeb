"""Choosing and weighting the default model's n-grams, and counting them in passages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stylotools.attribution.methods.ngram.scoring import KEY_BITS
from stylotools.attribution.vocabulary import WIDEST, Rows, Vocabulary, entry_of, segment
from stylotools.core.records import Record

Keys = NDArray[np.int64]
Block = tuple[tuple[str, int], ...]

# Each n-gram is a list of (view of the text, position). See Views.
BLOCKS: dict[str, Block] = {
    "word with its tag": (("cased", 0), ("tag", 0)),
    "word pair": (("lower", 0), ("lower", 1)),
    "tag, then word": (("tag", 0), ("common", 1)),
    "word, then tag": (("common", 0), ("tag", 1)),
    "word triple": (("commonest", 0), ("commonest", 1), ("commonest", 2)),
    "tag triple": (("tag", 0), ("tag", 1), ("tag", 2)),
}
_VIEW_SIZES = {"common": 2000, "commonest": 1000}


@dataclass(frozen=True)
class Recipe:
    """The defaults were chosen on held-out training works; benchmarks/attribution.py varies them."""

    blocks: dict[str, Block] = field(default_factory=BLOCKS.copy)
    per_block: int = 16_000
    count_power: float = 0.25
    evenness_power: float = 1.5
    rarity_power: float = 0.5
    penalty: float = 0.05
    levelling: float = 0.6


class Views:
    """A text as cased words, lower-case words, tags, and lower-case words with all but the commonest elided."""

    def __init__(self, documents: list[Record]) -> None:
        cased: Counter[str] = Counter()
        for document in documents:
            cased.update(document["elided"])
        lower: Counter[str] = Counter()
        for word, count in cased.items():
            lower[entry_of(word)] += count
        tags = sorted(set().union(*(document["pos"] for document in documents)))
        repeated = [word for word, count in (cased | lower).most_common(2 ** (KEY_BITS - 2)) if count > 2]
        words = sorted({*repeated, *map(entry_of, repeated), *(f"<{tag}>" for tag in tags)})
        self.vocabulary = Vocabulary(words, tags)
        lowered = np.array([0, *(self.vocabulary.row_of[entry_of(word)] for word in words)], np.int32)
        ranked = np.argsort([0, *(-lower[word] for word in words)], kind="stable")
        # Row 0 in a table means that the tag stands in for the word.
        self.tables = {"lower": lowered} | {
            name: np.where(np.isin(lowered, ranked[:size]), lowered, 0) for name, size in _VIEW_SIZES.items()
        }

    def keys(self, rows: Rows, blocks: Iterable[Block]) -> Keys:
        """One row for each block, and a column for each position that has room for the widest n-gram."""
        words, tags = segment(rows, (0, rows.shape[1]))
        views = {"cased": words, "tag": tags}
        for name, table in self.tables.items():
            views[name] = np.where(table[words] == 0, self.vocabulary.tag_as_word[tags], table[words])
        width = len(words) - WIDEST + 1
        return np.array(
            [
                sum(
                    views[view][at : at + width].astype(np.int64) << KEY_BITS * place
                    for place, (view, at) in enumerate(block)
                )
                + (number << KEY_BITS * WIDEST)
                for number, block in enumerate(blocks)
            ]
        )


class NgramFeatures:
    """`keys` are the chosen n-grams, sorted and so grouped by block. `scales` are their weights before learning."""

    def __init__(self, views: Views, passages: list[Rows], recipe: Recipe) -> None:
        self.views, self.recipe = views, recipe
        chosen = [self._choose(passages, number, block) for number, block in enumerate(recipe.blocks.values())]
        self.keys: Keys = np.concatenate([keys for keys, _ in chosen])
        self.scales = np.concatenate([scales for _, scales in chosen]).astype(np.float32)
        self.block_of = self.keys >> KEY_BITS * WIDEST

    def _choose(self, passages: list[Rows], number: int, block: Block) -> tuple[Keys, NDArray[np.float64]]:
        found = [np.unique(self.views.keys(rows, [block]), return_counts=True) for rows in passages]
        keys, which, holders = np.unique(np.concatenate([k for k, _ in found]), return_inverse=True, return_counts=True)
        totals = np.bincount(which, np.concatenate([counts for _, counts in found]))
        best = np.sort(np.argsort(-holders, kind="stable")[: self.recipe.per_block])
        best = best[holders[best] >= min(3, holders.max())]
        holders, totals = holders[best], totals[best]
        # Topic comes in bursts and habit is spread evenly: compare with the passages that chance would reach.
        lengths = np.array([rows.shape[1] for rows in passages])
        shares = np.quantile(lengths, np.linspace(0.05, 0.95, 10)) / lengths.sum()
        by_chance = len(passages) * (1 - np.exp(-np.outer(totals, shares))).mean(axis=1)
        evenness = np.minimum(1, holders / by_chance)
        rarity = 1 + np.log((1 + len(passages)) / (1 + holders))
        scales = evenness**self.recipe.evenness_power * rarity**self.recipe.rarity_power
        return keys[best] + (number << KEY_BITS * WIDEST), scales

    def counts(self, rows: Rows) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The features that a passage has, and how often."""
        keys, counts = np.unique(self.views.keys(rows, self.recipe.blocks.values()), return_counts=True)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        known = self.keys[places] == keys
        return places[known], counts[known]

    def matrix(self, passages: Iterable[Rows]) -> sparse.csr_array:
        """A row for each passage, in which each block has length one."""
        columns, values = [], []
        for places, counts in map(self.counts, passages):
            weighted = counts**self.recipe.count_power * self.scales[places]
            blocks = self.block_of[places]
            columns.append(places.astype(np.int32))
            values.append((weighted / np.sqrt(np.bincount(blocks, weighted**2))[blocks]).astype(np.float32))
        starts = np.cumsum([0, *map(len, columns)])
        starts = starts.astype(np.int32) if starts[-1] < 2**31 else starts
        return sparse.csr_array(
            (np.concatenate(values), np.concatenate(columns), starts), (len(values), len(self.keys))
        )
