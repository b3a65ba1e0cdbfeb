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
    from stylotools.training.progress import Progress


def require_torch() -> None:
    if find_spec("torch") is None:
        raise StyloError("this training needs torch", 'run pip install ".[train]" in the stylotools checkout')


@dataclass(frozen=True)
class Destination:
    output: str
    jobs: int
    progress: bool
    quiet: bool

    def begin(self) -> "Progress":
        """Find out now, not after the training, if the model could not be saved."""
        from stylotools.stream.models import check_replaceable
        from stylotools.training.progress import Progress

        check_replaceable(self.output)
        if self.quiet:
            return Progress()
        say = self.progress or sys.stderr.isatty()
        return Progress(bars=sys.stderr.isatty(), verbose=say, warn=complain)

    def save(self, model: "Model") -> None:
        from stylotools.evaluation.tables import render
        from stylotools.stream import files
        from stylotools.stream.records import encode

        model.save(self.output)
        summary = {
            "model": files.printable(self.output),
            **{key: model[key] for key in ("trained_on", "quality")},
        }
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
        required=True,
        help="The model's folder: new, empty, or an earlier model to replace.",
    ),
    jobs_option,
    click.option("--progress", is_flag=True, help="Show progress even if stderr is not a terminal."),
    quiet_option,
)
