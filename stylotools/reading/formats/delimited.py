"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from stylotools.core.errors import RecordError
from stylotools.reading.files import decode
from stylotools.reading.source import Row, Source
from stylotools.reading.tables import HEADER_WITHIN, Cells, find_header, rows_of


def read_csv(source: Source) -> Iterator[Row]:
    return _delimited(source, ",;\t|")


def read_tsv(source: Source) -> Iterator[Row]:
    return _delimited(source, "\t")


def _delimited(source: Source, delimiters: str) -> Iterator[Row]:
    """The delimiter is the one that gives the widest header."""
    text = decode(source.data, source.encoding)
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    starts = {each: list(islice(_split(text, each, strict=False), HEADER_WITHIN)) for each in delimiters}
    widths = {each: len(find_header(rows, source.fields)[1]) for each, rows in starts.items()}
    delimiter = max(widths, key=widths.__getitem__)
    try:
        rows = list(_split(text, delimiter))
    except RecordError:
        if delimiter != "\t":
            raise
        # Many programs write TSV without quoting, and then a quotation mark is only text.
        rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1)]
    return rows_of([rows], source.fields)


def _split(text: str, delimiter: str, strict: bool = True) -> Iterator[Cells]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise RecordError(f"the row at line {start} has a stray quotation mark ({error})", "correct it") from None
