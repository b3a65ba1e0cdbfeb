"""The stages between raw text and what a model reads. Each runs only if the record lacks it."""

from dataclasses import dataclass
from itertools import accumulate

from stylotools.core.errors import MisuseError, RecordError, StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record, describe, stages, with_stage, without
from stylotools.text.elide import Elider
from stylotools.text.taggers import CnnTagger, ShapeTagger, SpacyTagger, Tagger
from stylotools.text.tokenise import Tokeniser, align

_TAGGER = "tagger/"
_WORDS = "words.txt"


def spaced(tokens: list[str]) -> Record:
    """A text and offsets for tokens that have neither."""
    starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
    return {"text": " ".join(tokens), "offsets": starts[:-1]}


def _refuse_conflict(record: Record, stage: str, field: str, needed: Record) -> None:
    found = stages(record).get(stage)
    if found != needed:
        origin = describe(found) if found else "unknown settings"
        raise RecordError(
            f"'{field}' was made with {origin}, but {describe(needed)} is needed",
            f"give the text without '{field}', or prepare it with the same -m",
        )


def with_any_tokens(record: Record, tokeniser: Tokeniser) -> Record:
    """The record with text, tokens and offsets. Tokens that it already has are kept, whoever made them."""
    if "tokens" not in record:
        tokens, offsets = tokeniser(record["text"])
        return with_stage(record, "tokenise", {"lang": tokeniser.lang}, tokens=tokens, offsets=offsets)
    if "text" not in record:
        return {**record, **spaced(record["tokens"])}
    return record if "offsets" in record else {**record, "offsets": align(record["tokens"], record["text"])}


def tokenised(record: Record, tokeniser: Tokeniser) -> Record:
    if "tokens" in record and "tokenise" in stages(record):
        _refuse_conflict(record, "tokenise", "tokens", {"lang": tokeniser.lang})
    return with_any_tokens(record, tokeniser)


def tagged(record: Record, tagger: Tagger) -> Record:
    record = tokenised(record, tagger.tokeniser)
    if "pos" not in record:
        return with_stage(record, "tag", tagger.settings, pos=tagger(record["tokens"]))
    _refuse_conflict(record, "tag", "pos", tagger.settings)
    return record


def retagged(record: Record, tagger: Tagger) -> Record:
    """Tag afresh if another tagger did it before, dropping what was built on its tags."""
    done = stages(record)
    if "pos" in record and done.get("tag") != tagger.settings:
        record = {**without(record, ["pos", "elided"]), "stylo": {"stages": without(done, ["elide"])}}
    return tagged(record, tagger)


def with_elided(record: Record, elider: Elider) -> Record:
    return with_stage(record, "elide", elider.settings, elided=elider(record["tokens"], record.get("pos", ())))


@dataclass(frozen=True)
class Preparation:
    """A tagger and an elider: what a model carries so that it always sees text the same way."""

    tagger: Tagger
    elider: Elider

    def __call__(self, record: Record) -> Record:
        record = tagged(record, self.tagger)
        if "elided" not in record:
            return with_elided(record, self.elider)
        _refuse_conflict(record, "elide", "elided", self.elider.settings)
        return record

    def elided_afresh(self, record: Record, any_tags: bool = False) -> Record:
        """Elide whether or not it was done before. With `any_tags`, the record's own tags serve."""
        if self.elider.mask != "tag" or (any_tags and "pos" in record):
            return with_elided(tokenised(record, self.tagger.tokeniser), self.elider)
        return with_elided(tagged(record, self.tagger), self.elider)

    @property
    def settings(self) -> Record:
        return {
            "tokenise": {"lang": self.tagger.tokeniser.lang},
            "tag": self.tagger.settings,
            "elide": self.elider.settings,
        }

    def contents(self) -> dict[str, bytes]:
        tagger = self.tagger.model.contents(_TAGGER) if isinstance(self.tagger, CnnTagger) else {}
        return {_WORDS: "".join(word + "\n" for word in self.elider.words).encode(), **tagger}

    @classmethod
    def of(cls, model: Model, spacy: str | None = None) -> "Preparation":
        if "elide" not in (model.manifest.get("preprocessing") or {}):
            raise MisuseError(f"this {model['kind']} model does not tag or elide", "leave this stage out")
        settings = model["preprocessing"]["elide"]
        keep = None if settings["keep"] == "all" else settings["keep"]
        elider = Elider(model.files[_WORDS].decode().split("\n"), keep, settings["mask"])
        return cls(_tagger_of(model, spacy), elider)


def _tagger_of(model: Model, spacy: str | None) -> Tagger:
    needed, lang = model["preprocessing"]["tag"], model["preprocessing"]["tokenise"]["lang"]
    tagger: Tagger
    if spacy:
        tagger = SpacyTagger(spacy)
    elif _TAGGER + "model.json" in model.files:
        tagger = CnnTagger(model.nested(_TAGGER))
    elif needed["tagger"] == ShapeTagger.NAME:
        tagger = ShapeTagger(lang)
    else:
        tagger = _Unnamed(needed, Tokeniser(lang))
    if tagger.settings != needed:
        raise MisuseError(f"the model was trained with {describe(needed)}, not {describe(tagger.settings)}")
    return tagger


@dataclass(frozen=True)
class _Unnamed:
    """Stands for a model's spaCy pipeline, which can run code and so is loaded only if the user names it."""

    settings: Record
    tokeniser: Tokeniser

    def __call__(self, tokens: list[str]) -> list[str]:
        raise StyloError(f"the model was trained with {describe(self.settings)}", "name that pipeline with --spacy")
