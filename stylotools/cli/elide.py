"""stylo-elide"""

import click

from stylotools.cli.options import Inputs, Outputs, filter_options, input_options, model_option, refuse_with
from stylotools.cli.process import command, run
from stylotools.cli.text_options import Eliding, Tagging, eliding_options, tagging_options


@command(
    "stylo-elide",
    "stylo-elide --keep 1000 known/ > elided.jsonl",
    "stylo-elide --keep 200 --mask asterisk --plain letter.txt",
)
@eliding_options("1000")
@click.option(
    "--mask",
    type=click.Choice(["tag", "asterisk", "single-asterisk"]),
    default="tag",
    show_default=True,
    help="What replaces a word: its tag, an asterisk a letter, or one asterisk. Digits become #.",
)
@click.option("--plain", is_flag=True, help="Print each text as one line of tokens, not as a record.")
@model_option("Tag and elide as this model does.")
@tagging_options
@input_options
@filter_options
def elide(
    eliding: Eliding,
    mask: str,
    plain: bool,
    model: str | None,
    tagging: Tagging,
    inputs: Inputs,
    outputs: Outputs,
) -> int:
    """Hide topic by replacing all but the commonest words with their tags.

    Punctuation and clitics such as n't are always kept. Documents without tags are tagged first.
    """
    from stylotools import api
    from stylotools.text.elide import plain_text

    items = inputs.items()
    if model:
        refuse_with("-m", "keep", "words", "mask", "tagger", "lang")
    elider = api.Elider(model, tagging.settings(eliding), outputs.advise, mask)
    return outputs.run(lambda record: [elider(record)], items, plain_text if plain else None, model=elider.settings)


MANUAL = {
    "FIELDS": {
        "elided": "For each token, the token if it is kept, and otherwise its tag, as <NN>, or its mask.",
    },
}


def main() -> None:
    run(elide)
