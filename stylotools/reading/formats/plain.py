"""Plain text."""

import re

from stylotools.core.errors import RecordError
from stylotools.reading.files import decode
from stylotools.reading.source import Source

_RECORD = re.compile(rb'\{"\w+": ?[^\n]*\}\r?(\n|\Z)')
_DISGUISES = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip archive, such as .docx", b"{\\rtf": "RTF"}


def read(source: Source) -> str:
    for start, kind in _DISGUISES.items():
        if source.data.startswith(start):
            raise RecordError(f"the file is {kind}, not plain text", "correct its name, or save it as text")
    if _RECORD.match(source.data):
        raise RecordError(
            "the file holds JSON records, not plain text", "end its name in .jsonl, or use --format jsonl"
        )
    return decode(source.data, source.encoding)
