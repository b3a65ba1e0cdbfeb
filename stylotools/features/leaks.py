"""Faults in a corpus that would make a model look better than it is."""

import re
from collections.abc import Iterable

from stylotools.core.records import Record
from stylotools.features.overlap import duplicates, sketch
from stylotools.reading.surnames import surname
from stylotools.runtime.progress import Progress

_NAMED = 5


def some_of(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:_NAMED]) + (f" and {len(listed) - _NAMED} more" if len(listed) > _NAMED else "")


def without_leaks(documents: list[Record], progress: Progress) -> list[Record]:
    """Warn of what only the user can mend. An author's copies of one text become one work."""
    merged: dict[tuple[str, str], tuple[str, str]] = {}

    def root(document: Record) -> tuple[str, str]:
        work = document["author"], document["work"]
        while work in merged:
            work = merged[work]
        return work

    clashes = []
    for couple in duplicates([sketch(document["tokens"]) for document in documents]):
        first, second = (documents[index] for index in couple)
        if first["author"] != second["author"]:
            clashes.append(f"{first['id']} ({first['author']}) and {second['id']} ({second['author']})")
        elif root(first) != root(second):
            merged[root(second)] = root(first)
    if clashes:
        progress.warn(f"duplicate text under two labels: {some_of(clashes)}; keep one of each")
    if signed := [document["id"] for document in documents if _is_signed(document)]:
        progress.warn(f"the author's name is in the text of {some_of(signed)}; --scrub 0 drops such lines")
    return [document | {"work": root(document)[1]} for document in documents]


def _is_signed(document: Record) -> bool:
    name = surname(document["author"])
    return bool(name and any(map(re.compile(name).fullmatch, set(document["tokens"]))))
