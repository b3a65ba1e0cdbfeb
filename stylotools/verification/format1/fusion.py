"""Calibrating evidence into likelihood ratios, and measuring the errors to expect."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylotools.core.records import Record
from stylotools.features.ratio_metrics import cllr, equal_error_rate
from stylotools.verification.format1.ratios import RATES, Floats, Fusion, design, length_terms
from stylotools.verification.format1.trials import FOLDS, Numbers, Trials

_PENALTIES = (0.03, 0.3, 3.0, 30.0)
_LEAST_IN_A_BAND = 250
_MOST_BANDS = 6
_LEAST_IN_A_GROUP = 100


@dataclass(frozen=True)
class Cases:
    """Trials with their evidence. `authors` and `tokens` have a column for each side."""

    evidence: dict[str, Floats]
    same: NDArray[np.bool_]
    authors: Numbers
    tokens: Numbers
    as_given: NDArray[np.bool_]
    groups: Numbers

    @classmethod
    def of(cls, trials: Trials, evidence: dict[str, Floats]) -> "Cases":
        sides = trials.authors[trials.pairs], trials.tokens[trials.pairs]
        return cls(evidence, trials.same, *sides, trials.as_given, trials.groups[trials.pairs[:, 0]])

    def only(self, chosen: Numbers) -> "Cases":
        evidence = {piece: figures[chosen] for piece, figures in self.evidence.items()}
        sides = self.authors[chosen], self.tokens[chosen]
        return Cases(evidence, self.same[chosen], *sides, self.as_given[chosen], self.groups[chosen])

    def figures(self, pieces: list[str]) -> Floats:
        return np.hstack([self.evidence[piece] for piece in pieces])

    @property
    def weights(self) -> Floats:
        """Both answers weigh alike, and a prolific author less than their many pairs would."""
        weights = np.zeros(len(self.same))
        for chosen in (self.same, ~self.same) if self.same.any() else (~self.same,):
            uses = np.bincount(self.authors[chosen].ravel())[self.authors[chosen]]
            weights[chosen] = uses.prod(axis=1) ** -0.25
            weights[chosen] /= 2 * weights[chosen].sum()
        return weights

    def independent(self) -> list[int]:
        """Pairs that share an author are not separate witnesses; each author counts for a few."""
        return [
            int(min(chosen.sum() / 2, each * len(np.unique(self.authors[chosen]))))
            for chosen, each in ((self.same, 3), (~self.same, 10))
        ]

    def bands(self) -> list[Numbers]:
        """The trials in groups of like length, each with enough of both answers."""
        fewest = min(self.same.sum(), (~self.same).sum()) or len(self.same)
        order = np.argsort(length_terms(self.tokens)[:, 0], kind="stable")
        return np.array_split(order, int(np.clip(fewest // _LEAST_IN_A_BAND, 1, _MOST_BANDS)))


def _fit(inputs: Floats, same: NDArray[np.bool_], weights: Floats, penalty: float) -> Floats:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(C=1 / penalty, fit_intercept=False, solver="newton-cholesky")
    return np.asarray(regression.fit(inputs, same, sample_weight=weights).coef_[0] / np.log(10))


def _cross_validated(inputs: Floats, cases: Cases, weights: Floats, penalty: float) -> Floats:
    ratios, folds = np.zeros(len(inputs)), cases.authors[:, 0] % FOLDS // 2
    for held in (folds == fold for fold in np.unique(folds)):
        if len(set(cases.same[~held].tolist())) == 2:
            ratios[held] = inputs[held] @ _fit(inputs[~held], cases.same[~held], weights[~held], penalty)
    return ratios


def tail_quantiles(ratios: Floats, weights: Floats, groups: Numbers) -> Floats:
    """What the ratios exceed at each of RATES in the worst group: a user's pairs are of one genre, not the average."""
    members = (groups == group for group in np.unique(groups))
    measured = [np.ones(len(groups), bool), *(own for own in members if own.sum() >= _LEAST_IN_A_GROUP)]
    levels = 1 - np.array(RATES)
    found = [np.quantile(ratios[own], levels, weights=weights[own], method="inverted_cdf") for own in measured]
    return np.asarray(np.max(found, axis=0).round(4))


def fuse(cases: Cases, pieces: list[str]) -> tuple[Fusion, Floats]:
    """The fusion, and each case's ratio from a fit without its known author."""
    raw = np.hstack([cases.figures(pieces), length_terms(cases.tokens)])
    centre, spread = raw.mean(axis=0), raw.std(axis=0) + 1e-6
    standard = (raw - centre) / spread
    inputs, weights = design(standard[:, :-2], standard[:, -2:]), cases.weights * sum(cases.independent())
    tried = {penalty: _cross_validated(inputs, cases, weights, penalty) for penalty in _PENALTIES}
    penalty = min(tried, key=lambda each: cllr(tried[each], cases.same, weights) or 0)
    ratios, bands = tried[penalty], cases.bands()
    if not all(0 < cases.same[band].sum() < len(band) for band in bands):
        bands = [np.arange(len(ratios))]
    by_answer = [(band[~cases.same[band]], band[cases.same[band]]) for band in bands]
    fusion = Fusion(
        pieces,
        centre=centre.round(6).tolist(),
        spread=spread.round(6).tolist(),
        lowest=raw.min(axis=0).round(6).tolist(),
        highest=raw.max(axis=0).round(6).tolist(),
        weights=_fit(inputs, cases.same, weights, penalty).round(6).tolist(),
        lengths=[round(float(raw[band, -2].mean()), 4) for band in bands],
        same_above=[tail_quantiles(ratios[two], weights[two], cases.groups[two]).tolist() for two, _ in by_answer],
        different_below=[
            (-tail_quantiles(-ratios[one], weights[one], cases.groups[one])).tolist() for _, one in by_answer
        ],
        strangers=[np.vstack([raw[two].mean(axis=0), raw[two].std(axis=0)]).round(6).tolist() for two, _ in by_answer],
        trials=cases.independent(),
    )
    return fusion, ratios


def expected(fusion: Fusion, cases: Cases, ratios: Floats, chosen: Numbers) -> Record:
    """The errors on these held-out cases, at the default rates."""
    chosen = chosen[:: len(chosen) // 3000 + 1]
    same, weights, ratios = cases.same[chosen], cases.weights[chosen], ratios[chosen]
    low, high = np.array([fusion.band(tokens, 0.05, 0.05) for tokens in cases.tokens[chosen]]).T

    def share(flags: NDArray[np.bool_], among: NDArray[np.bool_]) -> float | None:
        return round(float(np.average(flags[among], weights=weights[among])), 3) if among.any() else None

    return {
        "tokens": round(float(np.exp(np.median(length_terms(cases.tokens[chosen])[:, 0])))),
        "answered": share((ratios < low) | (ratios > high), same | ~same),
        "false_same": share(ratios > high, ~same),
        "false_different": share(ratios < low, same),
        "eer": equal_error_rate(ratios, same, weights),
        "cllr": cllr(ratios, same, weights),
    }
