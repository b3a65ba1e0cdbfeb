"""stylo-read"""

import sys

import click

from stylotools.cli.options import Inputs, Outputs, filter_options, input_options
from stylotools.cli.process import command, run
from stylotools.reading.formats import FORMATS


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
    from stylotools.report.metric_tables import render

    for_people = table or (sys.stdout.isatty() and not outputs.output)
    return outputs.run_on_all(
        measured,
        lambda found: [summarise(found)],
        inputs.items(),
        (lambda r: render(r).encode()) if for_people else None,
    )


MANUAL = {
    "FORMATS": {
        **{f"{name}: {', '.join(each.suffixes)}": f"Gives {each.summary}." for name, each in FORMATS.items()},
        "PAN folders": "Verification problems (2013 to 2015) give pairs, and attribution problems (2018, 2019) "
        "documents.",
    },
    "CLEANING": "Project Gutenberg's licence and soft hyphens are removed, and ligatures and words broken at line "
    "ends are mended. JSONL records are never cleaned. Hidden files and Office lock files in a folder are passed "
    "over.",
    "LIMITS": "A file, a record or what an archive expands to may be 100 MB, or `--max-mb`. JSON and markup may "
    "nest about 250 deep. XML entities and external references are never resolved.",
    "FIELDS": {
        "id": "The file's path as given, or for a record without one, its source and line.",
        "text": "The text. No later stage alters it.",
        "author": "The file's first sub-folder under a folder operand. Absent for a file directly in the folder.",
        "authors, works, documents, words, median_words, per_author": "With `--summary`: what the corpus holds.",
        "short, duplicates": "With `--summary`: texts under 300 words, and texts of which half or more is in another.",
    },
}


def main() -> None:
    run(read)
