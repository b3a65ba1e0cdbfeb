"""Elided tokens and tags as the row numbers that a model reads."""

import numpy as np
import orjson
from numpy.typing import NDArray

from stylotools.core.models import Model
from stylotools.text.elide import is_tag
from stylotools.text.tokens import Prepared, Span
from stylotools.text.word_types import TypeColumn

Rows = NDArray[np.int32]
WIDEST = 3
_FILE = "vocabulary.json"


def entry_of(elided: str) -> str:
    """A token's caseless entry: words are lower-cased, and elided tags are not."""
    return elided if is_tag(elided) else elided.lower()


class Vocabulary:
    """Row 0 is padding. A word never seen reads as its lower-case form, or failing that as its tag."""

    def __init__(self, words: list[str], tags: list[str]) -> None:
        self.words, self.tags = words, tags
        self.row_of = word_rows = {word: row for row, word in enumerate(words, 1)}
        tag_rows = {tag: row for row, tag in enumerate(tags, 1)}
        self._word_rows = TypeColumn(lambda token: word_rows.get(token) or word_rows.get(entry_of(token), 0))
        self._tag_rows = TypeColumn(lambda tag: tag_rows.get(tag, 0))
        self.tag_as_word = np.array([0, *(word_rows[f"<{tag}>"] for tag in tags)], np.int32)

    @classmethod
    def of(cls, model: Model) -> "Vocabulary":
        return cls(**orjson.loads(model.files[_FILE]))

    def contents(self) -> dict[str, bytes]:
        return {_FILE: orjson.dumps({"words": self.words, "tags": self.tags})}

    def rows(self, text: Prepared) -> Rows:
        """Word rows above tag rows, one column per token."""
        words, tags = self._word_rows(text.elided), self._tag_rows(text.pos)
        return np.stack([np.where(words == 0, self.tag_as_word.take(tags), words), tags])


def segment(rows: Rows, span: Span) -> Rows:
    """The span's columns, padded if the widest filter or n-gram would not fit."""
    start, end = span
    return (
        rows[:, start:end] if end - start >= WIDEST else np.pad(rows[:, start:end], ((0, 0), (0, WIDEST + start - end)))
    )
