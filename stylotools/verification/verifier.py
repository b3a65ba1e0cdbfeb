"""Pairs to answers with calibrated likelihood ratios."""

from dataclasses import asdict

from stylotools.core.documents import Pair
from stylotools.core.errors import MisuseError, RecordError
from stylotools.core.models import Model
from stylotools.core.records import Record, refuse_overwriting, signature
from stylotools.features import overlap
from stylotools.features.prose_check import ProseCheck
from stylotools.text.preparation import Preparation
from stylotools.verification.answers import answer
from stylotools.verification.format1.judge import FusionJudge
from stylotools.verification.policy import Case, Policy, declined
from stylotools.verification.sides import Side, SideReader

_RESULT_FIELDS = ("known", "questioned", "verdict", "value", "reason", "log10_lr", "posterior", "evidence", "band")
# Shared passages are cut out if they are more than a stray quotation, and end the comparison if they are much of it.
_QUOTED, _COPIED = 0.005, 0.3


class Verifier:
    def __init__(self, model: Model, policy: Policy, spacy: str | None = None, explain: bool = False) -> None:
        if policy.method not in model["methods"]:
            raise MisuseError(f"the model has no method '{policy.method}'", f"use {', '.join(model['methods'])}")
        self._read, self._prose = SideReader(Preparation.of(model, spacy)), ProseCheck.of(model["valid_for"])
        self._judge, self._explain = FusionJudge(model, policy), explain
        self.signature = signature(model.hash, asdict(policy))

    def __call__(self, record: Record) -> Record:
        if "pair" not in record:
            raise RecordError("the record is not a pair", "pair documents with --known or stylo-pair")
        refuse_overwriting(record, [*_RESULT_FIELDS, "explanation"])
        pair = Pair.parse(record)
        known, questioned = map(self._read, pair.sides)
        case = self._case(pair, known, questioned)
        finding, held_out = (declined(case), None) if isinstance(case, str) else self._judge(case, self._explain)
        provenance = {"stages": dict(pair.stages), "signature": self.signature}
        provenance |= {"held_out": held_out} if held_out else {}
        return answer(pair, (len(known.tokens), len(questioned.tokens))) | finding | {"stylo": provenance}

    def _objection(self, side: Side) -> str | None:
        return self._prose.objection(side.tokens, "text")

    def _case(self, pair: Pair, known: Side, questioned: Side) -> Case | str:
        """What is compared, or why nothing can be."""
        for name, side in (("known", known), ("questioned", questioned)):
            if objection := side.fact(self._objection):
                return f"the {name} {objection}"
        shared = overlap.shared(known.shingles, questioned.shingles)
        copied = len(shared) / max(1, min(len(known.shingles), len(questioned.shingles)))
        if copied >= _COPIED:
            cause = f"{copied:.0%} of one text is copied from the other, which says nothing of who wrote it"
            return f"{cause}; remove the shared passages, or use other known texts"
        if copied >= _QUOTED and (objection := self._objection(questioned := questioned.without(shared))):
            return f"without the passages that it shares, the questioned {objection}"
        candidates = pair.stages.get("pair", {}).get("candidates")
        return Case(pair, known, questioned, max(1, candidates) if type(candidates) is int else 1)
