"""The labelled documents that an attribution model learns from."""

import sys
from collections.abc import Iterable
from dataclasses import asdict
from statistics import median

from stylotools.core.errors import RecordError, StyloError
from stylotools.core.records import Record, without, work_of
from stylotools.features.pairs import labelled
from stylotools.features.prose_check import Screen, word_counts
from stylotools.text.normalise import is_word
from stylotools.text.preparation import Preparation

_FEWEST_TOKENS = 50


def training_document(prepare: Preparation, record: Record) -> Record:
    if isinstance(record.get("pan"), dict) and record["pan"].get("part") == "questioned":
        raise RecordError("this is one of PAN's questioned texts", "read the folder with --part known")
    document = prepare(labelled(record))
    if not any(map(is_word, document["tokens"])):
        raise RecordError("the text has no words to learn from", "leave it out")
    return without(document, ["text", "offsets"]) | {"work": work_of(document)}


def compact(document: Record) -> Record:
    """The document with each distinct string stored once."""
    return document | {name: list(map(sys.intern, document[name])) for name in ("tokens", "elided", "pos")}


def gather(documents: Iterable[Record]) -> list[Record]:
    """The documents in an order that depends on their content alone."""
    return sorted(map(compact, documents), key=lambda document: (document["author"], document["elided"]))


def authors_of(documents: list[Record]) -> list[str]:
    authors = sorted({document["author"] for document in documents})
    if len(authors) < 2:
        raise StyloError(
            f"training needs at least two authors, and there {'is 1' if authors else 'are none'}",
            "give a folder with a sub-folder of texts for each",
        )
    return authors


def summary(documents: list[Record]) -> Record:
    return {
        "authors": len({document["author"] for document in documents}),
        "works": len({(document["author"], document["work"]) for document in documents}),
        "documents": len(documents),
        "tokens": sum(len(document["tokens"]) for document in documents),
    }


def screen_for(documents: list[Record], size: int) -> Record:
    """What a model of these documents should refuse to judge."""
    usual = min(size, median(len(document["tokens"]) for document in documents))
    counts = [word_counts(document["tokens"]) for document in documents[:: len(documents) // 1000 + 1]]
    return asdict(Screen.fit(counts, max(1, min(_FEWEST_TOKENS, int(usual / 2)))))
