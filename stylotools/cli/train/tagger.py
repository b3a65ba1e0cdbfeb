"""stylo-train tagger"""

import click

from stylotools.cli.options import POSITIVE, Inputs, device_option, input_options, seed_option
from stylotools.cli.process import command
from stylotools.cli.train.destination import Destination, destination_options


@command("tagger", "stylo-train tagger --spacy en_core_web_md books/ -j 4 -o tagger")
@click.option("--spacy", metavar="NAME_OR_DIR", required=True, help="The spaCy pipeline that teaches.")
@click.option("--epochs", type=POSITIVE, default=3, show_default=True, metavar="N", help="Passes over the data.")
@seed_option
@device_option
@input_options
@destination_options
def tagger(spacy: str, epochs: int, seed: int, device: str, inputs: Inputs, destination: Destination) -> None:
    """Distil a spaCy pipeline's tagger into a small, fast CNN.

    The texts need no labels; a few million words are enough.
    """
    from stylotools import api

    summary = api.train_tagger(
        inputs.items(), destination.folder, spacy=spacy, epochs=epochs, seed=seed, device=device, **destination.running
    )
    destination.show(summary)
