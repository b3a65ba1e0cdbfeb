"""Documents and chunks to attributions."""

from collections import Counter

import numpy as np

from stylotools.attribution.methods import METHODS
from stylotools.attribution.probabilities import Calibration, by_vote
from stylotools.core.documents import Document
from stylotools.core.errors import MisuseError, StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record, refuse_overwriting, signature
from stylotools.features.prose_check import ProseCheck
from stylotools.text.chunk import Segments
from stylotools.text.preparation import Preparation
from stylotools.text.tokens import Prepared

_RESULT_FIELDS = ("predicted", "reason", "ranking", "votes", "typicality", "explanation")


def _track_record(quality: Record) -> Record:
    """How the model did in validation. Results carry this, so that a report needs no model."""
    segments = quality["segments"]
    figures = segments if isinstance(segments, dict) else {"n": segments, "accuracy": quality["accuracy"]}
    return {**figures, "new_works": quality["new_works"]}


class Attributor:
    """With `false_alarm`, it declines as many of the candidates' own texts, those that fit them worst."""

    def __init__(
        self, model: Model, spacy: str | None = None, false_alarm: float | None = None, explain: bool = False
    ) -> None:
        if (arch := model["settings"]["arch"]) not in METHODS:
            raise StyloError(f"the model's arch is '{arch}', which this version does not know", "upgrade stylotools")
        self._calibration = Calibration(**model["calibration"]) if "calibration" in model.manifest else None
        if false_alarm is not None and not self._calibration:
            raise MisuseError(f"--arch {arch} cannot tell when the author is no candidate", "use the default --arch")
        self._method, self._false_alarm, self._explain = METHODS[arch], false_alarm, explain
        self._prepare = Preparation.of(model, spacy)
        self._scorer = self._method.load().load(model)
        self._authors: list[str] = model["labels"]
        self._segments = Segments(model["preprocessing"]["chunk"]["size"])
        self._prose = ProseCheck.of(model["valid_for"])
        self._held_out = _track_record(model["quality"])
        self._untested = frozenset(model["quality"].get("not_validated", ()))
        rate = {} if false_alarm is None else {"false_alarm": false_alarm}
        self.signature = signature(model.hash, {"arch": arch, "seed": model["settings"]["seed"], **rate})

    def __call__(self, document: Document) -> Record:
        """One attribution for the whole of a document or chunk."""
        return self.of_prepared(self._prepared(document))

    def by_chunk(self, document: Document) -> list[Record]:
        """An attribution for each segment of a document. A chunk stays as it was cut."""
        text = self._prepared(document)
        return list(map(self.of_prepared, [text] if document.chunk else self._segments(text)))

    def _prepared(self, document: Document) -> Prepared:
        refuse_overwriting(document.fields, _RESULT_FIELDS)
        return self._prepare(document, self._method.reads_order)

    def of_prepared(self, text: Prepared) -> Record:
        finding = self._finding(text)
        held_out = self._held_out | ({"author_validated": False} if finding["predicted"] in self._untested else {})
        provenance = {"stages": dict(text.document.stages), "signature": self.signature, "held_out": held_out}
        return text.document.labels() | finding | {"stylo": provenance}

    def _finding(self, text: Prepared) -> Record:
        if reason := self._prose.objection(text.tokens):
            return {"predicted": None, "reason": reason, "ranking": []}
        spans = self._segments.spans(len(text))
        each, whole = self._scorer.scores(text, spans)
        if self._calibration:
            order = np.argsort(-whole, kind="stable")
            probabilities = self._calibration.probabilities(whole, len(text))[order]
            fit = {"typicality": round(self._calibration.typicality(whole, len(text)), 4)}
        else:
            (order, probabilities), fit = by_vote(each), {}
        ranking = [
            {"author": self._authors[index], "probability": probability}
            for index, probability in zip(order.tolist(), probabilities.round(6).tolist(), strict=True)
        ]
        votes = Counter(self._authors[index] for index in each.argmax(axis=1))
        evidence = {"ranking": ranking, "votes": dict(votes.most_common()), **fit}
        if self._explain:
            rivals = {self._authors[index]: index for index in order[:2].tolist()}
            evidence["explanation"] = {"between": list(rivals), **self._scorer.explain(text, spans, rivals)}
        if self._false_alarm is not None and fit["typicality"] < self._false_alarm:
            reason = f"probably none of the candidates: {1 - fit['typicality']:.0%} of their own texts fit better"
            return {"predicted": None, "reason": reason, **evidence}
        return {"predicted": ranking[0]["author"], **evidence}
