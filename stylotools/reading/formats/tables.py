"""One text a row: CSV, TSV, Excel and JSON arrays."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

import orjson

from stylotools.core.errors import RecordError
from stylotools.core.records import with_usual_names
from stylotools.reading.fields import Fields, column_name
from stylotools.reading.files import decode
from stylotools.reading.formats import Row, Source

_Cells = tuple[int, list[str]]
_HEADER_WITHIN = 30


def read_csv(source: Source) -> Iterator[Row]:
    return _delimited(source, ",;\t|")


def read_tsv(source: Source) -> Iterator[Row]:
    return _delimited(source, "\t")


def _delimited(source: Source, delimiters: str) -> Iterator[Row]:
    """The delimiter is the one that gives the widest header."""
    text = decode(source.data, source.encoding)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    starts = {each: list(islice(_split(text, each, strict=False), _HEADER_WITHIN)) for each in delimiters}
    widths = {each: len(_header(rows, source.fields)[1]) for each, rows in starts.items()}
    delimiter = max(widths, key=widths.__getitem__)
    try:
        rows = list(_split(text, delimiter))
    except RecordError:
        if delimiter != "\t":
            raise
        # Many programs write TSV without quoting, and then a quotation mark is only text.
        rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1)]
    return _records([rows], source.fields)


def _split(text: str, delimiter: str, strict: bool = True) -> Iterator[_Cells]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise RecordError(f"the row at line {start} has a stray quotation mark ({error})", "correct it") from None


def read_xlsx(source: Source) -> Iterator[Row]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    from stylotools.reading.formats.packages import checked_archive

    def shown(value: object) -> str:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return "" if value is None else unescape(str(value)).replace("\r\n", "\n")

    sheets, before = [], 0
    for sheet in load_workbook(checked_archive(source), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # type: ignore[union-attr, attr-defined, unused-ignore]
            rows = [(n, list(map(shown, row))) for n, row in enumerate(sheet.iter_rows(values_only=True), before + 1)]
            sheets.append(rows)
            before += len(rows)
    return _records(sheets, source.fields)


def _header(rows: list[_Cells], fields: Fields) -> tuple[int, list[str]]:
    """The position and cells of the first row that names a needed column. Titles may stand above it."""
    for position, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
        if any(column_name(cell) in fields.needed for cell in cells if len(cell) < 200):
            return position, [cell.strip() for cell in cells]
    return 0, []


def _records(sheets: list[list[_Cells]], fields: Fields) -> Iterator[Row]:
    headed = [(rows, *_header(rows, fields)) for rows in sheets]
    if not any(names for _, _, names in headed):
        remedy = "add that heading" + ("" if fields.lists_files else ", or name it with --text-field")
        raise RecordError(f"no column is headed '{fields.needed[0]}'", remedy)
    for rows, position, names in headed:
        folded = [column_name(name) for name in names if name]
        if twice := next((name for name in folded if folded.count(name) > 1), None):
            raise RecordError(f"two columns are headed '{twice}'", "rename one")
        yield from _body(rows[position + 1 :] if names else [], names, fields)


def _body(rows: Iterable[_Cells], names: list[str], fields: Fields) -> Iterator[Row]:
    for number, cells in rows:
        filled = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell.strip()}
        if any(map(str.strip, cells[len(names) :])):
            yield number, RecordError("the row has more cells than the header", "put quotes around its text")
        elif not any(column_name(name) in fields.needed for name in filled):
            if any(map(str.strip, cells)):
                yield number, RecordError(f"the row's '{fields.needed[0]}' is empty", "fill it in or delete the row")
        elif [cell.strip() for cell in cells] != names:  # joined files repeat their header
            yield number, fields.of_row(filled)


def read_json(source: Source) -> Iterator[Row]:
    try:
        found = orjson.loads(decode(source.data, source.encoding))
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
