"""Putting a document back together from its chunks."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from stylotools.core.errors import RecordError
from stylotools.core.records import PER_TOKEN, Record, check_document, stages, without
from stylotools.runtime.items import Item

_Group = dict[int, tuple[Item, Record]]


def rejoined(items: Iterable[Item]) -> Iterator[Item]:
    """Each document when its last chunk has come. Other inputs pass; chunks left over come out as failures."""
    waiting: dict[str, _Group] = {}
    for item in items:
        try:
            record = _joinable(item.record())
        except RecordError as error:
            yield item.failing(error)
            continue
        if "chunk" not in record:
            yield item
            continue
        place = record["chunk"]
        if place["index"] in waiting.get(place["of"], ()):
            yield from _incomplete(waiting.pop(place["of"]))
        group = waiting.setdefault(place["of"], {})
        group[place["index"]] = item, record
        if len(group) == place["count"]:
            yield from _whole(waiting.pop(place["of"]))
    for group in waiting.values():
        yield from _incomplete(group)


def _joinable(record: Record) -> Record:
    if "chunk" in record and "start" not in check_document(record)["chunk"]:
        raise RecordError("bootstrap chunks cannot be joined", "give the whole document")
    return record


def _incomplete(group: _Group) -> Iterator[Item]:
    for item, record in group.values():
        place = record["chunk"]
        cause = f"only {len(group)} of the {place['count']} chunks of {place['of']} came"
        yield item.failing(RecordError(cause, "give every chunk, or leave out --by-document"))


def _whole(group: _Group) -> Iterator[Item]:
    chunks = [group[index][1] for index in sorted(group)]
    kinds = [(c["chunk"]["count"], stages(c), [name in c for name in ("text", *PER_TOKEN)]) for c in chunks]
    if kinds.count(kinds[0]) < len(kinds) or not {"text", "offsets"} <= chunks[0].keys():
        error = RecordError("the document's chunks were not all cut and prepared alike", "chunk it again")
        yield from (item.failing(error) for item, _ in group.values())
    else:
        yield Item(group[0][0].source, group[0][0].line, _join(chunks))


def _join(chunks: list[Record]) -> Record:
    fields: Record = {name: [] for name in PER_TOKEN if name in chunks[0]}
    texts, reached = [], 0
    for chunk in chunks:
        start = chunk["chunk"]["start"]
        overlap = max(0, reached - start)
        shifted = {**chunk, "offsets": [offset + start for offset in chunk["offsets"]]}
        for name, values in fields.items():
            values += shifted[name][bisect_left(chunk["offsets"], overlap) :]
        texts.append(chunk["text"][overlap:])
        reached = chunk["chunk"]["end"]
    first = chunks[0]
    whole = {"id": first["chunk"]["of"], "text": "".join(texts), **fields}
    return without(first, ["chunk"]) | whole | {"stylo": {"stages": without(stages(first), ["chunk"])}}
