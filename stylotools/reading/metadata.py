"""A table that gives authors and other fields for files."""

import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

from stylotools.core.errors import RecordError, StyloError
from stylotools.core.records import Record, without
from stylotools.reading.fields import FILE_COLUMNS, column_name
from stylotools.runtime.items import Item


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(unicodedata.normalize("NFC", path.strip()).replace("\\", "/")).parts


class Metadata:
    """A row names its file by any ending of its path, with or without the extension."""

    def __init__(self, rows: Iterable[Item]) -> None:
        self._rows: dict[tuple[str, ...], Record] = {}
        for row in rows:
            if row.error:
                raise StyloError(f"{row.place}: {row.error}")
            fields = row.original() or {}
            headings = {column_name(name): name for name in fields}
            column = next((headings[name] for name in (*FILE_COLUMNS[1:], "id") if name in headings), None)
            if column is None:
                raise StyloError(f"{row.place}: the row names no file", "give it a 'file' or an 'id'")
            if (key := _parts(str(fields[column]))) in self._rows:
                raise StyloError(f"{row.place}: {fields[column]} is listed twice", "delete one row")
            self._rows[key] = without(fields, [column, "text"])

    def about(self, name: str) -> Record:
        parts = _parts(name)
        for start in range(len(parts)):
            for key in (parts[start:], (*parts[start:-1], PurePosixPath(name).stem)):
                if (row := self._rows.get(_parts("/".join(key)))) is not None:
                    return row
        raise RecordError("it has no row in the --metadata table", "add one")
