"""Results one to a row, for a terminal or a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass

from stylotools.core.records import Record
from stylotools.core.results import Answer, Attribution

# Each column's width in a terminal. The columns of no fixed width come last there.
COLUMNS = {
    "attribute": {"id": 0, "predicted": 20, "probability": 11, "runner_up": 20, "reason": 0},
    "unmask": {"id": 0, "verdict": 9, "distance": 8, "known": 20, "reason": 0},
    "verify": {"id": 0, "verdict": 9, "log10_lr": 8, "posterior": 9, "known": 20, "reason": 0},
}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def known_name(answer: Answer) -> str | None:
    ids = answer.known_ids
    return answer.known_author or (f"{len(ids)} texts" if ids[1:] else ids[0] if ids else None)


def _cells(kind: str, record: Record) -> Record:
    if kind != "attribute":
        return record | {"known": known_name(Answer.parse(record))}
    if (result := Attribution.parse(record)).predicted is None:
        return record | {"probability": None, "runner_up": None}
    return record | {"probability": result.ranking[0].probability, "runner_up": result.ranking[1].author}


@dataclass(frozen=True)
class Csv:
    kind: str

    @property
    def header(self) -> bytes:
        return codecs.BOM_UTF8 + self._line(COLUMNS[self.kind])  # without the mark, Excel misreads accents

    def __call__(self, result: Record) -> bytes:
        return self._line(map(_cells(self.kind, result).get, COLUMNS[self.kind]))

    def _line(self, cells: Iterable[object]) -> bytes:
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(map(_as_text, cells))
        return line.getvalue().encode()


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")))
    cell = _CONTROL.sub(lambda found: ascii(found.group())[1:-1], cell) if isinstance(cell, str) else cell
    return f"'{cell}" if is_formula else cell


@dataclass(frozen=True)
class Table:
    kind: str

    @property
    def header(self) -> bytes:
        return self._line({name: name.upper() for name in COLUMNS[self.kind] if name != "reason"})

    def __call__(self, result: Record) -> bytes:
        return self._line(_cells(self.kind, result))

    def _line(self, cells: Record) -> bytes:
        fixed = [shown(cells.get(name)).ljust(width) for name, width in COLUMNS[self.kind].items() if width]
        reason = f"\n    {shown(cells['reason'])}" if cells.get("reason") else ""
        return ("  ".join([*fixed, shown(cells["id"])]) + reason + "\n").encode()


def shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    # A name could hold a line end or a terminal's escape code.
    return "-" if value is None else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value))


def dropped_passages(document: Record) -> bytes:
    lines = []
    for passage in document.get("dropped_passages", ()):
        lines += [f"{shown(document['id'])}: {passage['reason']}"]
        lines += [f"    {shown(line.expandtabs())}" for line in passage["text"].split("\n") if line.strip()]
    return "".join(line + "\n" for line in lines).encode()
