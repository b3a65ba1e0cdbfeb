"""The record format: what each field must hold, and the helpers every stage shares."""

import json
import unicodedata
from collections.abc import Iterable
from typing import Any

import orjson

from stylotools import __version__
from stylotools.core.errors import RecordError

# JSON as it comes and goes. Inside, documents, pairs and results have their own types.
Record = dict[str, Any]

PER_TOKEN = ("tokens", "offsets", "pos", "elided")
BULKY = ("text", "pair", *PER_TOKEN)
MAIN_FIELDS = ("text", "id", "author")
_NAMES = ("id", "author", "claimed_author", "work")


def encode(record: object) -> bytes:
    try:
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:
        if not _is_beyond_64_bits(record):
            raise
        return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def decode_json(source: bytes | str) -> Any:
    """orjson is quick, but it makes a float of an integer that needs more than 64 bits."""
    found = orjson.loads(source)
    return json.loads(source) if _is_beyond_64_bits(found) else found


def _is_beyond_64_bits(value: Any) -> bool:
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            waiting += (own for name, own in value.items() if name not in PER_TOKEN)
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, int | float) and abs(value) >= 2**63:
            return True
    return False


def wrong_field(name: str, meaning: str) -> RecordError:
    return RecordError(f"'{name}' must be {meaning}", "correct it, or rename it if it is a field of your own")


def is_list_of(value: object, *types: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(types)


def plain_name(author: str) -> str:
    """A stray space, or the decomposed accents of macOS, must not make one author two."""
    return " ".join(unicodedata.normalize("NFC", author).split())


def check_labels(record: Record) -> Record:
    """Check the small fields that any kind of record may have. Whole numbers as names become strings."""
    for name in _NAMES:
        value = record.get(name)
        if type(value) is int:
            record = {**record, name: str(value)}
        elif value is not None and not (isinstance(value, str) and value.strip()):
            raise wrong_field(name, "a string that is not blank")
        elif value and name.endswith("author") and (plain := plain_name(value)) != value:
            record = {**record, name: plain}
    if not isinstance(record.get("same"), bool | None):
        raise wrong_field("same", "true or false")
    if "chunk" in record and not _is_chunk(record["chunk"]):
        raise wrong_field("chunk", "an object with of, index and count, as stylo-chunk writes it")
    if "stylo" in record and not _is_provenance(record["stylo"]):
        raise wrong_field("stylo", "the provenance that these commands write")
    return record


def _is_chunk(chunk: Any) -> bool:
    return (
        isinstance(chunk, dict)
        and isinstance(chunk.get("of"), str)
        and is_list_of([chunk.get(key) for key in ("index", "count")], int)
        and 0 <= chunk["index"] < chunk["count"]
        and is_list_of([chunk.get(key, 0) for key in ("start", "end")], int)
        and ("start" in chunk) == ("end" in chunk)
    )


def _is_provenance(stylo: Any) -> bool:
    done = stylo.get("stages") if isinstance(stylo, dict) else None
    return isinstance(done, dict) and is_list_of(list(done.values()), dict)


def stages(record: Record) -> dict[str, Record]:
    """The stages a record has been through, each with its settings."""
    return dict(record.get("stylo", {}).get("stages", {}))


def with_stage(record: Record, stage: str, **settings: object) -> Record:
    """The record with more said of one stage. A setting of None is taken away, and so is a stage that has none."""
    if not _is_provenance(stylo := record.get("stylo", {"stages": {}})):
        return record
    own = {name: value for name, value in (stylo["stages"].get(stage, {}) | settings).items() if value is not None}
    done = stylo["stages"] | {stage: own} if own else without(stylo["stages"], [stage])
    return record | {"stylo": stylo | {"stages": done}} if done else without(record, ["stylo"])


def without(record: Record, names: Iterable[str]) -> Record:
    dropped = set(names)
    return {name: value for name, value in record.items() if name not in dropped}


def describe(settings: Record) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items())


def signature(model_hash: str, settings: Record) -> str:
    """What is needed, beside the text, to get a result again."""
    return "|".join(f"{k}:{v}" for k, v in {"version": __version__, "model": model_hash, **settings}.items())


def refuse_overwriting(record: Record, result_fields: Iterable[str]) -> None:
    for name in result_fields:
        if name in record:
            raise RecordError(f"the record's own field '{name}' would be lost in the result", "rename it")


def with_usual_names(record: Record) -> Record:
    """`Author` serves for `author`, and likewise `text` and `id`, unless the record has both."""
    odd = {name: name.lower() for name in record if name.lower() in MAIN_FIELDS and name.lower() not in record}
    if len(set(odd.values())) < len(odd):
        raise RecordError(f"the fields {', '.join(odd)} differ only in case", "rename one")
    return {odd.get(name, name): value for name, value in record.items()} if odd else record


def rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 6)


def ratio(part: float, whole: float) -> float | None:
    return rounded(part / whole) if whole else None
