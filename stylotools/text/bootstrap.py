"""Drawing tokens without replacement from a pool that is refilled when it runs dry."""

import numpy as np
from numpy.typing import NDArray

from stylotools.runtime.kernels import kernel


def random_state(seed: int) -> NDArray[np.uint64]:
    return np.array([seed % 2**64], np.uint64)


@kernel
def draw_below(limit: int, state: NDArray[np.uint64]) -> int:
    """SplitMix64, written out so that a seed means the same under every NumPy and numba."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))


@kernel
def bootstrap(items: NDArray[np.int32], chunks: int, size: int, state: NDArray[np.uint64]) -> NDArray[np.int32]:
    pool = items.copy()
    left = 0
    drawn = np.empty((chunks, size), np.int32)
    for chunk in range(chunks):
        for slot in range(size):
            if left == 0:
                left = len(pool)
            pick = draw_below(left, state)
            left -= 1
            pool[pick], pool[left] = pool[left], pool[pick]
            drawn[chunk, slot] = pool[left]
    return drawn
