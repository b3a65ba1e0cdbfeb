"""A JSON array of records or of texts."""

from collections.abc import Iterator

import orjson

from stylotools.core.errors import RecordError
from stylotools.core.records import decode_json, with_usual_names
from stylotools.reading.files import decode
from stylotools.reading.source import Row, Source


def read(source: Source) -> Iterator[Row]:
    try:
        found = decode_json(decode(source.data, source.encoding))
    except orjson.JSONDecodeError as error:
        raise RecordError(f"not valid JSON ({error})", "use --format jsonl if it has one object a line") from None
    for number, entry in enumerate(found if isinstance(found, list) else [found], 1):
        record = {source.fields.text: entry} if isinstance(entry, str) else entry
        try:
            if not isinstance(record, dict):
                raise RecordError("the entry is neither an object nor a text")
            yield number, with_usual_names(record)
        except RecordError as error:
            yield number, error
