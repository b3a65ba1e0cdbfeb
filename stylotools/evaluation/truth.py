"""Matching results with the truth."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from stylotools.core.errors import StyloError
from stylotools.core.records import Record
from stylotools.core.results import Result

AnyResult = TypeVar("AnyResult", bound=Result)


def by_id(records: Iterable[Record], what: str) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for record in records:
        if record["id"] in found:
            raise StyloError(f"id {record['id']} occurs twice in the {what}", "give each record its own id")
        found[record["id"]] = record
    return found


def with_truth(results: Sequence[AnyResult], truth: dict[str, Record] | None) -> list[AnyResult]:
    """The results, each with its truth: from `truth` if there is one, where a chunk may take its parent's."""
    if truth is not None:
        results = [each.with_truth(truth.get(each.id) or truth.get(each.whole_id, {})) for each in results]
    if bare := next((each for each in results if not each.has_truth), None):
        remedy = "name a file of labels with --truth" if truth is None else "add it to the --truth file"
        raise StyloError(f"id {bare.id} has no true '{bare.TRUTH}'", remedy)
    return list(results)


def unanswered(results: Sequence[Result], truth: dict[str, Record], allowed: bool) -> list[str]:
    """The truth's ids that no result covers."""
    covered = {name for each in results for name in (each.id, each.whole_id)}
    missing = [name for name in truth if name not in covered]
    if missing and not allowed:
        raise StyloError(
            f"{len(missing)} of the truth's ids have no answer, the first being {missing[0]}",
            "use --allow-missing to count them as unanswered",
        )
    return missing
