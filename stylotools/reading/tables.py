"""A table's cells as records, one text a row."""

from collections.abc import Iterable, Iterator

from stylotools.core.errors import RecordError
from stylotools.reading.fields import Fields, column_name
from stylotools.reading.source import Row

Cells = tuple[int, list[str]]
HEADER_WITHIN = 30


def find_header(rows: list[Cells], fields: Fields) -> tuple[int, list[str]]:
    """The position and cells of the first row that names a needed column. Titles may stand above it."""
    for position, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        if any(column_name(cell) in fields.needed for cell in cells if len(cell) < 200):
            return position, [cell.strip() for cell in cells]
    return 0, []


def rows_of(sheets: list[list[Cells]], fields: Fields) -> Iterator[Row]:
    headed = [(rows, *find_header(rows, fields)) for rows in sheets]
    if not any(names for _, _, names in headed):
        remedy = "add that heading" + ("" if fields.lists_files else ", or name it with --text-field")
        raise RecordError(f"no column is headed '{fields.needed[0]}'", remedy)
    for rows, position, names in headed:
        folded = [column_name(name) for name in names if name]
        if twice := next((name for name in folded if folded.count(name) > 1), None):
            raise RecordError(f"two columns are headed '{twice}'", "rename one")
        yield from _body(rows[position + 1 :] if names else [], names, fields)


def _body(rows: Iterable[Cells], names: list[str], fields: Fields) -> Iterator[Row]:
    for number, cells in rows:
        filled = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell.strip()}
        if any(map(str.strip, cells[len(names) :])):
            yield number, RecordError("the row has more cells than the header", "put quotes around its text")
        elif not any(column_name(name) in fields.needed for name in filled):
            if any(map(str.strip, cells)):
                yield number, RecordError(f"the row's '{fields.needed[0]}' is empty", "fill it in or delete the row")
        elif [cell.strip() for cell in cells] != names:  # joined files repeat their header
            yield number, fields.of_row(filled)
