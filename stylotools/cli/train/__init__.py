"""stylo-train, with one module for each kind of model."""

import click

from stylotools.cli.process import CONTEXT, run, version_option
from stylotools.cli.train.attribute import attribute
from stylotools.cli.train.tagger import tagger
from stylotools.cli.train.unmask import unmask
from stylotools.cli.train.verify import verify


@click.group(
    "stylo-train",
    commands=[attribute, unmask, verify, tagger],
    context_settings=CONTEXT,
    epilog="\b\nExamples:\n  stylo-train attribute known/ -o model\n  stylo-train attribute --help",
)
@version_option
def train() -> None:
    """Fit a model and write it as a folder.

    Any bad record stops the run, and the folder is written only on success. stylo-read --summary names all the
    bad files at once.
    """


def main() -> None:
    run(train, trains=True)
