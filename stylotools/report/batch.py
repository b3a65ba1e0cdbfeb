"""The results that a report is about, grouped into cases and put in the order in which they need a person."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stylotools.core.errors import StyloError
from stylotools.core.records import Record, document_id, is_list_of, stages, without, wrong_field
from stylotools.evaluation.attributions import has_unlisted_author
from stylotools.evaluation.score import check_result, score
from stylotools.evaluation.truth import by_id, with_truth

REJECTED, FLAGGED, OPEN, ROUTINE = range(4)
_KEPT_RANKS = 50


def check_entry(record: Record) -> Record:
    if "cause" in record and "source" in record and not record.keys() & {"predicted", "value"}:
        return {"id": record["id"], "cause": str(record["cause"]), "remedy": str(record.get("remedy") or "")}
    result = check_result(record)
    if result.get("curve") is not None and not is_list_of(result["curve"], int, float):
        raise wrong_field("curve", "a list of numbers")
    if not isinstance(result.get("explanation", {}), dict):
        raise wrong_field("explanation", "what --explain writes")
    if "predicted" in result:
        # A sub-folder such as March/ is read as an author, and must not pass for the truth.
        result = without(result, ["author"]) if has_unlisted_author(result) else result
        return result | {"ranking": result.get("ranking", [])[:_KEPT_RANKS]}
    return result | {
        "verdict": "same" if result["value"] > 0.5 else "different" if result["value"] < 0.5 else "undecided"
    }


def kind_of(entry: Record) -> str:
    if "predicted" in entry:
        return "attribute"
    return "answer" if "value" in entry else "reject"


def held_out(result: Record) -> Record:
    found = result.get("stylo", {}).get("held_out")
    return found if isinstance(found, dict) else {}


@dataclass(frozen=True)
class Case:
    """One reject, one result, or the attributions of one document's chunks."""

    entries: list[Record]

    @property
    def first(self) -> Record:
        return self.entries[0]

    @property
    def kind(self) -> str:
        return "rolling" if len(self.entries) > 1 else kind_of(self.first)

    @property
    def name(self) -> str:
        return document_id(self.first) if self.kind == "rolling" else str(self.first["id"])

    @property
    def candidates(self) -> object:
        """How many authors the questioned text was tried against."""
        return stages(self.first).get("pair", {}).get("candidates", 1)

    @property
    def urgency(self) -> int:
        if self.kind == "reject":
            return REJECTED
        if "predicted" in self.first:
            named = {each["predicted"] for each in self.entries} - {None}
            claimed = self.first.get("claimed_author")
            return OPEN if not named else FLAGGED if len(named) > 1 or claimed not in (None, *named) else ROUTINE
        # Against many authors a match is the news; against the claimed one, a mismatch is.
        news = "same" if self.candidates != 1 else "different"
        return OPEN if self.first["verdict"] == "undecided" else FLAGGED if self.first["verdict"] == news else ROUTINE

    @property
    def strength(self) -> float:
        if self.kind == "attribute":
            return -float(self.first["ranking"][0]["probability"]) if self.first["ranking"] else 0
        return abs(float(self.first.get("value", 0.5)) - 0.5)


def _closest_only(cases: Iterable[Case]) -> Iterator[Case]:
    """A text that was tried against many authors is shown with those it matched, or else with the closest."""

    def closeness(case: Case) -> tuple[float, float]:
        figure = case.first.get("log10_lr", case.first.get("distance"))
        return case.first["value"], -math.inf if figure is None else figure

    by_text = defaultdict(list)
    for case in cases:
        if case.kind == "answer" and case.candidates != 1:
            by_text[str(case.first.get("questioned"))].append(case)
        else:
            yield case
    for tried in by_text.values():
        yield from [case for case in tried if case.first["verdict"] == "same"] or [max(tried, key=closeness)]


@dataclass(frozen=True)
class Batch:
    """`labelled` holds the results whose truth is known, and `metrics` what stylo-score makes of them."""

    cases: list[Case]
    results: list[Record]
    labelled: list[Record]
    metrics: Record | None

    @classmethod
    def of(cls, entries: list[Record], truth: list[Record] | None) -> "Batch":
        results = [entry for entry in entries if kind_of(entry) != "reject"]
        if len({"predicted" in result for result in results}) > 1:
            raise StyloError("attributions and same-author answers are mixed", "report each kind apart")
        groups: dict[object, list[Record]] = defaultdict(list)
        for number, entry in enumerate(entries):
            is_window = "predicted" in entry and "start" in entry.get("chunk", ())
            groups[document_id(entry) if is_window else number].append(entry)
        cases = sorted(_closest_only(map(Case, groups.values())), key=lambda case: (case.urgency, -case.strength))
        field = "author" if results and "predicted" in results[0] else "same"
        if truth is not None:
            labelled = with_truth(results, by_id(truth, "truth"), field)
        else:
            labelled = [each for each in results if field in each and (field == "author" or each[field] is not None)]
        # Results of several nights may repeat an id, which is no fault in a report.
        distinct = [each | {"id": f"{n}" if "chunk" not in each else f"{n}#"} for n, each in enumerate(labelled)]
        return cls(cases, results, labelled, score(distinct) if len(labelled) > 1 else None)

    @property
    def signatures(self) -> list[str]:
        return sorted(
            {str(each["stylo"]["signature"]) for each in self.results if "signature" in each.get("stylo", ())}
        )
