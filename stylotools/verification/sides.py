"""One side of a pair, read once however many pairs it is in."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary, ref

import numpy as np
import orjson
from cachetools import LRUCache

from stylotools.core.documents import Document
from stylotools.core.records import PER_TOKEN
from stylotools.features import overlap
from stylotools.text.tokens import Prepared, joined
from stylotools.text.word_types import Strings, current_types

Fact = TypeVar("Fact")

# Shared passages are cut out if they are more than a stray quotation, and end the comparison if they are much of it.
QUOTED, COPIED = 0.005, 0.3
_CACHE_BYTES = 60_000_000
_BYTES_A_TOKEN, _BYTES_A_TEXT = 40, 200_000
_SCRAP, _MOST_SEPARATE = 120, 40


@dataclass(frozen=True, eq=False)
class Side:
    texts: list[Prepared]
    _facts: dict[Callable[["Side"], Any], Any] = field(default_factory=dict)

    def fact(self, work_out: Callable[["Side"], Fact]) -> Fact:
        """What a piece of evidence makes of this side, worked out the first time."""
        if work_out not in self._facts:
            self._facts[work_out] = work_out(self)
        return cast(Fact, self._facts[work_out])

    @cached_property
    def tokens(self) -> Strings:
        return Strings.joined([text.tokens for text in self.texts])

    @cached_property
    def separate(self) -> list[Prepared]:
        """Each text that is long enough to have a style. Scraps are put together, and very many texts are sampled."""
        scraps = [text for text in self.texts if len(text) < _SCRAP]
        texts = [text for text in self.texts if len(text) >= _SCRAP]
        texts += [joined(scraps)] if scraps and (not texts or sum(map(len, scraps)) >= _SCRAP) else []
        return texts[:: (len(texts) - 1) // _MOST_SEPARATE + 1]

    @cached_property
    def joined(self) -> Prepared:
        return joined(self.texts)

    @cached_property
    def shingles(self) -> overlap.Hashes:
        return overlap.distinct(overlap.shingles(self.tokens))

    def excerpt(self, most: int) -> Strings:
        """A like share from the middle of each elided text."""
        share = min(1, most / max(1, len(self.tokens)))
        margins = [int(len(text) * (1 - share) / 2) for text in self.texts]
        return Strings.joined([text.elided[at : len(text) - at] for text, at in zip(self.texts, margins, strict=True)])

    def shared_with(self, other: "Side") -> tuple[overlap.Hashes, float]:
        """The runs of words that both have, and what share of the shorter side they are."""
        shared = overlap.shared(self.shingles, other.shingles)
        return shared, len(shared) / max(1, min(len(self.shingles), len(other.shingles)))

    def without(self, runs: overlap.Hashes) -> "Side":
        return Side([_only(text, overlap.outside(text.tokens, runs)) for text in self.texts])


def _only(text: Prepared, kept: np.ndarray) -> Prepared:
    """The other tokens become spaces in the raw text, so that no explanation quotes them and spans stay true."""
    raw, edges = list(text.raw), [*text.offsets.tolist(), len(text.raw)]
    for at in np.flatnonzero(~kept).tolist():
        raw[edges[at] : edges[at + 1]] = " " * len(raw[edges[at] : edges[at + 1]])
    return replace(text[kept], document=replace(text.document, text="".join(raw)))


def _size(side: Side) -> int:
    return min(_CACHE_BYTES, _BYTES_A_TOKEN * len(side.tokens) + _BYTES_A_TEXT * len(side.texts))


def _content(document: Document) -> bytes:
    held = [dict(document.stages), document.chunk, *(getattr(document, name) for name in ("text", *PER_TOKEN))]
    return hashlib.sha256(orjson.dumps(held)).digest()


class SideReader:
    def __init__(self, prepare: Callable[[Document], Prepared]) -> None:
        self._prepare = prepare
        self._read = LRUCache[frozenset[bytes], Side](_CACHE_BYTES, _size)
        self._texts: WeakValueDictionary[bytes, Prepared] = WeakValueDictionary()
        self._types = ref(current_types())

    def __reduce__(self) -> tuple[Any, ...]:
        return SideReader, (self._prepare,)

    def text(self, document: Document) -> Prepared:
        if (text := self._texts.get(key := _content(document))) is None:
            text = self._texts[key] = self._prepare(document)
        return text

    def positions(self, documents: list[Document], texts: list[Prepared]) -> list[int]:
        """Which of the documents these texts are. A text's own labels may be those of an earlier copy."""
        return [at for at, document in enumerate(documents) if self._texts.get(_content(document)) in texts]

    def __call__(self, documents: list[Document]) -> Side:
        """Sorted and without repeats, so that the names, order and copies of a side's files do not matter."""
        if self._types() is not (types := current_types()):  # a side would keep its table of word types alive
            self._types = ref(types)
            self._read.clear()
        key = frozenset(map(_content, documents))
        if (side := self._read.get(key)) is None:
            distinct = {tuple(text.tokens.tolist()): text for text in map(self.text, documents)}
            side = self._read[key] = Side([distinct[tokens] for tokens in sorted(distinct)])
        return side
