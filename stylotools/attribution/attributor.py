"""Documents and chunks to attributions."""

from stylotools.attribution.ranking import RESULT_FIELDS, Judge
from stylotools.core.models import Model
from stylotools.core.records import (
    BULKY,
    Record,
    check_document,
    refuse_overwriting,
    signature,
    stages,
    without,
)
from stylotools.text.preparation import Preparation


def _track_record(quality: Record) -> Record:
    """How the model did in validation. Results carry this, so that a report needs no model."""
    segments = quality["segments"]
    figures = segments if isinstance(segments, dict) else {"n": segments, "accuracy": quality["accuracy"]}
    return {**figures, "new_works": quality["method"].startswith("whole works")}


class Attributor:
    def __init__(
        self, model: Model, spacy: str | None = None, false_alarm: float | None = None, explain: bool = False
    ) -> None:
        self._prepare = Preparation.of(model, spacy)
        self._judge = Judge(model, false_alarm, explain)
        self._held_out = _track_record(model["quality"])
        self._untested = frozenset(model["quality"].get("not_validated", ()))
        settings = {name: model["settings"][name] for name in ("arch", "seed")}
        if false_alarm is not None:
            settings["false_alarm"] = false_alarm
        self.signature = signature(model.hash, settings)

    def __call__(self, record: Record) -> Record:
        """One attribution for the whole of a document or chunk."""
        return self.of_prepared(self._prepared(record))

    def by_chunk(self, record: Record) -> list[Record]:
        """An attribution for each segment of a document. A chunk stays as it was cut."""
        document = self._prepared(record)
        return list(map(self.of_prepared, [document] if "chunk" in record else self._judge.segments(document)))

    def _prepared(self, record: Record) -> Record:
        refuse_overwriting(record, RESULT_FIELDS)
        return self._prepare(check_document(record))

    def of_prepared(self, document: Record) -> Record:
        finding = self._judge(document)
        held_out = self._held_out | ({"author_validated": False} if finding["predicted"] in self._untested else {})
        provenance = {"stages": stages(document), "signature": self.signature, "held_out": held_out}
        return without(document, [*BULKY, "stylo"]) | finding | {"stylo": provenance}
