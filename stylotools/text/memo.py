"""Doing work once per word type."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A cache whose hits run at the speed of a plain dict. It empties itself when full."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 60_000) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value

    def each(self, keys: Iterable[Key]) -> list[Value]:
        return list(map(self.__getitem__, keys))

    def array(self, keys: Collection[Key]) -> NDArray[np.int32]:
        """`each`, for values that are small whole numbers."""
        return np.fromiter(map(self.__getitem__, keys), np.int32, len(keys))


class Numbering(dict[str, int]):
    """Numbers strings as they come, so that what is known of each can sit in an array."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._new: list[str] = []

    def __missing__(self, key: str) -> int:
        number = self[key] = len(self)
        self._new.append(key)
        return number

    def __call__(self, keys: list[str]) -> tuple[NDArray[np.intp], int, list[str]]:
        """The keys' numbers, the first number that is new, and the new keys. When full, it starts again from 0."""
        if len(self) >= self._limit:
            self.clear()
        first, self._new = len(self), []
        return np.fromiter(map(self.__getitem__, keys), np.intp, len(keys)), first, self._new


def written(table: NDArray[Any], start: int, rows: NDArray[Any]) -> NDArray[Any]:
    """The table with these rows from `start` on, enlarged if need be."""
    if start + len(rows) > len(table):
        larger = np.empty((2 * start + len(rows), *table.shape[1:]), table.dtype)
        larger[:start], table = table[:start], larger
    table[start : start + len(rows)] = rows
    return table
