"""What every kind of training shares: where the model goes, and what is said on the way."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from stylotools.cli.options import group, jobs_option, quiet_option
from stylotools.cli.process import complain

if TYPE_CHECKING:
    from stylotools.core.records import Record


@dataclass(frozen=True)
class Destination:
    output: str | None
    jobs: int
    progress: bool
    quiet: bool

    @property
    def folder(self) -> str:
        if not self.output:
            raise click.UsageError("name the model's folder with -o")
        return self.output

    @property
    def running(self) -> dict[str, Any]:
        """The arguments that every training function takes."""
        from stylotools.api import Progress

        on_terminal = sys.stderr.isatty()
        progress = Progress() if self.quiet else Progress(on_terminal, self.progress or on_terminal, complain)
        return {"jobs": self.jobs, "progress": progress}

    def show(self, summary: "Record") -> None:
        from stylotools.core.records import encode
        from stylotools.report.metric_tables import render

        if not self.quiet:
            sys.stdout.buffer.write(render(summary).encode() if sys.stdout.isatty() else encode(summary))


destination_options = group(
    "destination",
    Destination,
    click.option(
        "-o",
        "--output",
        type=click.Path(),
        metavar="DIR",
        help="The model's folder: new, empty, or an earlier model to replace.",
    ),
    jobs_option,
    click.option("--progress", is_flag=True, help="Show progress even if stderr is not a terminal."),
    quiet_option,
)
