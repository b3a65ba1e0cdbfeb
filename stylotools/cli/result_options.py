"""The flags of the three commands that give results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from stylotools.cli.options import Outputs, group, refuse_with
from stylotools.core.errors import MisuseError

if TYPE_CHECKING:
    from stylotools.core.records import Record
    from stylotools.runtime.filters import Stage
    from stylotools.runtime.items import Item


@dataclass(frozen=True)
class Results:
    explain: bool
    table: bool
    csv: bool

    def __post_init__(self) -> None:
        if self.table or self.csv:
            refuse_with(*(("--table", "csv") if self.table else ("--csv",)), "explain")

    def run(
        self,
        kind: str,
        outputs: Outputs,
        stage: "Stage",
        items: Iterator["Item"],
        model: str,
        context: Callable[["Record"], bytes] | None = None,
    ) -> int:
        from stylotools.report.rows import Csv, Table

        name = (outputs.output or "").lower()
        if name.endswith((".html", ".xlsx")) or (name.endswith(".csv") and not self.csv):
            raise MisuseError(f"{outputs.output} would not be what its name says", "use --csv, or pipe to stylo-report")
        rows = Table(kind) if self.table else Csv(kind) if self.csv else None
        header = rows.header if rows else b""
        return outputs.run(stage, items, rows, header, model=model, context=context, always_journal=True)


result_options = group(
    "results",
    Results,
    click.option(
        "--explain", is_flag=True, help="Add the patterns and passages that weighed most. Not with --table or --csv."
    ),
    click.option("--table", is_flag=True, help="Print a table for people, not records."),
    click.option("--csv", is_flag=True, help="Print CSV for a spreadsheet, not records."),
)
