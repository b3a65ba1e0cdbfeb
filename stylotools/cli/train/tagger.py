"""stylo-train tagger"""

import click

from stylotools.cli.options import POSITIVE, Inputs, device_option, input_options, seed_option
from stylotools.cli.process import command
from stylotools.cli.train.destination import Destination, destination_options, require_torch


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
    require_torch(device)
    from stylotools.stream.filters import map_every
    from stylotools.text.taggers import SpacyTagger
    from stylotools.training.tagger import Teacher, train_tagger

    items = inputs.items()
    progress = destination.begin()
    teacher = Teacher(SpacyTagger(spacy), seed)
    destination.save(train_tagger(map_every(teacher, items, destination.jobs), teacher, epochs, progress, device))
