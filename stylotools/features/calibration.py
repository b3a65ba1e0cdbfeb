"""Reading a table that was measured at a few text lengths."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def between_rows(at: float, positions: ArrayLike, rows: list[list[float]]) -> NDArray[np.float64]:
    """`np.interp` for every column at once."""
    place = float(np.interp(at, np.asarray(positions, float), np.arange(len(rows))))
    below, above = np.array([rows[int(place)], rows[min(int(place) + 1, len(rows) - 1)]], float)
    return np.asarray(below + (above - below) * (place % 1))
