"""A text as the damped rates of a population's commonest n-grams. N-grams are known only by their hashes."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stylotools.core.records import Record
from stylotools.text.memo import Memo

Vector = NDArray[np.float32]
Keys = NDArray[np.uint64]

# Each block's (view, position) parts, and how many of its n-grams a model keeps.
BLOCKS: dict[str, tuple[tuple[tuple[str, int], ...], int]] = {
    "tag": ((("tag", 0),), 100),
    "word with its tag": ((("cased", 0), ("tag", 0)), 4000),
    "word pair": ((("lower", 0), ("lower", 1)), 2000),
    "tag, then word": ((("tag", 0), ("lower", 1)), 1500),
    "word, then tag": ((("lower", 0), ("tag", 1)), 1500),
    "tag triple": ((("tag", 0), ("tag", 1), ("tag", 2)), 1500),
    "letters": ((("letter", 0), ("letter", 1), ("letter", 2), ("letter", 3)), 3500),
}
BLOCK_SHIFT = np.uint64(60)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_DAMPING = 0.6
_cased = Memo[str, int](lambda token: zlib.crc32(token.encode()) >> 1)
_lower = Memo[str, int](lambda token: zlib.crc32(token.lower().encode()) >> 1)


def part(document: Record, start: int, end: int) -> Record:
    return {name: document[name][start:end] for name in ("tokens", "elided", "pos")}


def ngrams(passage: Record) -> list[Keys]:
    """For each block, the key of the n-gram at each position. A key's top bits number its block."""
    views: dict[str, NDArray[np.int32]] = {
        "cased": _cased.array(passage["elided"]),
        "lower": _lower.array(passage["elided"]),
        "tag": _cased.array(passage["pos"]),
        "letter": np.frombuffer(" ".join(passage["elided"]).encode("utf-32-le"), np.int32),
    }
    blocks = []
    for number, (parts, _) in enumerate(BLOCKS.values()):
        keys = np.zeros(max(0, len(views[parts[0][0]]) - parts[-1][1]), np.uint64)
        for view, at in parts:
            keys = (keys + views[view][at : at + len(keys)].astype(np.uint64)) * _ODD
        blocks.append(keys >> np.uint64(4) | np.uint64(number) << BLOCK_SHIFT)
    return blocks


@dataclass(frozen=True)
class Profile:
    """`terms` says how long the passages were, since damped rates have a different mean at each length."""

    rates: Vector
    terms: Vector
    tokens: int


@dataclass(frozen=True)
class Profiler:
    keys: Keys
    passage_size: int

    def passages(self, side: Sequence[Record]) -> list[Record]:
        found = []
        for document in side:
            length = len(document["elided"])
            edges = np.linspace(0, length, max(1, round(length / self.passage_size)) + 1).astype(int)
            found += [part(document, start, end) for start, end in pairwise(edges) if end > start]
        return found

    def places(self, keys: Keys) -> NDArray[np.intp]:
        """Each key's feature, or -1."""
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)

    def counts(self, passage: Record) -> Vector:
        keys, counts = np.unique(np.concatenate(ngrams(passage)), return_counts=True)
        found = np.zeros(len(self.keys) + 1, np.float32)
        found[self.places(keys)] = counts
        return found[:-1]

    def __call__(self, side: Sequence[Record]) -> Profile:
        passages = self.passages(side)
        tokens = sum(len(passage["elided"]) for passage in passages)
        rates, terms = np.zeros(len(self.keys), np.float32), np.zeros(3, np.float32)
        for passage in passages:
            length = len(passage["elided"])
            rates += length / tokens * (self.counts(passage) * (1000 / length)) ** _DAMPING
            size = np.log(max(length / self.passage_size, 1 / 20))
            terms += length / tokens * np.array([1, size, size**2])
        return Profile(rates, terms, tokens)


def within(side: Sequence[Record], most_tokens: int, size: int) -> list[Record]:
    """The side, or if it is longer than a model was calibrated for, passages spread evenly through it."""
    total = sum(len(document["elided"]) for document in side)
    if total <= most_tokens:
        return list(side)
    passages = Profiler(np.zeros(0, np.uint64), size).passages(side)
    count = max(1, len(passages) * most_tokens // total)
    return [passages[int((index + 0.5) * len(passages) / count)] for index in range(count)]
