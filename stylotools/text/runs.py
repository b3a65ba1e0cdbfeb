"""Finding a text's runs of non-space characters, and remembering how each one splits."""

from array import array
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from stylotools.text.tokens import Offsets
from stylotools.text.word_types import Ids

Keys = NDArray[np.uint64]

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(point).isspace() for point in range(_LAST_SPACE + 2)])
_MOST_RUNS, _MOST_LONG_RUNS = 400_000, 100_000
_SLOT_BITS = 20
# A new word is handled singly each time that it occurs among these.
_RUNS_AT_ONCE = 8192
# A key is a run's UTF-8, filled up with a byte that UTF-8 never has. All longer runs get the key of no run.
_KEY_BYTES = 16
_FILLERS = np.triu(np.full((_KEY_BYTES + 2, _KEY_BYTES), 0xFF, np.uint8)).view(np.uint64)
_FILLERS[-1] = _FILLERS[0]
_ODD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_BOTH_TRUE = 0x0101
_ABSENT = 0


class RunTable:
    """A hash table that answers for a whole text at once, several times as fast as a dictionary does run by run.

    `split` gives the type and the start of each of a run's tokens, in turn. A run may lose its slot to another, and is
    then split again.
    """

    def __init__(self, split: Callable[[str], "array[int]"]) -> None:
        self._split = split
        self._clear()

    def _clear(self) -> None:
        self._slots = np.zeros(2**_SLOT_BITS, np.int32)
        self._long: dict[str, int] = {}
        self._keys, self._ends, self._entries = bytearray(_KEY_BYTES), array("i", [0]), array("i")

    def __call__(self, text: str) -> tuple[Ids, Offsets]:
        if len(self._ends) > _MOST_RUNS or len(self._long) > _MOST_LONG_RUNS:
            self._clear()
        edges = _edges(text)
        keys, spans = _keys(text, edges), edges.reshape(-1, 2)
        parts = (slice(at, at + _RUNS_AT_ONCE) for at in range(0, len(spans) + 1, _RUNS_AT_ONCE))
        numbers = np.concatenate([self._numbers(text, spans[part], keys[part]) for part in parts], dtype=np.intp)
        first, last = (np.frombuffer(self._ends, np.int32).take(at) for at in (numbers - 1, numbers))
        reached = (last - first).cumsum()
        owners = np.bincount(reached, minlength=1)[:-1].cumsum()
        places = np.arange(len(owners)) + (last - reached).take(owners)
        ids, starts = np.frombuffer(self._entries, np.int32).reshape(-1, 2).take(places, axis=0).T
        return ids.copy(), edges[::2].astype(np.int32).take(owners) + starts

    def _numbers(self, text: str, spans: NDArray[np.intp], keys: Keys) -> NDArray[np.int32]:
        mixed = ((keys[:, 0] ^ keys[:, 1] * _ODD[1]) * _ODD[0] >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._held(mixed, keys)
        absent = np.flatnonzero(numbers == _ABSENT)
        numbers[absent] = self._held(mixed[absent] ^ 1, keys[absent])
        absent = absent[numbers[absent] == _ABSENT]
        is_long = keys[absent, 0] == _FILLERS[0, 0]
        for places, known in ((absent[is_long], self._long), (absent[~is_long], {})):
            runs = [text[start:end] for start, end in spans[places].tolist()]
            numbers[places] = [known.get(run) or known.setdefault(run, self._add(run)) for run in runs]
        new = absent[~is_long]
        np.frombuffer(self._keys, np.uint64).reshape(-1, 2)[numbers[new]] = keys[new]
        self._slots[mixed[new] ^ (self._slots[mixed[new]] != _ABSENT)] = numbers[new]
        return numbers

    def _held(self, slots: NDArray[np.int64], keys: Keys) -> NDArray[np.int32]:
        numbers = self._slots.take(slots)
        same = np.frombuffer(self._keys, np.uint64).reshape(-1, 2).take(numbers, axis=0) == keys
        return np.asarray(numbers * (same.view(np.uint16)[:, 0] == _BOTH_TRUE))

    def _add(self, run: str) -> int:
        self._entries += self._split(run)
        self._ends.append(len(self._entries) // 2)
        self._keys += bytes(_KEY_BYTES)
        return len(self._ends) - 1


def _edges(text: str) -> NDArray[np.intp]:
    """Where each run starts and ends, in turn."""
    points = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    space = points <= ord(" ")
    unusual = np.flatnonzero(points - np.uint32(ord(" ")) > ord("~") - ord(" "))
    space[unusual] = _IS_SPACE.take(points[unusual], mode="clip")
    return np.flatnonzero(space[:-1] != space[1:])


def _keys(text: str, edges: NDArray[np.intp]) -> Keys:
    encoded = text.encode("utf-8", "surrogatepass") + bytes(_KEY_BYTES)
    if not text.isascii():
        edges = np.flatnonzero(np.frombuffer(encoded, np.uint8) & 0xC0 != 0x80).take(edges)
    from_each_byte: NDArray[np.void] = np.ndarray(len(encoded) - _KEY_BYTES, f"V{_KEY_BYTES}", encoded, strides=(1,))
    fillers = _FILLERS.take(edges[1::2] - edges[::2], axis=0, mode="clip")
    return np.asarray(from_each_byte[edges[::2]].view(np.uint64).reshape(-1, 2) | fillers)
