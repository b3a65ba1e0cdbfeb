"""Doing work once per word type."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A cache whose hits run at the speed of a plain dict. It empties itself when full."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 200_000) -> None:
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
