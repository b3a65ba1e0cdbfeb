"""Judging trials against populations that lack their authors, as a user's pair will be judged."""

from collections import defaultdict

import numpy as np

from stylotools.runtime.progress import Progress
from stylotools.text.tokens import Prepared
from stylotools.verification.format1.domain_check import GAUGES, Experience, Lexicon, WordUse, size_terms
from stylotools.verification.format1.population import Population
from stylotools.verification.format1.profiles import Profiler
from stylotools.verification.format1.space import SIMILARITIES, Space, similarities
from stylotools.verification.format1.trials import FOLDS, Numbers, Trials, author_of

# On each gauge, the share of the population's own texts that pass alone, and as one of two that are both odd.
_USUAL_ALONE, _USUAL_TOGETHER = 0.995, 0.97
# With few authors the rarest seen is not rare, so the limits are at least this many deviations.
_LEAST_ALONE, _LEAST_TOGETHER = 3.2, 2.0


class HeldOut:
    """A space that is named in `borrowed` is only recentred; any other is fitted afresh."""

    def __init__(
        self,
        documents: list[Prepared],
        trials: Trials,
        profilers: dict[str, Profiler],
        borrowed: dict[str, Space],
        lang: str,
        draw: np.random.Generator,
        progress: Progress,
    ) -> None:
        self._trials, self._borrowed = trials, borrowed
        self._populations = {name: Population.of(profiler, documents, draw) for name, profiler in profilers.items()}
        self._profiles = {
            name: list(map(profiler, progress.over(trials.sides, "profiling", "texts")))
            for name, profiler in profilers.items()
        }
        by_author = defaultdict(list)
        for document in documents:
            by_author[author_of(document)].append(document)
        self._authors_words = {author: WordUse.of(own, lang) for author, own in by_author.items()}
        self._sides_words = [WordUse.of(side, lang) for side in trials.sides]
        self._gauges = np.full((len(trials.sides), len(GAUGES)), np.nan)
        self.evidence = {name: np.zeros((len(trials.pairs), len(SIMILARITIES))) for name in profilers}
        for folds, chosen in progress.over(trials.held_out().items(), "validating", "folds"):
            self._judge(folds, chosen)

    def spaces(self, without_folds: tuple[int, ...] = ()) -> dict[str, Space]:
        absent = np.array([author for author in self._authors_words if author % FOLDS in without_folds], int)
        rest = {name: population.without(absent) for name, population in self._populations.items()}
        unlabelled = not self._trials.same.any()
        return {
            name: population.recentred(self._borrowed[name], unlabelled)
            if name in self._borrowed
            else population.space()
            for name, population in rest.items()
        }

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
                self._gauges[side] = lexicon.gauges(words, spaces["style"], profile)

    def experience(self) -> Experience:
        judged = ~np.isnan(self._gauges[:, 0])
        gauges, terms = self._gauges[judged], size_terms(self._profiles["style"])[judged]
        solver = np.linalg.solve(terms.T @ terms + 0.01 * np.diag([1, 0, 1, 1]), terms.T)
        usual = solver @ gauges
        # The mean log size of a normal deviate is 0.635 under the log of its standard deviation.
        log_spread = solver @ (np.log(np.abs(gauges - terms @ usual) + 1e-4) + 0.635)
        oddness = (gauges - terms @ usual) / np.exp(terms @ log_spread)
        for_one = np.maximum(_LEAST_ALONE, np.quantile(oddness, _USUAL_ALONE, axis=0))
        for_both = np.maximum(_LEAST_TOGETHER, np.quantile(oddness, _USUAL_TOGETHER, axis=0))
        parts = usual, log_spread, terms.min(axis=0), terms.max(axis=0), for_one, for_both
        return Experience(*(figures.round(6).tolist() for figures in parts))
