"""Verdicts by a rank test among the user's own reference writers."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from cachetools import LRUCache

from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.verification.evidence import DEFAULT_PIECE, EVIDENCE
from stylotools.verification.judge import misfits, ratios_of, shape_of, tokens_read
from stylotools.verification.panel import Panel, writer_of
from stylotools.verification.peers import Peers
from stylotools.verification.piece import SCORE, Case, Ranking, Scores, shown
from stylotools.verification.policy import Finding, Policy, declined, held_out_ratios, standing
from stylotools.verification.population import Population
from stylotools.verification.ratios import Fusion
from stylotools.verification.reference_texts import FEWEST_WRITERS, Reference, too_few
from stylotools.verification.validation import Local, validated

# How far below the reference's own texts, in deviations, both sides may lie from its mean.
_STRANGEST = 2.5


@dataclass(frozen=True)
class _Bound:
    """What the reference says of cases of one shape."""

    local: Local
    validation: Record
    held_out: Record


class ReferenceJudge:
    def __init__(self, model: Model, policy: Policy, reference: Reference) -> None:
        self._piece = DEFAULT_PIECE if policy.method == "default" else policy.method
        self._policy, self._reference = policy, reference
        self._fusion = Fusion(**model["with_reference"][self._piece])
        self._ranking = cast(Ranking, EVIDENCE[self._piece].load()(policy.seed))
        self._populations = Population.all_of(model)
        self._population = Population.suiting(self._populations, reference.texts)
        self._panels, self._bounds = LRUCache[bytes, Panel | None](4), LRUCache[object, _Bound | None](256)
        if not reference.match:
            self._panel(reference.kind(reference.texts[0]))  # now, so that workers inherit it

    def _panel(self, kind: bytes) -> Panel | None:
        if kind not in self._panels:
            texts, kind_of = self._reference.texts, self._reference.kind
            writers, evidence = (
                {writer_of(t) for t in texts if kind_of(t) == kind},
                (self._piece, self._ranking, self._fusion),
            )
            self._panels[kind] = (
                Panel(texts, lambda text: kind_of(text) == kind, self._population.space, evidence)
                if len(writers) >= FEWEST_WRITERS
                else None
            )
        return self._panels[kind]

    def __call__(self, case: Case, explain: bool) -> Finding:
        panel = self._panel(kind := self._reference.kind_of_case(case))
        absent = panel.crowd.writers_of(case.writers, case.texts) if panel else frozenset()
        if not panel or len(set(panel.crowd.writers[panel.alike].tolist()) - absent) < FEWEST_WRITERS - 2:
            return self._reference.lacking(kind)
        peers = panel.crowd.without(absent)
        case, tokens = replace(case, peers=peers), tokens_read(case, peers)
        compare, known = self._ranking.comparison(case.texts, peers), list(range(len(tokens) - 1))
        scores = compare(known, [len(known)])
        reported = {"evidence": shown({self._piece: {name: float(own[0]) for name, own in scores.figures.items()}})}
        reported |= {"explanation": self._ranking.explain(case)} if explain else {}
        if self._is_unlike(case, peers):
            reason = "both texts are unlike the reference, and would look alike for that alone; add texts of their kind"
            return Finding(declined(f"{reason} to --reference") | reported)
        bound = self._bound(panel, kind, tokens, absent, case.candidates)
        finding, rate = self._finding(case, panel, scores, tokens, bound), self._policy.false_different / len(known)
        odd = misfits(compare, tokens[:-1], self._fusion, self._piece, lambda s: self._fusion.band(s, rate, rate)[0])
        place = standing(scores.impostors[panel.alike[scores.places]], scores.figures[SCORE][0])
        context = {"population": self._reference.described | place}
        return replace(finding, fields=finding.fields | reported, misfits=odd, context=context)

    def _is_unlike(self, case: Case, peers: Peers) -> bool:
        if self._population is not self._populations[-1] and self._population.word_objection(case):
            return True
        usual, crowd = peers.cohort.belonging, peers.crowd
        # A short text is mostly noise, and so lies further from any mean.
        found = [
            products[peers.kept].mean() / min(1, point.tokens / crowd.typical_tokens) ** 0.4
            for point, products in map(crowd.seen, case.texts)
        ]
        return bool(max(np.mean(found[:-1]), found[-1]) < usual.mean() - _STRANGEST * usual.std())

    def _bound(
        self, panel: Panel, kind: bytes, tokens: list[int], absent: frozenset[int], candidates: int
    ) -> _Bound | None:
        if panel.writers_with_two_works < FEWEST_WRITERS:
            return None
        count, length = panel.nearest_shape(tokens)
        if (key := (kind, count, length, absent, candidates)) not in self._bounds:
            trials = panel.trials(count, length, self._policy.false_same / candidates)
            trials = trials.only(np.asarray(~np.isin(trials.writers, list(absent)).any(axis=1)))
            bound = None
            if trials.same.any() and not trials.same.all():
                summary, held_out = validated(trials, self._policy.false_different)
                shape = {"known_texts": count, "tokens": int(min(length, panel.crowd.typical_tokens))}
                bound = _Bound(Local.fit(trials, self._policy.false_different), shape | summary, held_out)
            self._bounds[key] = bound
        return self._bounds[key]

    def _finding(self, case: Case, panel: Panel, scores: Scores, tokens: list[int], bound: _Bound | None) -> Finding:
        policy, fusion, shape = self._policy, self._fusion, shape_of(tokens)
        rate, alike = policy.false_same / case.candidates, panel.alike[scores.places]
        writers = len(set(panel.crowd.writers[scores.places[alike]].tolist()))
        needed, score = panel.outranking(scores.impostors, scores.places, rate), scores.figures[SCORE]
        local = bound.local if bound else Local(low=fusion.band(shape, rate, policy.false_different)[0])
        ratio, edge = (
            fusion.capped(local(ratios_of(fusion, self._piece, scores.figures | {SCORE: own}, shape))[0])
            for own in (score, np.array([needed]))
        )
        ratio, low, high = round(ratio, 3), round(local.low, 3), round(max(0, edge), 3)
        if ratio > 0:
            # Both ratios may have met the limit of what the model can vouch for, so the scores decide.
            high = min(high, round(ratio - 0.001, 3)) if score[0] > needed else max(high, ratio)
            reason = too_few(writers, rate, "same")
        else:
            able = panel.writers_with_two_works
            reason = too_few(able, policy.false_different, "different", "writers with two works") if bound else None
        rank = {"rank": int((scores.impostors[alike] >= score[0]).sum()) + 1, "of": int(alike.sum()) + 1}
        fields = policy.verdict(ratio, (low, high), reason) | {"impostors": rank | {"writers": writers}}
        if bound:
            return Finding(fields | {"validation": bound.validation}, bound.held_out)
        return Finding(fields, held_out_ratios(fusion, shape) | {"unlabelled": True})
