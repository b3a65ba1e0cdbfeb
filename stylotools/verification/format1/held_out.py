"""Judging pairs of reference texts against the rest, as a user's pair will be judged."""

from collections import defaultdict

import numpy as np

from stylotools.text.tokens import Prepared
from stylotools.verification.domain_check import Experience, Lexicon
from stylotools.verification.format1.gauges import gauges, size_terms, word_use
from stylotools.verification.format1.population import Population
from stylotools.verification.format1.space import SIMILARITIES, Space, similarities
from stylotools.verification.format1.trials import FOLDS, Numbers, Trials, author_of


class HeldOut:
    def __init__(
        self, texts: list[Prepared], trials: Trials, spaces: dict[str, Space], lang: str, draw: np.random.Generator
    ) -> None:
        self._trials, self._borrowed = trials, spaces
        self._populations = {name: Population.of(space.profiler, texts, draw) for name, space in spaces.items()}
        self._profiles = {name: list(map(space.profiler, trials.sides)) for name, space in spaces.items()}
        by_author = defaultdict(list)
        for text in texts:
            by_author[author_of(text)].append(text)
        self._authors_words = {author: word_use(own, lang) for author, own in by_author.items()}
        self._sides_words = [word_use(side, lang) for side in trials.sides]
        self._gauges = np.full((len(trials.sides), 3), np.nan)
        self.evidence = {name: np.zeros((len(trials.pairs), len(SIMILARITIES))) for name in spaces}
        for folds, chosen in trials.held_out().items():
            self._judge(folds, chosen)

    def spaces(self, without_folds: tuple[int, ...] = ()) -> dict[str, Space]:
        absent = np.array([author for author in self._authors_words if author % FOLDS in without_folds], int)
        return {name: own.without(absent).recentred(self._borrowed[name]) for name, own in self._populations.items()}

    def lexicon(self, without_folds: tuple[int, ...] = ()) -> Lexicon:
        return Lexicon.fit([use for author, use in self._authors_words.items() if author % FOLDS not in without_folds])

    def _judge(self, folds: tuple[int, int], chosen: Numbers) -> None:
        spaces, lexicon = self.spaces(folds), self.lexicon(folds)
        pairs = self._trials.pairs[chosen]
        sides = np.unique(pairs).tolist()
        for name, space in spaces.items():
            points = dict(zip(sides, space.points([self._profiles[name][side] for side in sides]), strict=True))
            self.evidence[name][chosen] = [similarities(points[one], points[other]) for one, other in pairs.tolist()]
        for side in sides:
            if np.isnan(self._gauges[side, 0]):
                words, profile = self._sides_words[side], self._profiles["style"][side]
                self._gauges[side] = gauges(lexicon, words, spaces["style"], profile)

    def experience(self) -> Experience:
        judged = ~np.isnan(self._gauges[:, 0])
        return Experience.fit(self._gauges[judged], size_terms(self._profiles["style"])[judged])
