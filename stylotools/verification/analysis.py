"""Everything a verifier needs to know of one side of a pair, worked out once however many pairs it is in."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson
from cachetools import LRUCache

from stylotools.core.models import Model
from stylotools.core.records import PER_TOKEN, Record, stages
from stylotools.features import overlap
from stylotools.features.profiles import within
from stylotools.features.prose_check import Screen
from stylotools.features.style_space import Point, Space
from stylotools.text.preparation import Preparation
from stylotools.verification.domain_check import Experience, Lexicon, WordUse, size_terms
from stylotools.verification.evidence import excerpts as intrinsic
from stylotools.verification.ratios import Floats

_CACHE_BYTES = 150_000_000


@dataclass(frozen=True)
class Analysis:
    """`tokens` counts the whole side and `read` the part that was compared. With an `objection` there is no more."""

    tokens: int
    objection: str | None = None
    read: int = 0
    points: dict[str, Point] | None = None
    oddness: Floats | None = None
    shingles: overlap.Hashes | None = None
    excerpt: list[str] | None = None

    def size(self) -> int:
        arrays = [self.shingles, *(point.direction for point in (self.points or {}).values())]
        return 5000 + sum(array.nbytes for array in arrays if array is not None) + 8 * len(self.excerpt or ())


def content_key(side: list[Record]) -> bytes:
    hashes = (
        hashlib.sha256(orjson.dumps([stages(text), *(text.get(name) for name in ("text", *PER_TOKEN))])).digest()
        for text in side
    )
    return hashlib.sha256(b"".join(sorted(hashes))).digest()


class Analyser:
    def __init__(self, model: Model, spacy: str | None = None) -> None:
        self._model = model
        self._prepare = Preparation.of(model, spacy)
        self._screen = Screen.of(model["valid_for"])
        self._lexicon = Lexicon.of(model)
        self.experience = Experience(**model["experience"])
        self._analysed = LRUCache[bytes, Analysis](_CACHE_BYTES, Analysis.size)

    @cached_property
    def spaces(self) -> dict[str, Space]:
        return {name: Space.of(self._model, name) for name in self._model["spaces"]}

    def __call__(self, side: list[Record]) -> Analysis:
        key = content_key(side)
        if (analysis := self._analysed.get(key)) is None:
            analysis = self.of_prepared(self.prepared(side))
            if analysis.size() < _CACHE_BYTES:
                self._analysed[key] = analysis
        return analysis

    def prepared(self, side: list[Record]) -> list[Record]:
        """Sorted and without repeats, so that the names, order and copies of a side's files do not matter."""
        distinct = {tuple(text["tokens"]): text for text in map(self._prepare, side)}
        return [distinct[tokens] for tokens in sorted(distinct)]

    def compared_part(self, side: list[Record]) -> list[Record]:
        return within(side, self._model["valid_for"]["longest"], self.spaces["style"].profiler.passage_size)

    def of_prepared(self, side: list[Record]) -> Analysis:
        tokens = [token for text in side for token in text["tokens"]]
        if objection := self._screen.objection(tokens, "text"):
            return Analysis(len(tokens), objection)
        texts = self.compared_part(side)
        profiles = {name: space.profiler(texts) for name, space in self.spaces.items()}
        words = WordUse.of(texts, self._prepare.tagger.tokeniser.lang)
        gauges = self._lexicon.gauges(words, self.spaces["style"], profiles["style"])
        return Analysis(
            len(tokens),
            read=profiles["style"].tokens,
            points={name: self.spaces[name].points([profile])[0] for name, profile in profiles.items()},
            oddness=self.experience.oddness(np.array(gauges), size_terms([profiles["style"]])[0]),
            shingles=overlap.distinct(overlap.shingles(tokens)),
            excerpt=intrinsic.excerpt(side),
        )
