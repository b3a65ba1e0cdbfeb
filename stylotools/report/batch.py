"""The results that a report is about, grouped into cases and put in the order in which they need a person."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from stylotools.core.errors import StyloError
from stylotools.core.records import Record
from stylotools.core.results import Answer, Attribution, Reject, parse_entry
from stylotools.evaluation.score import score
from stylotools.evaluation.truth import by_id, with_truth

Entry = Attribution | Answer | Reject

REJECTED, FLAGGED, OPEN, ROUTINE = range(4)
_KEPT_RANKS = 50


@dataclass(frozen=True)
class Rolling:
    """The attributions of several chunks of one document."""

    id: str
    windows: list[Attribution]


Case = Entry | Rolling


def reportable(record: Record) -> Entry:
    if not isinstance(entry := parse_entry(record), Attribution):
        return entry
    # A sub-folder such as March/ is read as an author, and must not pass for the truth.
    return replace(entry.with_truth({}) if entry.has_unlisted_author else entry, ranking=entry.ranking[:_KEPT_RANKS])


def windows_of(case: Attribution | Rolling) -> list[Attribution]:
    return case.windows if isinstance(case, Rolling) else [case]


def urgency(case: Case) -> int:
    if isinstance(case, Reject):
        return REJECTED
    if isinstance(case, Answer):
        # Against many authors a match is the news; against the claimed one, a mismatch is.
        news = "same" if case.candidates != 1 else "different"
        return OPEN if case.verdict == "undecided" else FLAGGED if case.verdict == news else ROUTINE
    named, claimed = {each.predicted for each in windows_of(case)} - {None}, windows_of(case)[0].claimed_author
    return OPEN if not named else FLAGGED if len(named) > 1 or claimed not in (None, *named) else ROUTINE


def _place(case: Case) -> tuple[int, float]:
    """Among equally urgent cases, the least sure attributions and the surest answers come first."""
    if isinstance(case, Answer):
        return urgency(case), -abs(case.value - 0.5)
    return urgency(case), case.ranking[0].probability if isinstance(case, Attribution) and case.ranking else 0


def _with_windows_joined(entries: list[Entry]) -> Iterator[Case]:
    groups: dict[object, list[Entry]] = defaultdict(list)
    for number, entry in enumerate(entries):
        chunk = entry.chunk if isinstance(entry, Attribution) else None
        groups[chunk.of if chunk and chunk.start is not None else number].append(entry)
    for name, group in groups.items():
        yield Rolling(str(name), [each for each in group if isinstance(each, Attribution)]) if group[1:] else group[0]


def _closest_only(cases: Iterable[Case]) -> Iterator[Case]:
    """A text that was tried against many authors is shown with those it matched, or else with the closest."""

    def closeness(answer: Answer) -> tuple[float, float]:
        return answer.value, next(each for each in (answer.log10_lr, answer.distance, -math.inf) if each is not None)

    by_text = defaultdict(list)
    for case in cases:
        if isinstance(case, Answer) and case.candidates != 1:
            by_text[str(case.fields.get("questioned"))].append(case)
        else:
            yield case
    for tried in by_text.values():
        yield from [answer for answer in tried if answer.verdict == "same"] or [max(tried, key=closeness)]


@dataclass(frozen=True)
class Batch:
    """`labelled` holds the results whose truth is known, and `metrics` what stylo-score makes of them."""

    cases: list[Case]
    results: list[Attribution | Answer]
    labelled: list[Attribution | Answer]
    metrics: Record | None

    @classmethod
    def of(cls, entries: list[Entry], truth: list[Record] | None) -> Self:
        results = [entry for entry in entries if not isinstance(entry, Reject)]
        if len(set(map(type, results))) > 1:
            raise StyloError("attributions and same-author answers are mixed", "report each kind apart")
        cases = sorted(_closest_only(_with_windows_joined(entries)), key=_place)
        labelled = [e for e in results if e.has_truth] if truth is None else with_truth(results, by_id(truth, "truth"))
        # Results of several nights may repeat an id, which is no fault in a report.
        distinct = [replace(each, id=str(number)) for number, each in enumerate(labelled)]
        return cls(cases, results, labelled, score(distinct) if len(labelled) > 1 else None)

    @property
    def judged(self) -> list[Case]:
        return [case for case in self.cases if not isinstance(case, Reject)]

    @property
    def signatures(self) -> list[str]:
        return sorted({each.signature for each in self.results if each.signature})
