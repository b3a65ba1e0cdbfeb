"""Excel."""

import warnings
from collections.abc import Iterator

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from stylotools.reading.archives import checked_archive
from stylotools.reading.source import Row, Source
from stylotools.reading.tables import Cells, rows_of


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n")


def _sheets(source: Source) -> Iterator[list[Cells]]:
    before = 0
    for sheet in load_workbook(checked_archive(source), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # type: ignore[union-attr, attr-defined, unused-ignore]
            rows = [(n, list(map(_shown, row))) for n, row in enumerate(sheet.iter_rows(values_only=True), before + 1)]
            before += len(rows)
            yield rows


def read(source: Source) -> Iterator[Row]:
    with warnings.catch_warnings():
        # It warns of the styles and extensions that saving would lose, and nothing is saved.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        return rows_of(list(_sheets(source)), source.fields)
