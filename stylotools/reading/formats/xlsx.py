"""Excel."""

import warnings
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from stylotools.reading.archives import checked_archive
from stylotools.reading.source import Row, Source
from stylotools.reading.tables import UNCALCULATED, Sheet, rows_of, shown


class _Parser(WorkSheetParser):
    """It gives only the cells that a row has, where the public reader pads rows to their last formatted column."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if cell["value"] is None and element.find("{*}f") is not None and element.get("t") != "str":
            cell["value"] = UNCALCULATED
        return cell


def _text(value: object) -> str:
    """An emoji is escaped as its two halves."""
    return unescape(shown(value)).encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\r\n", "\n")


def _sheet(book: Any, sheet: Any) -> Sheet:
    with sheet._get_source() as xml:
        parser = _Parser(xml, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        rows = [
            (number, {cell["column"]: text for cell in cells if (text := _text(cell["value"])).strip()})
            for number, cells in parser.parse()
        ]
    ranges: list[Any] = [range_boundaries(each.ref) for each in getattr(parser.merged_cells, "mergeCell", ())]
    return Sheet(rows, sheet.title, [(top, bottom, left, right) for left, top, right, bottom in ranges])


def read(source: Source) -> Iterator[Row]:
    with warnings.catch_warnings():
        # It warns of the styles and extensions that saving would lose, and nothing is saved.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        book = load_workbook(checked_archive(source), read_only=True, data_only=True)
        return rows_of([_sheet(book, each) for each in book.worksheets if each.sheet_state == "visible"], source.fields)
