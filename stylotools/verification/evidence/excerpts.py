"""Evidence that needs no population: compression, and the unmasking curve."""

import math

import numpy as np

from stylotools.core.records import Record
from stylotools.verification.unmasking.settings import Removals, Unmasking

COMPRESSION = ("cbc", "clm")
UNMASKING = ("early", "middle", "late")
# Both methods depend on length, so each reads at most this much of a side.
MOST_TOKENS = 5000
_QUICK = Unmasking(runs=3)


def compression(known: list[str], questioned: list[str]) -> list[float]:
    """Compression-based cosine and the Chen-Li metric under PPMd (Halvani et al. 2017). Lower is more alike."""
    import pyppmd

    one, other = (" ".join(tokens).encode() for tokens in (known, questioned))
    first, second, both = (len(pyppmd.compress(data, max_order=6, variant="H")) for data in (one, other, one + other))
    shared = first + second - both
    return [1 - shared / math.sqrt(first * second), 1 - shared / both]


def unmasking_curve(known: list[str], questioned: list[str], seed: int) -> tuple[list[float], Removals]:
    from stylotools.verification.unmasking.curves import curve

    sides: list[list[Record]] = [[{"tokens": tokens}] for tokens in (known, questioned)]
    points, removals = curve(sides[0], sides[1], _QUICK, None, seed)
    return points.round(6).tolist(), removals


def curve_summary(curve: list[float]) -> list[float]:
    return [float(third.mean()) for third in np.array_split(np.array(curve), len(UNMASKING))]


def excerpt(side: list[Record]) -> list[str]:
    """A like share from the middle of each of the side's texts."""
    share = min(1, MOST_TOKENS / max(1, sum(len(document["elided"]) for document in side)))
    tokens: list[str] = []
    for document in side:
        margin = int(len(document["elided"]) * (1 - share) / 2)
        tokens += document["elided"][margin : len(document["elided"]) - margin]
    return tokens
