"""The answer record that every verification method gives."""

from collections.abc import Sequence

from stylotools.core.records import BULKY, Record, without

_NEAREST_TO_UNDECIDED = 1e-6


def token_count(side: list[Record]) -> int:
    return sum(len(document["tokens"]) for document in side)


def describe_side(side: list[Record], tokens: int) -> Record:
    authors = {document.get("author") for document in side}
    return {
        "author": authors.pop() if len(authors) == 1 else None,
        "ids": [document["id"] for document in side if document.get("id") is not None],
        "tokens": tokens,
    }


def decided(same: bool, probability: float) -> Record:
    """PAN reads the verdict from `value`, so it stays on the verdict's side of 0.5."""
    low, high = (0.5 + _NEAREST_TO_UNDECIDED, 1.0) if same else (0.0, 0.5 - _NEAREST_TO_UNDECIDED)
    return {"verdict": "same" if same else "different", "value": round(min(max(probability, low), high), 6)}


def undecided(reason: str) -> Record:
    return {"verdict": "undecided", "value": 0.5, "reason": reason}


def answer(pair: Record, sides: Sequence[list[Record]], tokens: Sequence[int]) -> Record:
    """An answer without its verdict: the pair's own small fields, and who and what was compared."""
    known, questioned = map(describe_side, sides, tokens)
    return without(pair, [*BULKY, "stylo"]) | {"known": known, "questioned": questioned}
