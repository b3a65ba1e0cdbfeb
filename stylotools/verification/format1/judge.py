"""Format 1's verdicts."""

import numpy as np

from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features.calibration import Floats
from stylotools.verification.answers import SHOWN_RATES
from stylotools.verification.evidence import EVIDENCE
from stylotools.verification.format1.domain_check import Experience, Lexicon, WordUse, size_terms
from stylotools.verification.format1.ratios import RATES, Fusion
from stylotools.verification.format1.style import Style
from stylotools.verification.piece import Setting, numbers, shown
from stylotools.verification.policy import Case, Policy, declined
from stylotools.verification.sides import Side


class FusionJudge:
    def __init__(self, model: Model, policy: Policy) -> None:
        self._policy, self._fusion = policy, Fusion(**model["methods"][policy.method])
        self._style, setting = Style(model, "style"), Setting(model, policy.seed)
        self._pieces = {
            name: self._style if name == "style" else EVIDENCE[name].load()(setting) for name in self._fusion.pieces
        }
        self._lexicon, self._experience = Lexicon.of(model), Experience(**model["experience"])
        self._lang = model["preprocessing"]["tokenise"]["lang"]
        self._adapted = {"adapted": True} if "reference" in model.manifest else {}

    def _oddness(self, side: Side) -> Floats:
        words, profile = WordUse.of(self._style.compared_part(side), self._lang), side.fact(self._style.profile)
        gauges = self._lexicon.gauges(words, self._style.space, profile)
        return self._experience.oddness(np.array(gauges), size_terms([profile])[0])

    def __call__(self, case: Case, explain: bool) -> tuple[Record, Record | None]:
        sides = case.known, case.questioned
        evidence = {name: piece.figures(*sides) for name, piece in self._pieces.items()}
        reported: Record = {"evidence": {name: shown(figures) for name, figures in evidence.items()}}
        if explain:
            explanations = (piece.explain(*sides) for piece in reversed(self._pieces.values()))
            reported["explanation"] = {name: part for each in explanations for name, part in each.items()}
        if objection := self._experience.objection(*(side.fact(self._oddness) for side in sides)):
            remedy = "add texts of its kind to" if self._adapted else "name like texts by other writers with"
            reason = f"{objection}; {remedy} --reference, or fit a model with stylo-train verify"
            return declined(reason) | reported, None
        tokens = [side.fact(self._style.profile).tokens for side in sides]
        above, below = (np.interp(SHOWN_RATES, RATES, row).round(2).tolist() for row in self._fusion.quantiles(tokens))
        figures = [number for own in evidence.values() for number in numbers(own)]
        held_out = {"different": above, "same": below, **self._adapted}
        return self._verdict(figures, tokens, case.candidates) | reported, held_out

    def _verdict(self, figures: list[float], tokens: list[int], candidates: int) -> Record:
        policy, fusion = self._policy, self._fusion
        ratio = round(fusion.capped(fusion.uncapped(np.array([figures]), tokens)[0]), 3)
        band = fusion.band(tokens, policy.false_same / candidates, policy.false_different)
        low, high = (round(edge, 3) for edge in band)
        edge = high if ratio > 0 else low
        too_few = (
            f"the model has seen too few writers ever to say '{'same' if ratio > 0 else 'different'}' at so low "
            "an error rate; accept a higher rate, or train on more writers"
        )
        return policy.verdict(ratio, (low, high), too_few if abs(fusion.capped(edge)) < abs(edge) else None)
