"""One input, and where it came from."""

from dataclasses import dataclass, replace

import orjson

from stylotools.core.errors import RecordError
from stylotools.core.records import Record, check_labels, decode_json, with_usual_names


@dataclass(frozen=True)
class Item:
    """Lines stay unparsed so that workers share the parsing."""

    source: str
    line: int | None
    content: bytes | Record
    error: RecordError | None = None
    # From a journal: the key to store this input's result under, or the result that it already has.
    key: bytes | None = None
    done: bytes | None = None

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    def record(self) -> Record:
        if self.error:
            raise self.error
        record = _parse(self.content) if isinstance(self.content, bytes) else self.content
        if record.get("id") is None:
            record = {**record, "id": self.place}
        return check_labels(record)

    def failing(self, error: RecordError) -> "Item":
        return replace(self, error=error)

    def original(self) -> Record | None:
        """The record as it came, if it can be parsed at all."""
        try:
            return _parse(self.content) if isinstance(self.content, bytes) else self.content or None
        except RecordError:
            return None


def _parse(line: bytes) -> Record:
    try:
        record = decode_json(line)
    except orjson.JSONDecodeError as error:
        raise RecordError(
            f"not valid JSON ({error.msg}, column {error.colno})",
            "give one JSON object a line in UTF-8, or use --format text for plain text",
        ) from None
    if not isinstance(record, dict):
        raise RecordError("the line is not a JSON object", "give one object a line (jq -c '.[]' unpacks a list)")
    return with_usual_names(record)
