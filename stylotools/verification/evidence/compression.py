"""Compression-based cosine and the Chen-Li metric under PPMd (Halvani et al. 2017). Lower is more alike."""

import math
from dataclasses import dataclass

import pyppmd

from stylotools.core.records import Record
from stylotools.verification.piece import Case
from stylotools.verification.sides import Side


def _size(*sides: Side) -> int:
    data = b"".join(" ".join(side.excerpt).encode() for side in sides)
    return len(pyppmd.compress(data, max_order=6, variant="H"))


@dataclass(frozen=True)
class Compression:
    seed: int

    def figures(self, case: Case) -> Record:
        known, questioned = case.known, case.questioned
        first, second, both = known.fact(_size), questioned.fact(_size), _size(known, questioned)
        shared = first + second - both
        return {"cbc": 1 - shared / math.sqrt(first * second), "clm": 1 - shared / both}

    def explain(self, case: Case) -> Record:
        return {}
