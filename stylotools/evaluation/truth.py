"""Matching results with the truth."""

from collections.abc import Iterable

from stylotools.core.errors import StyloError
from stylotools.core.records import Record, document_id


def by_id(records: Iterable[Record], what: str) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for record in records:
        if record["id"] in found:
            raise StyloError(f"id {record['id']} occurs twice in the {what}", "give each record its own id")
        found[record["id"]] = record
    return found


def with_truth(results: list[Record], truth: dict[str, Record] | None, field: str) -> list[Record]:
    """The results, each with its true `field`: from `truth` if there is one, where a chunk may take its parent's."""
    matched = []
    for result in results:
        source = result if truth is None else truth.get(result["id"]) or truth.get(document_id(result), {})
        if field not in source or (field == "same" and source[field] is None):
            remedy = "name a file of labels with --truth" if truth is None else "add it to the --truth file"
            raise StyloError(f"id {result['id']} has no true '{field}'", remedy)
        matched.append(result | {name: source[name] for name in (field, "authors") if name in source})
    return matched


def unanswered(results: list[Record], truth: dict[str, Record], allowed: bool) -> list[Record]:
    """The truth records that no result covers."""
    covered = {result["id"] for result in results} | {document_id(result) for result in results}
    missing = [record for name, record in truth.items() if name not in covered]
    if missing and not allowed:
        raise StyloError(
            f"{len(missing)} of the truth's ids have no answer, the first being {missing[0]['id']}",
            "use --allow-missing to count them as unanswered",
        )
    return missing
