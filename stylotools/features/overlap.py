"""Finding text that two documents share, by hashes of runs of words."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray

from stylotools.core.records import PER_TOKEN, Record
from stylotools.text.memo import Memo
from stylotools.text.normalise import is_word

Hashes = NDArray[np.uint64]

RUN = 8
_ODD = np.uint64(0x9E3779B97F4A7C15)
_SKETCHED = 8
# A run found in more texts than this is a formula or a licence, and comparing them all would take quadratic time.
_MOST_HOLDERS = 20
_word_hashes = Memo[str, int](lambda token: zlib.crc32(token.lower().encode()) >> 1 | 1 if is_word(token) else 0)


def shingles(tokens: list[str]) -> Hashes:
    """A hash for each run of words, in order. Case and punctuation make no difference."""
    words = _word_hashes.array(tokens)
    words64 = words[words != 0].astype(np.uint64)
    hashes = np.zeros(max(0, len(words64) - RUN + 1), np.uint64)
    for at in range(RUN):
        hashes = (hashes + words64[at : at + len(hashes)]) * _ODD
    return hashes


def distinct(hashes: Hashes) -> Hashes:
    ordered = np.sort(hashes)
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))


def shared(one: Hashes, other: Hashes) -> Hashes:
    """What two results of `distinct` have in common."""
    few, many = sorted((one, other), key=len)
    common: Hashes = few[many[np.minimum(np.searchsorted(many, few), len(many) - 1)] == few]
    return common


def without_shared(document: Record, runs: Hashes) -> Record:
    """The document's tokens, less those inside any of these runs."""
    words = np.flatnonzero(_word_hashes.array(document["tokens"]))
    kept = np.ones(len(document["tokens"]), bool)
    for first in np.flatnonzero(np.isin(shingles(document["tokens"]), runs)):
        kept[words[first] : words[first + RUN - 1] + 1] = False
    return document | {name: list(compress(document[name], kept)) for name in PER_TOKEN if name in document}


def sketch(tokens: list[str]) -> Hashes:
    """A sample of the shingles that falls on the same runs in any text."""
    hashes = shingles(tokens)
    return distinct(hashes[(hashes >> np.uint64(40)) % np.uint64(_SKETCHED) == 0])


def duplicates(sketches: Sequence[Hashes], least: float = 0.5) -> Iterator[tuple[int, int]]:
    """The positions of each two texts of which one is at least this much contained in the other."""
    if not sketches:
        return
    hashes = np.concatenate(sketches)
    owners = np.repeat(np.arange(len(sketches)), [len(each) for each in sketches])
    _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    repeated = counts[which] > 1
    holders: dict[int, list[int]] = defaultdict(list)
    for run, owner in zip(which[repeated].tolist(), owners[repeated].tolist(), strict=True):
        holders[run].append(owner)
    shared: Counter[tuple[int, int]] = Counter()
    for group in holders.values():
        shared.update(combinations(group, 2) if len(group) <= _MOST_HOLDERS else ((group[0], i) for i in group[1:]))
    for (first, second), count in sorted(shared.items()):
        if count >= max(2, least * min(len(sketches[first]), len(sketches[second]))):
            yield first, second
