"""stylo-train verify"""

from functools import partial

import click

from stylotools.cli.options import Inputs, input_options, seed_option
from stylotools.cli.process import command, without_torch
from stylotools.cli.text_options import Eliding, Tagging, eliding_options, tagging_options
from stylotools.cli.train.destination import Destination, destination_options


@command(
    "verify",
    "stylo-train verify archive/ -o campus",
    "stylo-train verify --lang es pairs.jsonl --truth truth.jsonl -o model",
)
@click.option("--truth", type=click.Path(), metavar="FILE", help="Take each pair's 'same' from here, by id.")
@click.option("--match", metavar="FIELD", help="Calibrate on different authors only where this field agrees.")
@click.option("--from-scratch", is_flag=True, help="Do not build on the bundled model, even where that would help.")
@eliding_options("all")
@seed_option
@tagging_options
@input_options
@destination_options
def verify(
    truth: str | None,
    match: str | None,
    from_scratch: bool,
    eliding: Eliding,
    seed: int,
    tagging: Tagging,
    inputs: Inputs,
    destination: Destination,
) -> None:
    """Fit a verifier to your own population, from labelled documents or labelled pairs.

    It needs at least eight authors, and does well with a few dozen who have several works each. It reports the
    error rates to expect, measured on authors that were held out.
    """
    without_torch()
    from stylotools.evaluation.truth import by_id
    from stylotools.stream.filters import map_every
    from stylotools.stream.models import Model
    from stylotools.text.preparation import Preparation
    from stylotools.training.corpus import compact
    from stylotools.training.verify import VerifySettings, train_verifier, training_record

    items = inputs.pan_part("known").items()
    progress = destination.begin()
    tagger = tagging.load(progress.warn)
    prepare = Preparation(tagger, eliding.load(tagger.tokeniser.lang, "all"))
    labels = by_id(inputs.plain(truth).whole(dict), "truth") if truth else {}
    prepared = map_every(partial(training_record, prepare, labels), items, destination.jobs)
    records = [
        record if "pair" in record else compact(record) for record in progress.over(prepared, "reading", "texts")
    ]
    base = None if from_scratch else Model.bundled("verify")
    destination.save(train_verifier(records, prepare, base, VerifySettings(match, seed, destination.jobs), progress))
