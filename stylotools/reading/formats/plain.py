"""Plain text and Markdown."""

import re

from stylotools.core.errors import RecordError
from stylotools.reading.files import decode
from stylotools.reading.formats import Source

_FRONT_MATTER = re.compile(r"\A---\n\w[\w -]*:.*?\n(---|\.\.\.)\n", re.DOTALL)
_RECORD = re.compile(rb'\{"\w+": ?[^\n]*\}\r?(\n|\Z)')
_DISGUISES = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip archive, such as .docx", b"{\\rtf": "RTF"}


def read_text(source: Source) -> str:
    for start, kind in _DISGUISES.items():
        if source.data.startswith(start):
            raise RecordError(f"the file is {kind}, not plain text", "correct its name, or save it as text")
    if _RECORD.match(source.data):
        raise RecordError(
            "the file holds JSON records, not plain text", "end its name in .jsonl, or use --format jsonl"
        )
    return decode(source.data, source.encoding)


def read_markdown(source: Source) -> str:
    from markdown_it import MarkdownIt

    from stylotools.reading.formats.markup import html_text

    # Prose is often indented, so only fenced blocks count as code.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("code")
    return html_text(parser.render(_FRONT_MATTER.sub("", read_text(source))), also_skipped={"pre"})
