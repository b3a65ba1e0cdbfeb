"""A model's finding on one prepared text."""

from collections import Counter

import numpy as np

from stylotools.attribution.calibration import Calibration
from stylotools.attribution.explain import explainer
from stylotools.attribution.methods.cnn.scoring import PaperCnn, by_vote
from stylotools.attribution.methods.delta import Delta
from stylotools.attribution.methods.ngram.scoring import NgramModel
from stylotools.core.errors import MisuseError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features.prose_check import Screen
from stylotools.text.chunk import Segments

RESULT_FIELDS = ("predicted", "reason", "ranking", "votes", "typicality", "explanation")


class Judge:
    """With `false_alarm`, it declines as many of the candidates' own texts, those that fit them worst."""

    def __init__(self, model: Model, false_alarm: float | None = None, explain: bool = False) -> None:
        arch = model["settings"]["arch"]
        self.authors: list[str] = model["labels"]
        self.segments = Segments(model["preprocessing"]["chunk"]["size"])
        self.scorer = PaperCnn(model) if arch == "paper" else Delta.of(model) if arch == "delta" else NgramModel(model)
        self._calibration = None if arch == "paper" else Calibration(**model["calibration"])
        self._screen = Screen.of(model["valid_for"])
        self._false_alarm = false_alarm
        self._explain = explainer(self.scorer) if explain else None
        if false_alarm is not None and not self._calibration:
            raise MisuseError("the paper's CNN cannot tell when the author is no candidate", "use the default --arch")

    def __call__(self, document: Record) -> Record:
        if reason := self._screen.objection(document["tokens"]):
            return {"predicted": None, "reason": reason, "ranking": []}
        length = len(document["tokens"])
        spans = self.segments.spans(length)
        each, whole = self.scorer.scores(document, spans)
        if self._calibration:
            order = np.argsort(-whole, kind="stable")
            probabilities = self._calibration.probabilities(whole, length)[order]
            fit = {"typicality": round(self._calibration.typicality(whole, length), 4)}
        else:
            (order, probabilities), fit = by_vote(each), {}
        ranking = [
            {"author": self.authors[index], "probability": probability}
            for index, probability in zip(order.tolist(), probabilities.round(6).tolist(), strict=True)
        ]
        votes = Counter(self.authors[index] for index in each.argmax(axis=1))
        evidence = {"ranking": ranking, "votes": dict(votes.most_common()), **fit}
        if self._explain:
            rivals = {self.authors[index]: index for index in order[:2].tolist()}
            evidence["explanation"] = {"between": list(rivals), **self._explain(document, spans, rivals)}
        if self._false_alarm is not None and fit["typicality"] < self._false_alarm:
            reason = f"probably none of the candidates: {1 - fit['typicality']:.0%} of their own texts fit better"
            return {"predicted": None, "reason": reason, **evidence}
        return {"predicted": ranking[0]["author"], **evidence}
