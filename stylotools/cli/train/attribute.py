"""stylo-train attribute"""

from functools import partial
from itertools import chain, islice

import click

from stylotools.cli.options import POSITIVE, Inputs, input_options, refuse_with, seed_option
from stylotools.cli.process import command, without_torch
from stylotools.cli.text_options import Eliding, Tagging, eliding_options, tagging_options
from stylotools.cli.train.destination import Destination, destination_options, require_torch

_USUAL_KEEP: dict[str, int | str] = {"ngram": 50_000, "paper": 1000, "delta": "all"}
_OWN_FLAGS = {"paper": ["dev", "epochs", "vectors"], "delta": ["distance", "mfw"]}


@command(
    "attribute",
    "stylo-train attribute known/ -o model",
    "stylo-train attribute known/ --cross-validate 5 | stylo-score --table",
    "stylo-train attribute --arch paper --keep 5000 train.jsonl.gz -o model",
)
@click.option(
    "--arch",
    type=click.Choice(list(_USUAL_KEEP)),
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
    if arch == "paper":
        require_torch(tagging.device)
    else:
        without_torch()
    from stylotools.stream.filters import map_every
    from stylotools.stream.models import Model
    from stylotools.stream.records import Record, stages
    from stylotools.text.preparation import Preparation
    from stylotools.training import corpus
    from stylotools.training.attribute import AttributeSettings, cross_validate, train_attributor
    from stylotools.training.leaks import without_leaks
    from stylotools.training.progress import Progress

    items = inputs.pan_part("known").items()
    progress = destination.begin(optional=bool(folds))
    first = list(islice(items, 1))
    done = next(map_every(stages, first), {})
    tagger = tagging.load(progress.warn)
    usual_keep = done.get("elide", {}).get("keep", _USUAL_KEEP[arch])
    prepare = Preparation(tagger, eliding.load(tagger.tokeniser.lang, usual_keep))
    stage = partial(corpus.training_document, prepare)
    prepared = map_every(stage, chain(first, items), destination.jobs)
    documents = without_leaks(corpus.gather(progress.over(prepared, "reading", "documents")), progress)
    held_out = corpus.gather(inputs.other(dev).whole(stage, destination.jobs)) if dev else []
    chunked = done.get("chunk", {})
    tokens = size or (chunked["size"] if chunked.get("unit") == "tokens" else AttributeSettings.size)

    def train(texts: list[Record], progress: Progress) -> Model:
        if arch != "paper":
            return train_attributor(texts, prepare, AttributeSettings(arch, tokens, distance, mfw), progress)
        from stylotools.training.paper import PaperSettings, train_paper

        return train_paper(
            texts, held_out, prepare, PaperSettings(tokens, epochs, seed, vectors, tagging.device), progress
        )

    results = list(cross_validate(documents, partial(train, progress=Progress()), folds, progress)) if folds else None
    destination.save(train(documents, progress) if destination.output else None, results)
