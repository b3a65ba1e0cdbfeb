"""Counting n-grams. A view is a text as one number for each token, and an n-gram is one 64-bit key."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Numbers = NDArray[np.intp]
Views = Mapping[str, NDArray[np.integer[Any]]]
# The parts of an n-gram: for each, a view and a position.
Block = Sequence[tuple[str, int]]

UNKNOWN = -1
PACKED_BITS = 20
_BLOCK_SHIFT = 60
_ODD = np.uint64(0x9E3779B97F4A7C15)
_SHARED_SLOT = -2
_QUICKLY_SEARCHED, _KEYS_AT_ONCE = 500, 100_000


def hashed(views: Views, block: Block) -> Keys:
    """A hash of the n-gram at each position."""
    keys = np.zeros(_positions(views, block), np.uint64)
    for view, at in block:
        np.add(keys, views[view][at : at + len(keys)], out=keys, dtype=np.uint64, casting="unsafe")
        keys *= _ODD
    return keys


def hashed_keys(views: Views, blocks: Iterable[Block]) -> list[Keys]:
    """For each block, the key at each position. A key's top bits number its block."""
    return [hashed(views, block) >> np.uint64(64 - _BLOCK_SHIFT) | _mark(at) for at, block in enumerate(blocks)]


def packed_keys(views: Views, blocks: Iterable[Block]) -> list[Keys]:
    """The same for up to three numbers of PACKED_BITS each, which `unpacked` can read back."""
    wide, found = {name: view.astype(np.uint64) for name, view in views.items()}, []
    for number, block in enumerate(blocks):
        keys = np.full(_positions(views, block), _mark(number))
        for place, (view, at) in enumerate(block):
            keys |= wide[view][at : at + len(keys)] << np.uint64(PACKED_BITS * place)
        found.append(keys)
    return found


def unpacked(key: int, parts: int) -> list[int]:
    return [(key >> PACKED_BITS * place) % 2**PACKED_BITS for place in range(parts)]


def block_of(keys: Keys) -> Numbers:
    return (keys >> np.uint64(_BLOCK_SHIFT)).astype(np.intp)


def _mark(block: int) -> np.uint64:
    return np.uint64(block << _BLOCK_SHIFT)


def _positions(views: Views, block: Block) -> int:
    return max(0, min(len(views[view]) - at for view, at in block))


def tally(values: NDArray[Any]) -> tuple[NDArray[Any], Numbers]:
    """The distinct values in order, and how often each occurs."""
    ordered = np.sort(values)
    edges = np.flatnonzero(np.concatenate([[len(ordered) > 0], ordered[1:] != ordered[:-1], [True]]))
    return ordered.take(edges[:-1]), edges[1:] - edges[:-1]


def spread(passages: Iterable[Keys]) -> tuple[Keys, Numbers, Numbers]:
    """The n-grams of some passages: each one's key, how many passages have it, and its uses in all."""
    tallies = list(map(tally, passages))
    keys, uses = (np.concatenate([each[part] for each in tallies]) for part in (0, 1))
    distinct, holders = tally(keys)
    return distinct, holders, np.add.reduceat(uses[np.argsort(keys)], holders.cumsum() - holders)


@dataclass(frozen=True, eq=False)
class NgramIndex:
    """A model's n-grams. A feature is a place in `keys`, which are sorted and so grouped by block."""

    keys: Keys
    multiplier: np.uint64 = _ODD

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def _slots(self) -> NDArray[np.int32]:
        """A sparse hash table, several times as quick as a binary search."""
        slots = np.zeros(2**self._bits, np.int32)
        own = self._slot_of(self.keys)
        slots[own] = np.arange(len(own))
        used, claims = tally(own)
        slots[used[claims > 1]] = _SHARED_SLOT
        return slots

    @cached_property
    def _crowded(self) -> tuple[Numbers, "NgramIndex"]:
        """The features that share a slot, and a table for them alone."""
        features = np.flatnonzero(self._slots.take(self._slot_of(self.keys)) == _SHARED_SLOT)
        return features, NgramIndex(self.keys[features], np.uint64(int(self.multiplier) * int(_ODD) % 2**64))

    @property
    def _bits(self) -> int:
        return len(self.keys).bit_length() + 3

    def _slot_of(self, keys: Keys) -> NDArray[np.int64]:
        return ((keys * self.multiplier) >> np.uint64(64 - self._bits)).view(np.int64)

    def features(self, keys: Keys) -> NDArray[np.int32]:
        """Each key's feature, or UNKNOWN."""
        if len(keys) > _KEYS_AT_ONCE:  # to bound the memory
            return np.concatenate(list(map(self.features, np.array_split(keys, len(keys) // _KEYS_AT_ONCE + 1))))
        features = self._slots.take(self._slot_of(keys))
        unsure = np.flatnonzero(features == _SHARED_SLOT)
        if len(unsure):
            crowded, index = self._crowded
            find = index.features if _QUICKLY_SEARCHED < len(index) < len(self) else index.keys.searchsorted
            features[unsure] = crowded.take(find(keys.take(unsure)), mode="clip")
        return np.where(self.keys.take(features, mode="clip") == keys, features, UNKNOWN)

    def counts(self, keys: Keys) -> tuple[NDArray[np.int32], Numbers]:
        """The features that occur among the keys, and how often."""
        return tally_known(self.features(keys))


def tally_known(features: NDArray[np.int32]) -> tuple[NDArray[np.int32], Numbers]:
    features, counts = tally(features)
    unknown = int(len(features) > 0 and features[0] == UNKNOWN)
    return features[unknown:], counts[unknown:]
