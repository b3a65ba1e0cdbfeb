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


MANUAL = {
    "OUTPUT": "The model is a folder with a readable model.json. One record on standard output says what it was "
    "trained on and how well it did on held-out data. Training holds all its input in memory.",
    "FIELDS": {
        "model": "The folder.",
        "trained_on": "How many authors, works, documents, tokens or pairs there were.",
        "quality": "The figures on held-out data, and their `method`. For attribution, `not_validated` and "
        "`little_text` name the authors whose results deserve least trust. For verification, `whole_texts` and "
        "`by_length` give the error rates and the share answered to expect.",
    },
}


def main() -> None:
    run(train, trains=True)
