"""A text as the damped rates of a population's commonest n-grams. N-grams are known only by their hashes."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stylotools.features.ngrams import Block, Keys, NgramIndex, hashed_keys
from stylotools.text.tokens import Prepared
from stylotools.text.word_types import TypeColumn

Vector = NDArray[np.float32]

_CASED = TypeColumn(lambda token: zlib.crc32(token.encode()) >> 1)
_LOWER = TypeColumn(lambda token: zlib.crc32(token.lower().encode()) >> 1)


@dataclass(frozen=True)
class Profile:
    """`terms` says how long the passages were, since damped rates have a different mean at each length."""

    rates: Vector
    terms: Vector
    tokens: int


def passages_of(side: Sequence[Prepared], size: int) -> list[Prepared]:
    found = []
    for text in side:
        edges = np.linspace(0, len(text), max(1, round(len(text) / size)) + 1).astype(int)
        found += [text[start:end] for start, end in pairwise(edges) if end > start]
    return found


@dataclass(frozen=True)
class Profiler:
    index: NgramIndex
    blocks: Mapping[str, Block]
    power: float
    passage_size: int

    def ngrams(self, passage: Prepared) -> list[Keys]:
        views = {
            "cased": _CASED(passage.elided),
            "lower": _LOWER(passage.elided),
            "tag": _CASED(passage.pos),
            "letter": np.frombuffer(" ".join(passage.elided).encode("utf-32-le"), np.int32),
        }
        return hashed_keys(views, self.blocks.values())

    def __call__(self, side: Sequence[Prepared]) -> Profile:
        passages = passages_of(side, self.passage_size)
        tokens = sum(map(len, passages))
        rates, terms = np.zeros(len(self.index), np.float32), np.zeros(3, np.float32)
        for passage in passages:
            length, (features, counts) = len(passage), self.index.counts(np.concatenate(self.ngrams(passage)))
            rates[features] += length / tokens * (counts.astype(np.float32) * (1000 / length)) ** self.power
            size = np.log(max(length / self.passage_size, 1 / 20))
            terms += length / tokens * np.array([1, size, size**2])
        return Profile(rates, terms, tokens)


def within(side: Sequence[Prepared], most_tokens: int, size: int) -> list[Prepared]:
    """The side, or if it is longer than a model was calibrated for, passages spread evenly through it."""
    if (total := sum(map(len, side))) <= most_tokens:
        return list(side)
    passages = passages_of(side, size)
    count = max(1, len(passages) * most_tokens // total)
    return [passages[int((index + 0.5) * len(passages) / count)] for index in range(count)]
