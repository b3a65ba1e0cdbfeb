"""stylo-train unmask"""

from functools import partial

import click

from stylotools.cli.options import Inputs, input_options, seed_option
from stylotools.cli.process import command, without_torch
from stylotools.cli.text_options import lang_option
from stylotools.cli.train.destination import Destination, destination_options
from stylotools.cli.unmask_options import CurveFlags, curve_options, length_option


@command(
    "unmask",
    "stylo-pair known/ | stylo-train unmask -o model",
    "stylo-train unmask curves.jsonl -o model",
)
@click.option("--truth", type=click.Path(), metavar="FILE", help="Take each pair's 'same' from here, by id.")
@curve_options
@length_option("the median length of the sides")
@lang_option
@seed_option
@input_options
@destination_options
def unmask(
    truth: str | None,
    flags: CurveFlags,
    length: int | None,
    lang: str | None,
    seed: int,
    inputs: Inputs,
    destination: Destination,
) -> None:
    """Fit the classifier of unmasking curves, on labelled pairs or stored curves.

    It is valid only for the settings and the text lengths that it is fitted on.
    """
    without_torch()
    from statistics import median_low

    from stylotools.evaluation.truth import by_id
    from stylotools.stream.filters import map_every
    from stylotools.text.tokenise import Tokeniser
    from stylotools.training.unmask import labelled_pair, side_lengths, train_unmasker
    from stylotools.verification.settings import Unmasking
    from stylotools.verification.unmasker import CurveMaker

    settings, tokeniser = Unmasking().changed(**flags.given()), Tokeniser(lang or "en")
    progress = destination.begin()
    items = list(inputs.items())
    check = partial(labelled_pair, by_id(inputs.plain(truth).whole(dict), "truth") if truth else {})
    measured = map_every(lambda record: side_lengths(tokeniser, check(record)), items, destination.jobs)
    lengths = [tokens for both in progress.over(measured, "reading", "pairs") for tokens in both]
    if lengths and not length and not settings.classic:
        length = median_low(lengths)
    make_curve = CurveMaker(settings, tokeniser, length, seed)
    curves = map_every(lambda record: make_curve(check(record)), items, destination.jobs)
    destination.save(train_unmasker(progress.over(curves, "unmasking", "pairs"), seed))
