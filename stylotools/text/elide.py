"""Hiding topic: every word outside a frequency list gives way to its tag or to a mask."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, islice
from pathlib import Path

from stylotools.core.errors import MisuseError, RecordError, StyloError
from stylotools.core.models import digest
from stylotools.core.records import Record, sides
from stylotools.reading import files
from stylotools.text.memo import Memo
from stylotools.text.normalise import is_word, normalise

# Frequency lists hold "don't" whole, so the pieces that the tokeniser makes of it are not ranked.
_CLITICS = frozenset(["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
_BEFORE_NOT = frozenset(["ca", "wo", "sha", "ai"])
_NOT = frozenset(["n't", "N'T"])
_COLUMNS = re.compile(r"[\s,;]+")


def fold(word: str) -> str:
    return normalise(word).casefold().removesuffix(".")


def frequent_words(lang: str, count: int) -> list[str]:
    import wordfreq

    if lang not in wordfreq.available_languages():
        raise MisuseError(f"there is no frequency list for '{lang}'", "give your own with --words")
    ranked = wordfreq.iter_wordlist(lang)
    return list(islice((w for w in ranked if "'" not in w and not any(map(str.isdigit, w))), count))


def read_word_list(path: str) -> list[str]:
    """One word a line, commonest first; or words with counts in either column, under an optional header."""
    try:
        text = files.decode(Path(path).read_bytes())
    except RecordError as error:
        raise StyloError(f"{path}: {error.cause}", "save it as UTF-8") from None
    lines = (line.strip() for line in text.split("\n") if not line.startswith("#"))
    rows = [cells for line in lines if (cells := [c.strip('"') for c in _COLUMNS.split(line) if c.strip('"')])]
    if all(len(row) == 1 for row in rows):
        words = [row[0] for row in rows]
    else:
        counted = [entry for row in rows if (entry := _counted(row))]
        if len(counted) < sum(len(row) > 1 for row in rows[1:]):
            raise StyloError(f"{path}: not a word list", "give one word a line, alone or with its count")
        words = [word for word, _ in sorted(counted, key=lambda entry: -entry[1])]
    if not words:
        raise StyloError(f"{path}: the word list is empty")
    return words


def _counted(row: list[str]) -> tuple[str, float] | None:
    for word, count in (row, row[::-1]) if len(row) == 2 else ():
        if re.fullmatch(r"\d+(\.\d+)?(e-?\d+)?", count):
            return word, float(count)
    return None


class Elider:
    """Keeps the first `keep` of `words`, or every word if `keep` is None."""

    def __init__(self, words: Iterable[str], keep: int | None, mask: str = "tag") -> None:
        self.words = [] if keep is None else list(dict.fromkeys(filter(None, map(fold, words))))[:keep]
        self.keep = keep
        self.mask = mask
        self.settings: Record = {"keep": "all" if keep is None else keep, "mask": mask}
        if keep is not None:
            self.settings["words"] = digest("\n".join(self.words).encode())[:12]
        self._kept = frozenset(self.words) | _CLITICS
        self._shown = Memo(self._show)
        self._bracketed = Memo[str, str]("<{}>".format)

    @classmethod
    def by_frequency(cls, lang: str, keep: int | None, mask: str = "tag") -> "Elider":
        return cls(frequent_words(lang, keep) if keep else [], keep, mask)

    def _show(self, token: str) -> str:
        """The token if it is kept, and otherwise nothing."""
        kept = self.keep is None or not is_word(token) or fold(token) in self._kept
        return (normalise(token) or token) if kept else ""

    def __call__(self, tokens: list[str], tags: Sequence[str] = ()) -> list[str]:
        shown = self._shown.each(tokens)
        for index in () if _NOT.isdisjoint(shown) else compress(range(len(shown)), map(_NOT.__contains__, shown)):
            if index and tokens[index - 1].lower() in _BEFORE_NOT:
                shown[index - 1] = tokens[index - 1]
        if self.keep is None:  # nothing is hidden
            return shown
        if self.mask == "tag":
            bracketed = self._bracketed
            return [word or bracketed[tag] for word, tag in zip(shown, tags, strict=True)]
        return [word or self._distort(token) for word, token in zip(shown, tokens, strict=True)]

    def _distort(self, token: str) -> str:
        """Stamatatos's text distortion: letters become asterisks and digits hashes, one each or one a run."""
        run = "+" if self.mask == "single-asterisk" else ""
        return re.sub(rf"\d{run}", "#", re.sub(rf"[^\W\d_]{run}", "*", normalise(token)))


def plain_text(record: Record) -> bytes:
    """A line of elided tokens for a document, or for each document of a pair."""
    documents = [document for side in sides(record) for document in side] if "pair" in record else [record]
    return "".join(" ".join(" ".join(document["elided"]).split()) + "\n" for document in documents).encode()
