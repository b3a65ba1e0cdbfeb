"""Telling text that is unlike a verifier's population.

Two texts of another period or genre differ from the population in the same direction, and so look like one author's.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from stylotools.core.models import Model, pack_array
from stylotools.text.tokens import Prepared
from stylotools.verification.format1.profiles import Profile
from stylotools.verification.format1.ratios import Floats
from stylotools.verification.format1.space import Space

GAUGES = ("vocabulary", "words of another period or field", "grammar and punctuation")
_RAREST = 2e-6
_FOREIGN_RATIO = 1.5


@cache
def _general_rates(lang: str) -> Mapping[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(lang) if lang in wordfreq.available_languages() else {}


@dataclass(frozen=True)
class WordUse:
    """A text's lower-case words, which leaves names out: their hashes, shares, and rates in the language at large."""

    keys: NDArray[np.uint32]
    shares: NDArray[np.float32]
    general: NDArray[np.float32]

    @classmethod
    def of(cls, side: Iterable[Prepared], lang: str) -> "WordUse":
        counts: Counter[str] = Counter()
        for document in side:
            counts.update(document.tokens.counts())
        words = [word for word in counts if word.isalpha() and word == word.lower()]
        general, uses = _general_rates(lang), np.array([counts[word] for word in words], np.float32)
        return cls(
            np.array([zlib.crc32(word.encode()) for word in words], np.uint32),
            uses / max(1, uses.sum()),
            np.array([general.get(word, 0) if general else 1e-4 for word in words], np.float32),
        )


@dataclass(frozen=True)
class Lexicon:
    """The population's mean rate for each word."""

    keys: NDArray[np.uint32]
    rates: NDArray[np.float32]

    @classmethod
    def fit(cls, authors: Sequence[WordUse]) -> "Lexicon":
        keys, which = np.unique(np.concatenate([each.keys for each in authors]), return_inverse=True)
        rates = np.bincount(which, np.concatenate([each.shares for each in authors])) / len(authors)
        kept = rates > _RAREST / 10
        return cls(keys[kept], rates[kept].astype(np.float32))

    @classmethod
    def of(cls, model: Model) -> "Lexicon":
        return cls(model.array("lexicon/keys.npy"), model.array("lexicon/rates.npy"))

    def contents(self) -> dict[str, bytes]:
        return {"lexicon/keys.npy": pack_array(self.keys), "lexicon/rates.npy": pack_array(self.rates)}

    def gauges(self, words: WordUse, space: Space, profile: Profile) -> list[float]:
        """One figure for each of GAUGES, higher for a stranger text."""
        places = np.searchsorted(self.keys, words.keys)
        own = np.where(np.append(self.keys, 0)[places] == words.keys, np.append(self.rates, 0)[places], 0)
        ratios = np.log((words.general + _RAREST) / (own + _RAREST))
        foreign = words.shares @ np.maximum(0, ratios - _FOREIGN_RATIO)
        distance = np.linalg.norm(space.standardised(profile.rates, profile.terms))
        return [float(words.shares @ ratios), float(np.sqrt(foreign)), float(np.log(distance + 1e-9))]


def size_terms(profiles: Sequence[Profile]) -> Floats:
    """What a gauge's usual value depends on: the side's length, and its passages'."""
    return np.array([[np.log(each.tokens / 1000), *each.terms] for each in profiles])


@dataclass(frozen=True)
class Experience:
    """Each gauge's usual value and spread by size, and how far above it one text, or both, may be."""

    usual: list[list[float]]
    log_spread: list[list[float]]
    smallest: list[float]
    largest: list[float]
    for_one: list[float]
    for_both: list[float]

    def oddness(self, gauges: Floats, terms: Floats) -> Floats:
        terms = np.clip(terms, self.smallest, self.largest)
        scores: Floats = (gauges - terms @ np.array(self.usual)) / np.exp(terms @ np.array(self.log_spread))
        return scores

    def objection(self, known: Floats, questioned: Floats) -> str | None:
        for subject, oddness, limits in (
            ("both texts are", np.minimum(known, questioned), self.for_both),
            ("the known text is", known, self.for_one),
            ("the questioned text is", questioned, self.for_one),
        ):
            if (excess := oddness - limits).max() > 0:
                return f"{subject} unlike the model's population, in {GAUGES[excess.argmax()]}"
        return None
