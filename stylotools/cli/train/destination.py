"""What every kind of training shares: where the model goes, and what is said on the way."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from stylotools.cli.options import group, jobs_option, quiet_option
from stylotools.cli.process import complain
from stylotools.errors import StyloError

if TYPE_CHECKING:
    from stylotools.stream.models import Model
    from stylotools.stream.records import Record
    from stylotools.training.progress import Progress


def require_torch(device: str) -> None:
    if find_spec("torch") is None:
        raise StyloError("this training needs torch", 'run pip install ".[train]" in the stylotools checkout')
    from stylotools.training.devices import check_device

    check_device(device)


@dataclass(frozen=True)
class Destination:
    output: str | None
    jobs: int
    progress: bool
    quiet: bool

    def begin(self, optional: bool = False) -> "Progress":
        """Find out now, not after the training, if the model could not be saved."""
        from stylotools.stream.models import check_replaceable
        from stylotools.training.progress import Progress

        if self.output:
            check_replaceable(self.output)
        elif not optional:
            raise click.UsageError("name the model's folder with -o")
        if self.quiet:
            return Progress()
        say = self.progress or sys.stderr.isatty()
        return Progress(bars=sys.stderr.isatty(), verbose=say, warn=complain)

    def save(self, model: "Model | None", results: "list[Record] | None" = None) -> None:
        """Write the model, and print the results or, if there are none, its summary."""
        from stylotools.report.tables import render
        from stylotools.stream import files
        from stylotools.stream.records import encode

        if model and self.output:
            model.save(self.output)
            if not (results or self.quiet):
                summary = {"model": files.printable(self.output), **{k: model[k] for k in ("trained_on", "quality")}}
                sys.stdout.buffer.write(render(summary).encode() if sys.stdout.isatty() else encode(summary))
        sys.stdout.buffer.writelines(map(encode, results or ()))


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
