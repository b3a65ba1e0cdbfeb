"""stylo-read"""

import sys

import click

from stylotools.cli.options import Inputs, Outputs, filter_options, input_options
from stylotools.cli.process import command, run


@command(
    "stylo-read",
    "stylo-read known/ > known.jsonl",
    "stylo-read --summary known/",
    "stylo-read essays.xlsx --text-field Essay --author-field Student",
)
@click.option("--summary", is_flag=True, help="Count authors, works and words, and list short and duplicate texts.")
@click.option("--table", is_flag=True, help="Print the summary as tables for people, as on a terminal.")
@input_options
@filter_options
def read(summary: bool, table: bool, inputs: Inputs, outputs: Outputs) -> int:
    """Turn files and folders into document records.

    Under a folder, a file's first sub-folder names its author. Every other command reads its inputs this way too.
    """
    from stylotools.core.documents import checked

    if not (summary or table):
        return outputs.run(lambda record: [checked(record)], inputs.items())
    from stylotools.features.corpus_summary import measured, summarise
    from stylotools.report.tables import render

    for_people = table or (sys.stdout.isatty() and not outputs.output)
    return outputs.run_on_all(
        measured,
        lambda found: [summarise(found)],
        inputs.items(),
        (lambda r: render(r).encode()) if for_people else None,
    )


def main() -> None:
    run(read)
