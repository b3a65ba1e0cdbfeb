"""Verdicts by a rank test among the user's own reference writers."""

import hashlib
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import orjson
from cachetools import LRUCache

from stylotools.core.errors import MisuseError, RecordError, StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features import overlap
from stylotools.features.prose_check import ProseCheck
from stylotools.text.tokens import Prepared
from stylotools.verification.evidence import DEFAULT_PIECE, EVIDENCE
from stylotools.verification.judge import misfits, ratios_of, shape_of, tokens_read
from stylotools.verification.panel import Panel, writer_of
from stylotools.verification.peers import Peers
from stylotools.verification.piece import SCORE, Case, Ranking, Scores, shown
from stylotools.verification.policy import Finding, Policy, declined, held_out_ratios
from stylotools.verification.population import Population
from stylotools.verification.rank_test import writers_needed
from stylotools.verification.ratios import Fusion
from stylotools.verification.validation import Local, validated

_FEWEST_WRITERS = 8
# With so many, a rate that needs more costs only the verdicts that depend on it, and not the run.
_WORKABLE_WRITERS = 20
# How far below the reference's own texts, in deviations, both sides may lie from its mean.
_STRANGEST = 2.5


def _usable(texts: list[Prepared], prose: ProseCheck) -> list[Prepared]:
    """Without copies, and in an order that depends on their content alone."""
    texts = sorted((text for text in texts if not prose.objection(text.tokens)), key=_digest)
    copies = {second for _, second in overlap.duplicates([overlap.sketch(text.tokens) for text in texts])}
    return [text for index, text in enumerate(texts) if index not in copies]


def _digest(text: Prepared) -> bytes:
    return hashlib.sha256(" ".join(text.tokens).encode()).digest()


def _too_few(have: int, rate: float, verdict: str, kind: str = "writers") -> str | None:
    if have >= writers_needed(rate):
        return None
    return (
        f"to say '{verdict}' at an error rate of {rate:.3g}, the reference needs {writers_needed(rate)} {kind}, "
        f"and it has {have}; add writers, or accept a higher rate"
    )


@dataclass(frozen=True)
class _Bound:
    """What the reference says of cases of one shape."""

    local: Local
    validation: Record
    held_out: Record


class ReferenceJudge:
    def __init__(self, model: Model, policy: Policy, texts: list[Prepared], match: str | None = None) -> None:
        self._piece = DEFAULT_PIECE if policy.method == "default" else policy.method
        if self._piece not in (fusions := model["with_reference"]):
            raise MisuseError(f"--method {policy.method} cannot be used with --reference", f"use {', '.join(fusions)}")
        self._policy, self._match, self._fusion = policy, match, Fusion(**fusions[self._piece])
        self._ranking = cast(Ranking, EVIDENCE[self._piece].load()(policy.seed))
        self._texts = _usable(texts, prose := ProseCheck.of(model["valid_for"]))
        writers, needed = len(set(map(writer_of, self._texts))), max(_FEWEST_WRITERS, writers_needed(policy.false_same))
        if writers < min(needed, _WORKABLE_WRITERS):
            raise StyloError(
                f"the reference has usable text by at most {writers} writers, and needs {needed} for a false-same "
                f"rate of {policy.false_same:g}",
                f"add writers, with texts of at least {prose.shortest} tokens in the model's language",
            )
        if match and not any(match in text.document.fields for text in self._texts):
            raise StyloError(f"no reference text has a field '{match}' to match on")
        self.shortfall = _too_few(writers, policy.false_same, "same")
        self._populations = Population.all_of(model)
        self._population = Population.suiting(self._populations, self._texts)
        self._panels, self._bounds = LRUCache[bytes, Panel | None](4), LRUCache[object, _Bound | None](256)
        labels = ((writer_of(text)[1] if text.document.author else "", self._kind(text)) for text in self._texts)
        content = [*map(_digest, self._texts), *(name.encode() + kind for name, kind in labels)]
        self.digest = hashlib.sha256(b"\n".join(content)).hexdigest()[:12]
        if not match:
            self._panel(orjson.dumps(None))  # now, so that workers inherit it

    def _kind(self, text: Prepared) -> bytes:
        return orjson.dumps(text.document.fields.get(self._match or ""))

    def _panel(self, kind: bytes) -> Panel | None:
        if kind not in self._panels:
            writers = {writer_of(text) for text in self._texts if self._kind(text) == kind}
            evidence = self._piece, self._ranking, self._fusion
            self._panels[kind] = (
                Panel(self._texts, lambda text: self._kind(text) == kind, self._population.space, evidence)
                if len(writers) >= _FEWEST_WRITERS
                else None
            )
        return self._panels[kind]

    def __call__(self, case: Case, explain: bool) -> Finding:
        if self._match and self._match not in (case.labels or {}):
            raise RecordError(f"the questioned text has no '{self._match}' to match on", "add it, or leave out --match")
        panel = self._panel(kind := orjson.dumps((case.labels or {}).get(self._match or "")))
        absent = panel.crowd.writers_of(case.writers, case.texts) if panel else frozenset()
        if not panel or len(set(panel.crowd.writers[panel.alike].tolist()) - absent) < _FEWEST_WRITERS - 2:
            alike = f" whose {self._match} is {kind.decode()}" if self._match else ""
            needed = max(_FEWEST_WRITERS, writers_needed(self._policy.false_same))
            return Finding(declined(f"the reference has too few other writers{alike}, and needs {needed}; add some"))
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
        return replace(finding, fields=finding.fields | reported, misfits=odd)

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
        if panel.writers_with_two_works < _FEWEST_WRITERS:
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
            reason = _too_few(writers, rate, "same")
        else:
            able = panel.writers_with_two_works
            reason = _too_few(able, policy.false_different, "different", "writers with two works") if bound else None
        rank = {"rank": int((scores.impostors[alike] >= score[0]).sum()) + 1, "of": int(alike.sum()) + 1}
        fields = policy.verdict(ratio, (low, high), reason) | {"impostors": rank | {"writers": writers}}
        if bound:
            return Finding(fields | {"validation": bound.validation}, bound.held_out)
        return Finding(fields, held_out_ratios(fusion, shape) | {"unlabelled": True})
