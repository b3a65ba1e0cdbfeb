"""Telling text that a model has no business judging: empty, too short, or not in its language."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from stylotools.core.records import Record
from stylotools.text.memo import Memo
from stylotools.text.normalise import is_word

_COMMON_WORDS = 60
_SAMPLE_TO_LEARN, _SAMPLE_TO_CHECK = 20_000, 1500
# Prose in a model's language seldom has under half the usual share of its common words; a sister language has less.
_LEAST_OF_USUAL = 0.45
_NO_WORD, _OTHER, _COMMON = range(3)


def _sampled(tokens: list[str], most: int) -> list[str]:
    """A long text is sampled evenly, which is enough to tell its language."""
    return tokens[:: len(tokens) // most + 1]


def _has_letters(token: str) -> bool:
    return token.isalpha() or any(map(str.isalpha, token))


def word_counts(tokens: list[str]) -> Counter[str]:
    """Lower-cased words."""
    counts: Counter[str] = Counter()
    for token, count in Counter(_sampled(tokens, _SAMPLE_TO_LEARN)).items():
        if _has_letters(token):
            counts[token.lower()] += count
    return counts


def _share(counts: Mapping[str, int], common: Iterable[str]) -> float:
    return sum(counts.get(word, 0) for word in common) / max(1, sum(counts.values()))


@dataclass(frozen=True)
class Screen:
    shortest: int
    common_words: list[str]
    usual_share: float

    @classmethod
    def fit(cls, texts: Sequence[Mapping[str, int]], shortest: int) -> "Screen":
        """From each training text's word counts. Square roots favour words that every text uses over bursts."""
        spread: dict[str, float] = {}
        for counts in texts:
            total = sum(counts.values())
            for word, count in counts.items():
                spread[word] = spread.get(word, 0) + (count / total) ** 0.5
        common = sorted(spread, key=lambda word: (-round(spread[word], 9), word))[:_COMMON_WORDS]
        return cls(shortest, common, round(median(_share(counts, common) for counts in texts), 4))

    @classmethod
    def of(cls, valid_for: Record) -> "Screen":
        return cls(valid_for["shortest"], valid_for["common_words"], valid_for["usual_share"])

    @cached_property
    def _kinds(self) -> Memo[str, int]:
        common = frozenset(self.common_words)
        return Memo(lambda token: _COMMON if token.lower() in common else _OTHER if _has_letters(token) else _NO_WORD)

    def objection(self, tokens: list[str], subject: str = "the text") -> str | None:
        if not any(map(is_word, tokens)):
            return f"{subject} has no words; check that the right file was given"
        if len(tokens) < self.shortest:
            return f"{subject} is too short, at {len(tokens)} tokens; give at least {self.shortest}"
        uses = np.bincount(self._kinds.array(_sampled(tokens, _SAMPLE_TO_CHECK)), minlength=3)
        if (share := uses[_COMMON] / max(1, uses[_COMMON] + uses[_OTHER])) < _LEAST_OF_USUAL * self.usual_share:
            return (
                f"{subject} seems to be in another language, or not prose: the model's commonest words make up "
                f"{share:.0%} of it, not the usual {self.usual_share:.0%}; train a model on text of its kind"
            )
        return None
