"""Pairs to answers with calibrated likelihood ratios."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from stylotools.core.errors import MisuseError, RecordError
from stylotools.core.models import Model
from stylotools.core.records import Record, refuse_overwriting, sides, signature, stages
from stylotools.features import overlap
from stylotools.features.style_space import SIMILARITIES, similarities
from stylotools.verification.analysis import Analyser, Analysis
from stylotools.verification.answers import answer, decided, undecided
from stylotools.verification.evidence import excerpts as intrinsic
from stylotools.verification.explain import explain_style, explain_unmasking
from stylotools.verification.ratios import RATES, SHOWN_RATES, Fusion

_RESULT_FIELDS = (
    "known",
    "questioned",
    "verdict",
    "value",
    "reason",
    "log10_lr",
    "posterior",
    "evidence",
    "band",
    "explanation",
)
# Shared passages are cut out if they are more than a stray quotation, and end the comparison if they are much of it.
_QUOTED, _COPIED = 0.005, 0.3


@dataclass(frozen=True)
class Policy:
    """What the user believes beforehand, and the errors that they will accept."""

    method: str = "default"
    prior: float = 0.5
    false_same: float = 0.05
    false_different: float = 0.05
    seed: int = 0

    def __post_init__(self) -> None:
        if not all(0 < share < 1 for share in (self.prior, self.false_same, self.false_different)):
            raise MisuseError("the prior and the error rates must lie between 0 and 1")


def _no_experience(reason: str) -> Record:
    return undecided(reason) | {"log10_lr": None, "posterior": None}


class Verifier:
    def __init__(self, model: Model, policy: Policy, spacy: str | None = None, explain: bool = False) -> None:
        if policy.method not in model["methods"]:
            raise MisuseError(f"the model has no method '{policy.method}'", f"use {', '.join(model['methods'])}")
        self._policy, self._explain = policy, explain
        self._analyse = Analyser(model, spacy)
        self._fusion = Fusion(**model["methods"][policy.method])
        self._adapted = {"adapted": True} if "reference" in model.manifest else {}
        self.signature = signature(model.hash, asdict(policy))

    def __call__(self, record: Record) -> Record:
        if "pair" not in record:
            raise RecordError("the record is not a pair", "pair documents with --known or stylo-pair")
        refuse_overwriting(record, _RESULT_FIELDS)
        texts = sides(record)
        known, questioned = map(self._analyse, texts)
        candidates = stages(record).get("pair", {}).get("candidates")
        finding = self._judge(texts, known, questioned, max(1, candidates) if type(candidates) is int else 1)
        provenance = {"stages": stages(record), "signature": self.signature}
        if finding["log10_lr"] is not None:
            provenance["held_out"] = self._held_out((known.read, questioned.read))
        return answer(record, texts, (known.tokens, questioned.tokens)) | finding | {"stylo": provenance}

    def _judge(self, texts: Sequence[list[Record]], known: Analysis, questioned: Analysis, candidates: int) -> Record:
        for name, side in (("known", known), ("questioned", questioned)):
            if side.objection:
                return _no_experience(f"the {name} {side.objection}")
        assert known.shingles is not None and questioned.shingles is not None
        shared = overlap.shared(known.shingles, questioned.shingles)
        copied = len(shared) / max(1, min(len(known.shingles), len(questioned.shingles)))
        if copied >= _COPIED:
            cause = f"{copied:.0%} of one text is copied from the other, which says nothing of who wrote it"
            return _no_experience(f"{cause}; remove the shared passages, or use other known texts")
        if copied >= _QUOTED:
            rest = [overlap.without_shared(text, shared) for text in self._analyse.prepared(texts[1])]
            if (questioned := self._analyse.of_prepared(rest)).objection:
                return _no_experience(f"without the passages that it shares, the questioned {questioned.objection}")
        assert known.oddness is not None and questioned.oddness is not None
        evidence = {piece: self._evidence(piece, known, questioned) for piece in self._fusion.pieces}
        reported = {"evidence": {piece: _rounded(figures) for piece, figures in evidence.items()}}
        if self._explain:
            reported["explanation"] = self._explanation(texts, known, questioned)
        if objection := self._analyse.experience.objection(known.oddness, questioned.oddness):
            remedy = "add texts of its kind to" if self._adapted else "name like texts by other writers with"
            return (
                _no_experience(f"{objection}; {remedy} --reference, or fit a model with stylo-train verify") | reported
            )
        figures = [figure for piece in evidence.values() for name, figure in piece.items() if name != "curve"]
        return self._verdict(figures, (known.read, questioned.read), candidates) | reported

    def _evidence(self, piece: str, known: Analysis, questioned: Analysis) -> Record:
        assert known.points and questioned.points and known.excerpt and questioned.excerpt
        if piece == "compression":
            figures = intrinsic.compression(known.excerpt, questioned.excerpt)
            return dict(zip(intrinsic.COMPRESSION, figures, strict=True))
        if piece == "unmask":
            curve, _ = intrinsic.unmasking_curve(known.excerpt, questioned.excerpt, self._policy.seed)
            return dict(zip(intrinsic.UNMASKING, intrinsic.curve_summary(curve), strict=True)) | {"curve": curve}
        return dict(zip(SIMILARITIES, similarities(known.points[piece], questioned.points[piece]), strict=True))

    def _explanation(self, texts: Sequence[list[Record]], known: Analysis, questioned: Analysis) -> Record:
        assert known.points and questioned.points and known.excerpt and questioned.excerpt
        first, second = map(self._analyse.prepared, texts)
        found: Record = {}
        if "unmask" in self._fusion.pieces:
            _, removals = intrinsic.unmasking_curve(known.excerpt, questioned.excerpt, self._policy.seed)
            found = explain_unmasking(first, second, removals)
        if name := next((piece for piece in self._fusion.pieces if piece in known.points), None):
            terms = known.points[name].direction * questioned.points[name].direction
            found |= explain_style(self._analyse.spaces[name], first, second, terms)
        return found

    def _held_out(self, tokens: tuple[int, int]) -> Record:
        """The ratio at these lengths in held-out pairs: SHOWN_RATES of each kind were more misleading than this."""
        above, below = (
            np.interp(SHOWN_RATES, RATES, each).round(2).tolist() for each in self._fusion.quantiles(tokens)
        )
        return {"different": above, "same": below, **self._adapted}

    def _verdict(self, figures: list[float], tokens: tuple[int, int], candidates: int) -> Record:
        policy = self._policy
        ratio = round(self._fusion.capped(self._fusion.uncapped(np.array([figures]), tokens)[0]), 3)
        # Every wrong author is another chance of a false "same", so they share the rate.
        band = self._fusion.band(tokens, policy.false_same / candidates, policy.false_different)
        low, high = (round(edge, 3) for edge in band)
        odds = 10**ratio * policy.prior / (1 - policy.prior)
        edge = high if ratio > 0 else low
        if abs(self._fusion.capped(edge)) < abs(edge):
            verdict = undecided(
                f"the model has seen too few writers ever to say '{'same' if ratio > 0 else 'different'}' at so low "
                "an error rate; accept a higher rate, or train on more writers"
            )
        elif low <= ratio <= high:
            verdict = undecided("the evidence is too weak for the error rates asked for; give more text if you can")
        else:
            verdict = decided(ratio > 0, 10**ratio / (1 + 10**ratio))
        return verdict | {"log10_lr": ratio, "posterior": round(odds / (1 + odds), 6), "band": [low, high]}


def _rounded(figures: Record) -> Record:
    return {name: figure if name == "curve" else round(figure, 4) for name, figure in figures.items()}
