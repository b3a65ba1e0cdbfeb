"""Documents and chunks to attributions."""

from collections import Counter

from stylotools.attribution.paper import PaperCnn, by_vote
from stylotools.stream.models import Model
from stylotools.stream.records import (
    BULKY,
    Record,
    check_document,
    refuse_overwriting,
    signature,
    stages,
    without,
)
from stylotools.text.chunk import Segments
from stylotools.text.normalise import is_word
from stylotools.text.preparation import Preparation

_RESULT_FIELDS = ("predicted", "reason", "ranking", "votes")


class Attributor:
    def __init__(self, model: Model, spacy: str | None = None) -> None:
        self._authors: list[str] = model["labels"]
        self._prepare = Preparation.of(model, spacy)
        self._segments = Segments(model["preprocessing"]["chunk"]["size"])
        self._network = PaperCnn(model)
        settings = model["settings"]
        self._signature = signature(model.hash, {"arch": settings["arch"], "seed": settings["seed"]})

    def __call__(self, record: Record) -> Record:
        """One attribution for the whole of a document or chunk."""
        return self._attribute(self._prepared(record))

    def by_chunk(self, record: Record) -> list[Record]:
        """An attribution for each segment of a document. A chunk stays as it was cut."""
        document = self._prepared(record)
        return [self._attribute(chunk) for chunk in ([document] if "chunk" in record else self._segments(document))]

    def _prepared(self, record: Record) -> Record:
        refuse_overwriting(record, _RESULT_FIELDS)
        return self._prepare(check_document(record))

    def _attribute(self, document: Record) -> Record:
        provenance = {"stages": stages(document), "signature": self._signature}
        return without(document, [*BULKY, "stylo"]) | self._judge(document) | {"stylo": provenance}

    def _judge(self, document: Record) -> Record:
        if not any(map(is_word, document["tokens"])):
            return {"predicted": None, "reason": "the text has no words", "ranking": []}
        segments = self._network.probabilities(document, self._segments.spans(len(document["tokens"])))
        order, probabilities = by_vote(segments)
        ranking = [
            {"author": self._authors[index], "probability": probability}
            for index, probability in zip(order.tolist(), probabilities.round(6).tolist(), strict=True)
        ]
        votes = Counter(self._authors[index] for index in segments.argmax(axis=1))
        return {"predicted": ranking[0]["author"], "ranking": ranking, "votes": dict(votes.most_common())}
