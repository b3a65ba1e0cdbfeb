"""stylo-train attribute"""

import sys
from typing import Any

import click

from stylotools.cli.options import POSITIVE, Inputs, input_options, refuse_with, seed_option
from stylotools.cli.process import command, without_torch
from stylotools.cli.text_options import Eliding, Tagging, eliding_options, tagging_options
from stylotools.cli.train.destination import Destination, destination_options

_OWN_FLAGS = {"paper": ["dev", "epochs", "vectors"], "delta": ["distance", "mfw"]}


@command(
    "attribute",
    "stylo-train attribute known/ -o model",
    "stylo-train attribute known/ --cross-validate 5 | stylo-score --table",
    "stylo-train attribute --arch paper --keep 5000 train.jsonl.gz -o model",
)
@click.option(
    "--arch",
    type=click.Choice(["ngram", "paper", "delta"]),
    default="ngram",
    show_default=True,
    help="ngram: the most accurate. paper: the CNN of Hitschler et al. delta: Burrows's or Cosine Delta.",
)
@eliding_options("as the records were elided, or 50000; paper: 1000; delta: all")
@click.option("--size", type=POSITIVE, metavar="N", help="Tokens in a segment.  [default: 1500, or as chunked]")
@click.option(
    "--cross-validate",
    "folds",
    type=click.IntRange(min=2),
    metavar="K",
    help="Print an attribution for each document, made with its work held out in one of K folds. -o is then optional.",
)
@click.option(
    "--distance", type=click.Choice(["cosine", "burrows"]), default="cosine", show_default=True, help="delta: which."
)
@click.option("--mfw", type=POSITIVE, default=1000, show_default=True, metavar="N", help="delta: words counted.")
@click.option("--dev", type=click.Path(), metavar="PATH", help="paper: labelled documents that choose the best epoch.")
@click.option(
    "--epochs", type=POSITIVE, default=50, show_default=True, metavar="N", help="paper: passes over the data."
)
@click.option("--vectors", metavar="FILE_OR_PIPELINE", help="paper: word vectors from word2vec or spaCy.")
@seed_option
@tagging_options
@input_options
@destination_options
def attribute(
    arch: str,
    eliding: Eliding,
    size: int | None,
    folds: int | None,
    distance: str,
    mfw: int,
    dev: str | None,
    epochs: int,
    vectors: str | None,
    seed: int,
    tagging: Tagging,
    inputs: Inputs,
    destination: Destination,
) -> None:
    """Learn to tell authors apart from documents labelled with theirs.

    Accuracy is measured, and probabilities are calibrated, on whole works held out from the authors who have several.
    The model is then fitted on everything.
    """
    refuse_with(f"--arch {arch}", *(flag for other, flags in _OWN_FLAGS.items() if other != arch for flag in flags))
    if arch != "paper":
        without_torch()
    from stylotools import api
    from stylotools.core.records import encode

    items = inputs.pan_part("known").items()
    settings: dict[str, Any] = {"arch": arch, "text": tagging.settings(eliding), "size": size, "seed": seed}
    settings |= {"distance": distance, "mfw": mfw, "epochs": epochs, "vectors": vectors, **destination.running}
    settings["dev"] = inputs.other(dev).items() if dev else None
    if folds:
        sys.stdout.buffer.writelines(map(encode, api.cross_validate(items, folds, destination.output, **settings)))
    else:
        destination.show(api.train_attribute(items, destination.folder, **settings))
