"""Drawing tokens without replacement from a pool that is refilled when it runs dry."""

import numpy as np
from numpy.typing import NDArray

from stylotools.runtime.kernels import kernel

Items = NDArray[np.int32]
State = NDArray[np.uint64]


def random_state(seed: int) -> State:
    return np.array([seed % 2**64], np.uint64)


def bootstrap(items: Items, chunks: int, size: int, state: State) -> Items:
    drawn = np.empty((chunks, size), np.int32)
    _draw(items.copy(), size, state, drawn, False)
    return drawn


def bootstrap_counts(items: Items, chunks: int, size: int, state: State, kinds: int) -> Items:
    """How often each item is in each of the chunks that `bootstrap` would draw. Items must be below `kinds`."""
    counts = np.zeros((chunks, kinds), np.int32)
    _draw(items.copy(), size, state, counts, True)
    return counts


@kernel
def _draw(pool: Items, size: int, state: State, out: Items, counting: bool) -> None:
    """The generator is SplitMix64, written out so that a seed means the same under every NumPy and numba."""
    # Unsigned indices spare numba's test for negative ones.
    seed, left = state[0], np.uint64(0)
    for chunk in range(len(out)):
        for slot in range(size):
            if not left:
                left = np.uint64(len(pool))
            seed += np.uint64(0x9E3779B97F4A7C15)
            bits = (seed ^ (seed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            pick = ((bits >> np.uint64(32)) * left) >> np.uint64(32)
            left -= np.uint64(1)
            item = pool[pick]
            pool[pick], pool[left] = pool[left], item
            if counting:
                out[chunk, np.uint32(item)] += 1
            else:
                out[chunk, slot] = item
    state[0] = seed
