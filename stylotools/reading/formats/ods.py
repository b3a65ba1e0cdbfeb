"""OpenDocument spreadsheets."""

from collections.abc import Iterator

from stylotools.core.errors import RecordError
from stylotools.reading.dropped import MARKUP, Dropped
from stylotools.reading.formats.odt import opened
from stylotools.reading.markup import LINE, Element, Markup, attribute, name_of, xml_contents
from stylotools.reading.source import Row, Source
from stylotools.reading.tables import Sheet, rows_of

_MARKS = {"p": LINE, "line-break": LINE, "s": " ", "tab": " "}
_CELL = Markup(
    xml_contents,
    lambda part: MARKUP if name_of(part) == "annotation" else None,
    lambda part: _MARKS.get(name_of(part), ""),
)
# What a cell costs in memory beside its text, as a repeat count makes any number of them from a few bytes.
_BYTES_A_CELL = 100


def _count(element: Element, name: str) -> int:
    return max(1, int(attribute(element, f"number-{name}") or 1))


def _text(cell: Element) -> str:
    """Each paragraph is a line, and an empty one a blank line."""
    return "\n".join(_CELL.prose(line, Dropped()) for line in cell.iterchildren("{*}p"))


class _Sheets:
    def __init__(self, most_bytes: int) -> None:
        self._most, self._used = most_bytes, 0

    def _spend(self, text: str, copies: int) -> None:
        self._used += (len(text) + _BYTES_A_CELL) * copies
        if self._used > self._most:
            raise RecordError(f"the sheet expands to over {self._most // 10**6} MB", "split it, or raise --max-mb")

    def __call__(self, table: Element) -> Sheet:
        sheet, number = Sheet([], attribute(table, "name") or ""), 1
        for row in table.iter("{*}table-row"):
            cells, column, copies = dict[int, str](), 0, _count(row, "rows-repeated")
            for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
                width = _count(cell, "columns-repeated")
                if name_of(cell) == "table-cell" and (text := _text(cell)).strip():
                    self._spend(text, width * copies)
                    cells |= dict.fromkeys(range(column, column + width), text)
                    sheet.merged.append((number, number + _count(cell, "rows-spanned") - 1, column, column))
                column += width
            sheet.rows.extend((number + copy, dict(cells)) for copy in range(copies if cells else 0))
            number += copies
        return sheet


def read(source: Source) -> Iterator[Row]:
    _, body = opened(source, "spreadsheet")
    styles = body.getroottree().iter("{*}table-properties")
    hidden = {attribute(each.getparent(), "name") for each in styles if attribute(each, "display") == "false"}
    tables = (table for table in body.iterchildren("{*}table") if attribute(table, "style-name") not in hidden)
    return rows_of(list(map(_Sheets(source.most_bytes), tables)), source.fields)
