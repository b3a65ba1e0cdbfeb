"""The stages that prepare text. Each takes a record or a string. With `model`, it works as that model does."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from stylotools.api.inputs import (
    Advise,
    PathName,
    TextSettings,
    as_items,
    as_record,
    chosen_preparation,
    chosen_tagger,
    load,
)
from stylotools.core.errors import MisuseError
from stylotools.core.models import Model
from stylotools.core.records import Record, check_document, map_documents
from stylotools.features.pairs import KnownTexts, balanced_pairs, labelled
from stylotools.text import chunk
from stylotools.text.preparation import Preparation, retagged, with_any_tokens
from stylotools.text.taggers import CnnTagger
from stylotools.text.tokenise import Tokeniser

USUAL = TextSettings()


def _model_alone(model: PathName, text: TextSettings) -> Model:
    if replace(text, spacy=None, device="cpu") != USUAL:
        raise MisuseError("a model brings its own language, tagger and word list", "leave those settings out")
    return Model.load(os.fspath(model)).on(text.device)


class Tagger:
    """Adds `tokens`, `offsets` and `pos` to a document, or to both sides of a pair."""

    def __init__(self, model: PathName | None = None, text: TextSettings = USUAL, advise: Advise | None = None) -> None:
        if model is None:
            self._tagger = chosen_tagger(text, advise)
        else:
            loaded = _model_alone(model, text)
            alone = loaded["kind"] == "tagger" and not text.spacy
            self._tagger = CnnTagger(loaded) if alone else Preparation.of(loaded, text.spacy).tagger
        self.settings: Record = self._tagger.settings

    def __call__(self, record: Record | str) -> Record:
        return map_documents(partial(retagged, tagger=self._tagger), as_record(record))


class Elider:
    """Adds `elided`, tagging first if need be. `mask` is 'tag', 'asterisk' or 'single-asterisk'."""

    def __init__(
        self, model: PathName | None = None, text: TextSettings = USUAL, advise: Advise | None = None, mask: str = "tag"
    ) -> None:
        if model is None:
            preparation = chosen_preparation(text, 1000, advise, mask)
        else:
            preparation = Preparation.of(_model_alone(model, text), text.spacy)
        self._stage = partial(preparation.elided_afresh, any_tags=not (model or text.spacy or text.tagger))
        self.settings: Record = preparation.settings

    def __call__(self, record: Record | str) -> Record:
        return map_documents(self._stage, as_record(record))


class Chunker:
    """Cuts a document into segments of tokens, whole paragraphs, or `bootstrap` bags of tokens."""

    def __init__(
        self,
        model: PathName | None = None,
        *,
        size: int | None = None,
        step: int | None = None,
        keep_tail: bool = True,
        paragraphs: bool = False,
        bootstrap: int | None = None,
        seed: int = 0,
        lang: str | None = None,
        spacy: str | None = None,
    ) -> None:
        if any(count is not None and count < 1 for count in (size, step, bootstrap)):
            raise MisuseError("size, step and bootstrap must be at least 1")
        loaded = None if model is None else load(model, "attribute")
        if spacy and not loaded:
            raise MisuseError("--spacy needs a model here", "otherwise tag with stylo-tag first")
        self._prepare: Callable[[Record], Record] = (
            Preparation.of(loaded, spacy) if loaded else partial(with_any_tokens, tokeniser=Tokeniser(lang or "en"))
        )
        self._cut: chunk.Chunker
        if bootstrap:
            self._cut = chunk.Bootstrap(bootstrap, size or chunk.Bootstrap.size, seed)
        elif paragraphs:
            self._cut = chunk.Paragraphs(size or chunk.Paragraphs.size, keep_tail)
        else:
            usual = loaded["preprocessing"]["chunk"]["size"] if loaded else chunk.Segments.size
            self._cut = chunk.Segments(size or usual, step, keep_tail)
        self.settings: Record = {"model": loaded and loaded.hash}

    def __call__(self, record: Record | str) -> list[Record]:
        return self._cut(self._prepare(check_document(as_record(record))))


def pair(
    documents: Iterable[Record],
    *,
    known: Iterable[Record] | None = None,
    count: int | None = None,
    match: str | None = None,
    seed: int = 0,
) -> list[Record]:
    """Each document against `known` texts; or, without those, balanced pairs of the labelled documents."""
    records = [item.record() for item in as_items(documents)]
    if known is None:
        return balanced_pairs(list(map(labelled, records)), count, seed, match)
    archive = KnownTexts(check_document(item.record()) for item in as_items(known))
    return [each for record in records for each in archive(record)]
