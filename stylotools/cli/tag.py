"""stylo-tag"""

from stylotools.cli.options import Inputs, Outputs, filter_options, input_options, model_option, refuse_with
from stylotools.cli.process import command, run
from stylotools.cli.text_options import Tagging, tagging_options


@command("stylo-tag", "stylo-tag novel.txt | jq -c .pos", "stylo-tag --spacy en_core_web_md known/ -j 4")
@model_option("Tag as this model does.")
@tagging_options
@input_options
@filter_options
def tag(model: str | None, tagging: Tagging, inputs: Inputs, outputs: Outputs) -> int:
    """Add tokens, their offsets and part-of-speech tags to documents.

    A record that already has tokens keeps them. Both sides of a pair are tagged.
    """
    from stylotools import api

    items = inputs.items()
    if model:
        refuse_with("-m", "tagger", "lang")
    tagger = api.Tagger(model, tagging.settings(), outputs.advise)
    return outputs.run(lambda record: [tagger(record)], items, model=tagger.settings)


MANUAL = {
    "FIELDS": {
        "tokens": "Words and punctuation, with quotes, dashes and Unicode form normalised.",
        "offsets": "Where each token starts in `text`, in code points.",
        "pos": "A tag for each token: Penn Treebank tags for English.",
        "stylo": "The stages that the record has been through, with their settings.",
    },
}


def main() -> None:
    run(tag)
