"""What a corpus holds."""

import re
from collections import defaultdict
from statistics import median_low

from stylotools.core.records import Record, check_document, sides, work_of
from stylotools.features.overlap import duplicates, sketch

_WORD = re.compile(r"\w+")
SHORT_WORDS = 300


def measured(record: Record) -> Record:
    """Enough of a document, or of a pair's documents, to summarise it without keeping its text."""
    texts = [text for side in sides(record) for text in side] if "pair" in record else [check_document(record)]
    found = []
    for text in ({"id": record["id"], **text} for text in texts):
        content = text["text"] if "text" in text else " ".join(text["tokens"])
        words = _WORD.findall(content.lower())
        labels = {"id": text["id"], "author": text.get("author"), "work": work_of(text)}
        found.append(labels | {"words": len(content.split()), "sketch": sketch(words), "hash": hash(tuple(words))})
    return {"texts": found}


def _totals(texts: list[Record]) -> Record:
    works = {(text["author"], text["work"]) for text in texts}
    return {"works": len(works), "documents": len(texts), "words": sum(text["words"] for text in texts)}


def summarise(records: list[Record]) -> list[Record]:
    texts = [text for record in records for text in record["texts"]]
    by_author = defaultdict(list)
    first_with: dict[int, int] = {}
    couples = set(duplicates([text["sketch"] for text in texts]))
    for index, text in enumerate(texts):
        by_author[text["author"]].append(text)
        if first_with.setdefault(text["hash"], index) != index:  # a short text may have no sketch
            couples.add((first_with[text["hash"]], index))
    summary = {
        "authors": len(by_author.keys() - {None}),
        **_totals(texts),
        "median_words": median_low(text["words"] for text in texts),
        "per_author": [{"author": author, **_totals(by_author[author])} for author in sorted(by_author, key=str)],
        "short": [{"id": text["id"], "words": text["words"]} for text in texts if text["words"] < SHORT_WORDS],
        "duplicates": [
            {"id": texts[second]["id"], "duplicate_of": texts[first]["id"]} for first, second in sorted(couples)
        ],
    }
    return [summary]
