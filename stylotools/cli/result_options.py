"""The flags of the commands that give results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from stylotools.cli.options import Outputs, given, group, refuse_with
from stylotools.core.errors import MisuseError
from stylotools.reading.files import printable

if TYPE_CHECKING:
    from stylotools.api.exploring import Survey
    from stylotools.core.records import Record
    from stylotools.report.rows import Csv, Table
    from stylotools.runtime.filters import Stage
    from stylotools.runtime.items import Item


# What a report needs to give the command again, and cannot learn from a signature.
_NOTED = ("model", "reference", "spacy", "encoding", "labels", "metadata", "scrub", "text_field", "author_field")


@dataclass(frozen=True)
class Results:
    table: bool
    csv: bool
    explain: bool = False

    def __post_init__(self) -> None:
        if self.table or self.csv:
            refuse_with(*(("--table", "csv") if self.table else ("--csv",)), "explain")

    def _rows(self, kind: str, outputs: Outputs) -> "Table | Csv | None":
        from stylotools.report.rows import Csv, Table

        name = (outputs.output or "").lower()
        if name.endswith((".html", ".xlsx", ".pdf", ".svg", ".png")) or (name.endswith(".csv") and not self.csv):
            raise MisuseError(f"{outputs.output} would not be what its name says", "use --csv, or pipe to stylo-report")
        return Table(kind) if self.table else Csv(kind) if self.csv else None

    def run(
        self,
        kind: str,
        outputs: Outputs,
        stage: "Stage",
        items: Iterator["Item"],
        model: str,
        context: Callable[["Record"], bytes] | None = None,
    ) -> int:
        rows, flags = self._rows(kind, outputs), _noted_flags() if self.explain else None

        def noted(record: "Record") -> Iterator["Record"]:
            return (each | {"stylo": each["stylo"] | {"flags": flags}} for each in stage(record))

        header = rows.header if rows else b""
        return outputs.run(
            noted if flags else stage, items, rows, header, model=model, context=context, always_journal=True
        )

    def survey(self, kind: str, outputs: Outputs, survey: "Survey", items: Iterator["Item"]) -> int:
        from stylotools.report.rows import summary_of

        rows, limited = self._rows(kind, outputs), iter(survey.limited(items))
        if rows is None:
            return outputs.run_on_all(survey.read, survey.combine, limited)

        def table(found: "Record") -> bytes:
            return b"".join([rows.header, *map(rows, found["rows"]), summary_of(found["rows"]) if self.table else b""])

        return outputs.run_on_all(survey.read, lambda texts: [{"rows": survey.combine(texts)}], limited, table)


def _noted_flags() -> list[str]:
    values, flags = click.get_current_context().params, []
    for flag in given(*_NOTED):
        value = values[flag[2:].replace("-", "_")]
        flags += [
            part for each in (value if isinstance(value, tuple) else [value]) for part in (flag, printable(str(each)))
        ]
    return flags


_AS_ROWS = (
    click.option("--table", is_flag=True, help="Print a table for people, not records."),
    click.option("--csv", is_flag=True, help="Print CSV for a spreadsheet, not records."),
)
table_options = group("results", Results, *_AS_ROWS)
result_options = group(
    "results",
    Results,
    click.option(
        "--explain", is_flag=True, help="Add the patterns and passages that weighed most. Not with --table or --csv."
    ),
    *_AS_ROWS,
)
