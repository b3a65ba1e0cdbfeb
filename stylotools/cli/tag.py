"""stylo-tag"""

from functools import partial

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
    from stylotools.stream.models import Model
    from stylotools.stream.records import map_documents
    from stylotools.text.preparation import Preparation, retagged
    from stylotools.text.taggers import CnnTagger

    items = inputs.items()
    if model:
        refuse_with("-m", "tagger", "lang")
        loaded = Model.load(model).on(tagging.device)
        alone = loaded["kind"] == "tagger" and not tagging.spacy
        tagger = CnnTagger(loaded) if alone else Preparation.of(loaded, tagging.spacy).tagger
    else:
        tagger = tagging.load(outputs.advise)
    stage = partial(retagged, tagger=tagger)
    return outputs.run(lambda record: [map_documents(stage, record)], items, model=tagger.settings)


def main() -> None:
    run(tag)
