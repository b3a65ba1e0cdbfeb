"""Cutting a tokenised document into chunks."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

from stylotools.core.errors import MisuseError, RecordError
from stylotools.core.records import PER_TOKEN, Record, with_stage
from stylotools.text.normalise import is_word
from stylotools.text.preparation import spaced

Span = tuple[int, int]

_LINE_END = r"(?>\r\n|[\n\r\x85\u2028])"
_BLANK_LINE = re.compile(rf"{_LINE_END}[^\S\r\n]*{_LINE_END}|\u2029")


class Chunker(Protocol):
    def __call__(self, record: Record) -> list[Record]: ...


@dataclass(frozen=True)
class Segments:
    """Runs of `size` tokens that start every `step` tokens."""

    size: int = 1500
    step: int | None = None
    keep_tail: bool = True

    def __post_init__(self) -> None:
        if self.step and self.step > self.size:
            raise MisuseError(f"a step of {self.step} would skip text", f"use at most the size, {self.size}")

    def spans(self, length: int) -> list[Span]:
        step = self.step or self.size
        spans = [(start, start + self.size) for start in range(0, length - self.size + 1, step)]
        if self.keep_tail and (not spans or spans[-1][1] < length):
            spans.append((len(spans) * step, length))
        return spans

    def __call__(self, record: Record) -> list[Record]:
        settings = {"unit": "tokens", "size": self.size, "step": self.step or self.size}
        return cut(record, self.spans(len(record["tokens"])), settings | _tail(self.keep_tail))


@dataclass(frozen=True)
class Paragraphs:
    """Whole paragraphs, gathered until they hold `size` words. A kept tail joins the last chunk."""

    size: int = 500
    keep_tail: bool = True

    def spans(self, record: Record) -> list[Span]:
        text, length = record["text"], len(record["tokens"])
        ending = _BLANK_LINE if _BLANK_LINE.search(text.strip()) else re.compile(_LINE_END)
        breaks = [bisect_left(record["offsets"], found.end()) for found in ending.finditer(text)]
        words_before = list(accumulate(map(is_word, record["tokens"]), initial=0))
        spans, start = [], 0
        for end in [*breaks, length]:
            if words_before[end] - words_before[start] >= self.size:
                spans.append((start, end))
                start = end
        if self.keep_tail:
            spans[-1:] = [(spans[-1][0] if spans else 0, length)]
        return spans

    def __call__(self, record: Record) -> list[Record]:
        return cut(record, self.spans(record), {"unit": "paragraphs", "size": self.size} | _tail(self.keep_tail))


@dataclass(frozen=True)
class Bootstrap:
    """`count` bags of `size` tokens, as generalized unmasking draws them."""

    count: int = 30
    size: int = 700
    seed: int = 0

    def __call__(self, record: Record) -> list[Record]:
        import numpy as np

        from stylotools.text.bootstrap import bootstrap, random_state

        if not record["tokens"]:
            raise RecordError("the text is empty, so there is nothing to draw from")
        positions = np.arange(len(record["tokens"]), dtype=np.int32)
        settings = {"unit": "bootstrap", "size": self.size, "count": self.count, "seed": self.seed}
        chunks = []
        for index, drawn in enumerate(bootstrap(positions, self.count, self.size, random_state(self.seed)).tolist()):
            fields = {name: [record[name][at] for at in drawn] for name in PER_TOKEN if name in record}
            place = {"index": index, "count": self.count}
            chunks.append(_chunk(record, settings, place, fields | spaced(fields["tokens"])))
        return chunks


def _tail(kept: bool) -> Record:
    return {"tail": "keep" if kept else "drop"}


def _chunk(parent: Record, settings: Record, place: Record, fields: Record) -> Record:
    name = f"{parent['id']}#{place['index']}"
    return with_stage(parent, "chunk", settings, **fields, id=name, chunk={"of": parent["id"], **place})


def cut(record: Record, spans: list[Span], settings: Record) -> list[Record]:
    """A chunk for each span of tokens. Its text runs up to the next token, so neighbours tile the parent."""
    if not spans:
        raise RecordError(f"the text is shorter than one chunk of {settings['size']}", "use --tail keep")
    edges = [0, *record["offsets"][1:], len(record["text"])]
    chunks = []
    for index, (first, last) in enumerate(spans):
        start, end = edges[first], edges[last or -1]
        fields = {name: record[name][first:last] for name in PER_TOKEN if name in record}
        fields["offsets"] = [offset - start for offset in fields["offsets"]]
        fields["text"] = record["text"][start:end]
        place = {"index": index, "count": len(spans), "start": start, "end": end}
        chunks.append(_chunk(record, settings, place, fields))
    return chunks
