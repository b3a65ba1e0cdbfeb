"""stylo-train attribute"""

from functools import partial
from itertools import chain, islice

import click

from stylotools.cli.options import POSITIVE, Inputs, input_options, seed_option
from stylotools.cli.process import command
from stylotools.cli.text_options import Eliding, Tagging, eliding_options, tagging_options
from stylotools.cli.train.destination import Destination, destination_options, require_torch


@command(
    "attribute",
    "stylo-train attribute known/ -o model",
    "stylo-train attribute --arch paper --keep 5000 train.jsonl.gz -o model",
)
@click.option("--arch", type=click.Choice(["paper"]), default="paper", help="paper: the CNN of Hitschler et al.")
@eliding_options("1000, or as the records were elided")
@click.option("--size", type=POSITIVE, metavar="N", help="Tokens in a segment.  [default: 1500, or as chunked]")
@click.option("--dev", type=click.Path(), metavar="PATH", help="Labelled documents that choose the best epoch.")
@click.option("--epochs", type=POSITIVE, default=50, show_default=True, metavar="N", help="Passes over the data.")
@click.option("--vectors", metavar="FILE_OR_PIPELINE", help="Word vectors from word2vec or spaCy, not random ones.")
@seed_option
@tagging_options
@input_options
@destination_options
def attribute(
    arch: str,
    eliding: Eliding,
    size: int | None,
    dev: str | None,
    epochs: int,
    vectors: str | None,
    seed: int,
    tagging: Tagging,
    inputs: Inputs,
    destination: Destination,
) -> None:
    """Learn to tell authors apart from documents labelled with theirs."""
    require_torch()
    from stylotools.stream.filters import map_every
    from stylotools.stream.records import stages
    from stylotools.text.preparation import Preparation
    from stylotools.training import corpus
    from stylotools.training.paper import PaperSettings, train_paper

    items = inputs.items()
    progress = destination.begin()
    first = list(islice(items, 1))
    done = next(map_every(stages, first), {})
    tagger = tagging.load()
    prepare = Preparation(tagger, eliding.load(tagger.tokeniser.lang, done.get("elide", {}).get("keep", 1000)))
    stage = partial(corpus.training_document, prepare)
    prepared = map_every(stage, chain(first, items), destination.jobs)
    documents = corpus.gather(progress.over(prepared, "reading", "documents"))
    held_out = corpus.gather(inputs.other(dev).whole(stage, destination.jobs)) if dev else []
    chunked = done.get("chunk", {})
    size = size or (chunked["size"] if chunked.get("unit") == "tokens" else PaperSettings.size)
    destination.save(train_paper(documents, held_out, prepare, PaperSettings(size, epochs, seed, vectors), progress))
