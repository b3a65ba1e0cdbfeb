"""stylo-chunk"""

from functools import partial

import click

from stylotools.cli.options import (
    POSITIVE,
    Inputs,
    Outputs,
    filter_options,
    input_options,
    model_option,
    refuse_with,
    seed_option,
)
from stylotools.cli.process import command, run
from stylotools.cli.text_options import lang_option, spacy_option


@command(
    "stylo-chunk",
    "stylo-chunk --size 1500 --tail drop known/",
    "stylo-chunk -m model --step 250 novel.txt | stylo-attribute -m model",
)
@click.option(
    "--size",
    type=POSITIVE,
    metavar="N",
    help="Tokens in a chunk.  [default: the model's or 1500; 500 words with --paragraphs; 700 with --bootstrap]",
)
@click.option("--step", type=POSITIVE, metavar="N", help="Start a chunk every N tokens, so that chunks overlap.")
@click.option(
    "--tail",
    type=click.Choice(["keep", "drop"]),
    default="keep",
    show_default=True,
    help="What to do with text too short for a last chunk. If that is the whole document, drop rejects it.",
)
@click.option("--paragraphs", is_flag=True, help="Take whole paragraphs until a chunk has --size words.")
@click.option("--bootstrap", type=POSITIVE, metavar="COUNT", help="Draw COUNT bags of tokens, as unmasking does.")
@seed_option
@model_option("Tag, elide and cut as this model does.")
@lang_option
@spacy_option
@input_options
@filter_options
def chunk(
    size: int | None,
    step: int | None,
    tail: str,
    paragraphs: bool,
    bootstrap: int | None,
    seed: int,
    model: str | None,
    lang: str | None,
    spacy: str | None,
    inputs: Inputs,
    outputs: Outputs,
) -> int:
    """Cut documents into chunks, one record each.

    Punctuation marks count as tokens. Each chunk names its document and, unless drawn by --bootstrap, its span.
    """
    from stylotools.stream.models import Model
    from stylotools.stream.records import check_document
    from stylotools.text.chunk import Bootstrap, Chunker, Paragraphs, Segments
    from stylotools.text.preparation import Preparation, with_any_tokens
    from stylotools.text.tokenise import Tokeniser

    items = inputs.items()
    loaded = Model.load(model, "attribute") if model else None
    if loaded:
        refuse_with("-m", "lang")
    elif spacy:
        raise click.UsageError("--spacy needs -m here; otherwise tag with stylo-tag first")
    prepare = Preparation.of(loaded, spacy) if loaded else partial(with_any_tokens, tokeniser=Tokeniser(lang or "en"))
    chunker: Chunker
    if bootstrap:
        refuse_with("--bootstrap", "step", "tail", "paragraphs")
        chunker = Bootstrap(bootstrap, size or Bootstrap.size, seed)
    elif paragraphs:
        refuse_with("--paragraphs", "step")
        chunker = Paragraphs(size or Paragraphs.size, tail == "keep")
    else:
        usual = loaded["preprocessing"]["chunk"]["size"] if loaded else Segments.size
        chunker = Segments(size or usual, step, tail == "keep")
    return outputs.run(lambda record: chunker(prepare(check_document(record))), items, model=loaded and loaded.hash)


def main() -> None:
    run(chunk)
