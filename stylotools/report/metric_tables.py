"""Metrics as plain-text tables for people."""

from collections.abc import Iterator

from stylotools.core.records import Record
from stylotools.report.rows import shown

_LEVELS = ("segments", "documents")


def _cell(value: object) -> str:
    if isinstance(value, list):
        return (", " if isinstance(value[0], str) else " to ").join(map(shown, value))
    return shown(value)


def _aligned(rows: list[list[object]]) -> str:
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells)
    return "".join(line + "\n" for line in lines)


def _flat(figures: Record, prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name} ")
        else:
            yield prefix + name, value


def _is_table(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def render(metrics: Record) -> str:
    levels = {name: dict(_flat(metrics[name])) for name in _LEVELS if isinstance(metrics.get(name), dict)}
    rest: Record = dict(
        _flat(
            {
                name: value
                for name, value in metrics.items()
                if name not in ("task", *levels) and (value is not None or name not in _LEVELS)
            }
        )
    )
    tables: list[list[list[object]]] = []
    if levels:
        names = dict.fromkeys(name for level in reversed(levels.values()) for name in level)
        tables.append([["", *levels], *([name, *(level.get(name) for level in levels.values())] for name in names)])
    tables.append([[name, value] for name, value in rest.items() if not _is_table(value)])
    sections = [_aligned(table) for table in tables if table]
    for name, rows in rest.items():
        if rows and _is_table(rows):
            sections.append(f"{name}:\n" + _aligned([[*rows[0]], *([*row.values()] for row in rows)]))
    return "\n".join(sections)
