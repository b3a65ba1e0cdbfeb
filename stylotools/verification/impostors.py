"""A rank test for evidence that can only weigh one pair at a time, and so is too slow to validate."""

from dataclasses import replace

import numpy as np

from stylotools.core.models import Model
from stylotools.verification.judge import PopulationJudge, shape_of, tokens_read
from stylotools.verification.panel import writer_of
from stylotools.verification.piece import Case, explained, numbers, shown
from stylotools.verification.policy import Finding, Policy, held_out_ratios, standing
from stylotools.verification.population import Population
from stylotools.verification.rank_test import threshold, writers_needed
from stylotools.verification.ratios import RATES
from stylotools.verification.reference_texts import FEWEST_WRITERS, Reference, too_few
from stylotools.verification.sides import COPIED, Side

_IMPOSTORS = 39


class ImpostorJudge:
    """One text by each reference writer stands in for the questioned one. They show how far the genre shifts ratios."""

    def __init__(self, model: Model, policy: Policy, reference: Reference) -> None:
        self._policy, self._reference, self._judge = policy, reference, PopulationJudge(model, policy)
        self._population = Population.suiting(Population.all_of(model), reference.texts)
        self._sides = [Side([text]) for text in reference.texts]

    def _impostors(self, case: Case, kind: bytes, most: int) -> list[Side]:
        by_writer, own = {}, {(False, name) for name in case.writers}
        for text, side in zip(self._reference.texts, self._sides, strict=True):
            if any(side.shared_with(other)[1] >= COPIED for other in (case.known, case.questioned)):
                own.add(writer_of(text))
            elif self._reference.kind(text) == kind:
                by_writer[writer_of(text)] = side
        return [side for writer, side in by_writer.items() if writer not in own][:most]

    def __call__(self, case: Case, explain: bool) -> Finding:
        rate, kind = self._policy.false_same / case.candidates, self._reference.kind_of_case(case)
        if len(impostors := self._impostors(case, kind, max(_IMPOSTORS, writers_needed(rate)))) < FEWEST_WRITERS - 2:
            return self._reference.lacking(kind)
        case = replace(case, peers=(peers := self._population.crowd.without()))
        fusion, shape = self._judge.fusion(self._population), shape_of(tokens_read(case, peers))
        length, evidence = len(case.questioned.tokens), self._judge.evidence(case, self._population)
        stand_ins = (replace(case, questioned=Side([side.joined[:length]])) for side in impostors)
        others = (self._judge.evidence(each, self._population) for each in stand_ins)
        figures = np.array([[numbers(each)[name] for name in fusion.inputs] for each in (evidence, *others)])
        scores = fusion.uncapped(figures, [shape] * len(figures))
        scores -= max(0, np.median(scores[1:]) - fusion.quantiles(shape)[0][RATES.index(0.5)])
        high = max(0.0, threshold(scores[1:], np.arange(len(impostors)), rate))
        band = round(fusion.band(shape, rate, self._policy.false_different)[0], 3), round(high, 3)
        ratio = round(fusion.capped(scores[0]), 3)
        fields = self._policy.verdict(ratio, band, too_few(len(impostors), rate, "same") if ratio > 0 else None)
        fields["impostors"] = {"rank": int((scores >= scores[0]).sum()), "of": len(scores), "writers": len(impostors)}
        fields |= {"evidence": shown(evidence)} | (
            {"explanation": explained(self._judge.pieces(self._population), case)} if explain else {}
        )
        context = {"population": self._reference.described | standing(scores[1:], scores[0])}
        return Finding(fields, held_out_ratios(fusion, shape) | {"unlabelled": True}, context=context)
