"""Excel before 2007."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from stylotools.reading.source import Row, Source
from stylotools.reading.tables import Sheet, filled, rows_of, shown


def _text(cell: Any, date_mode: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_DATE:
        return str(xlrd.xldate_as_datetime(cell.value, date_mode))
    return shown(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value).replace("\r\n", "\n")


def read(source: Source) -> Iterator[Row]:
    # Its log would go to stdout, among the records.
    book = xlrd.open_workbook(file_contents=source.data, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    sheets = [
        Sheet(
            [(n, filled([_text(cell, book.datemode) for cell in row])) for n, row in enumerate(sheet.get_rows(), 1)],
            sheet.name,
            [(top + 1, bottom, left, right - 1) for top, bottom, left, right in sheet.merged_cells],
        )
        for sheet in book.sheets()
        if not sheet.visibility
    ]
    return rows_of(sheets, source.fields)
