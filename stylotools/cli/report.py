"""stylo-report"""

from itertools import chain, islice

import click

from stylotools.cli.options import Inputs, quiet_option, result_input_options
from stylotools.cli.process import command, run
from stylotools.core.errors import StyloError


@command(
    "stylo-report",
    "stylo-attribute -m model --explain disputed/ | stylo-report -o report.html",
    "stylo-report tonight.jsonl rejects.jsonl -o tonight.html",
    "stylo-unmask a.txt b.txt | stylo-report -o curve.pdf",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    metavar="FILE",
    required=True,
    help="A page if it ends in .html; the main figure alone if in .svg, .png or .pdf.",
)
@click.option(
    "--truth",
    type=click.Path(),
    metavar="FILE",
    help="Take 'author' or 'same' from these records or this table, by id.",
)
@click.option("--title", metavar="TEXT", help="The page's heading.")
@result_input_options
@quiet_option
def report(output: str, truth: str | None, title: str | None, inputs: Inputs, quiet: bool) -> None:
    """Show attributions or same-author answers, and any rejects, as one self-contained page or a figure.

    The page gives the finding in plain words, how often the model is wrong, the limits, and then the evidence. Cases
    that need a person come first. Any bad record stops the run.
    """
    import logging

    from stylotools import api

    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it complains where there is no writable home
    items = inputs.items()
    first = list(islice(items, 1))
    if not first and inputs.operands in ((), ("-",)):  # an empty file, though, may be a quiet night
        raise StyloError("no results came in", "check the command that should have made them")
    api.report(chain(first, items), output, truth=inputs.plain(truth).items() if truth else None, title=title)


MANUAL = {
    "ORDER": "Rejected inputs come first. Then come flagged cases: a text that is unlike its claimed author's, or "
    "like one of many authors that it was tried against. Such a text is listed only with the authors it matched, "
    "or else with the closest. Undecided and declined cases follow, and routine ones are last. The first twelve "
    "that were judged are shown with their figures and evidence.",
    "FIELDS": {
        "predicted, ranking": "Give the ranked candidates; for the chunks of one document, rolling attribution.",
        "curve, log10_lr": "Are drawn against what held-out pairs of each kind scored.",
        "explanation": "Gives highlighted passages and tables of patterns. Make the results with `--explain`.",
        "author, same": "The truth. With it come confusion, reliability and precision plots.",
        "cause, source": "Mark a line that `--rejects` saved.",
    },
}


def main() -> None:
    run(report)
