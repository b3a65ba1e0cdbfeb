"""What a tagger is, and the two beside the CNN: any spaCy pipeline, and word shapes where there is neither."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from stylotools.core.errors import StyloError
from stylotools.core.records import Record
from stylotools.text.normalise import normalise
from stylotools.text.tokenise import Tokeniser
from stylotools.text.word_types import Rewriting, Strings

if TYPE_CHECKING:
    from spacy.language import Language

_SPACY_WINDOW = 1024
_NOT_FOR_TAGGING = ["parser", "ner", "lemmatizer", "senter", "entity_linker", "textcat", "spancat"]


class Tagger(Protocol):
    tokeniser: Tokeniser

    @property
    def settings(self) -> Record:
        """What tells this tagger from every other."""

    def __call__(self, tokens: Strings) -> Strings: ...


def windows(length: int, margin: int, size: int) -> Iterator[tuple[slice, slice]]:
    """Slices with context on both sides, each with the part of it that counts."""
    for start in range(0, length, size):
        first = max(0, start - margin)
        yield slice(first, start + size + margin), slice(start - first, start - first + size)


class ShapeTagger:
    """Stands in for a tagger in any language: capitals and endings carry much of a word's class and inflection."""

    NAME = "shape"

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.settings = {"tagger": self.NAME}
        self.tokeniser = tokeniser
        self._shapes = Rewriting(_shape)

    def __call__(self, tokens: Strings) -> Strings:
        return self._shapes.of(tokens)


def _shape(token: str) -> str:
    token = normalise(token)
    if not any(map(str.isalpha, token)):
        return "d" if any(map(str.isdigit, token)) else token[:1] or "XX"
    case = "x" if not token[0].isupper() else "X" if token.isupper() else "Xx"
    # The ending of a very short word would give the word away.
    return f"{case}-{token[-2:].lower()}" if len(token) > 3 else case


class SpacyTagger:
    """Loading a pipeline can run its code, so only a name that the user gave may reach this class."""

    def __init__(self, name: str) -> None:
        self.pipeline = load_pipeline(name, exclude=_NOT_FOR_TAGGING)
        meta = self.pipeline.meta
        self.settings = {"tagger": f"spacy-{meta['lang']}_{meta['name']}-{meta['version']}"}
        self.tokeniser = Tokeniser.of_pipeline(self.pipeline)

    def __call__(self, tokens: Strings, spaces: list[bool] | None = None) -> Strings:
        from spacy.tokens import Doc

        tags: list[str] = []
        for window, kept in windows(len(tokens), margin=32, size=_SPACY_WINDOW):
            doc = self.pipeline(Doc(self.pipeline.vocab, tokens[window].tolist(), spaces and spaces[window]))
            found = [token.tag_ or token.pos_ for token in doc[kept]]
            if not any(found):
                raise StyloError(f"{self.settings['tagger']} gives no tags", "name a pipeline that has a tagger")
            tags += [tag or "XX" for tag in found]
        return tokens.types.strings(tags)


def load_pipeline(name: str, exclude: list[str]) -> "Language":
    import spacy

    # An unpacked spaCy package keeps its pipeline one folder down.
    inner = sorted(Path(name).glob("*/config.cfg")) if not Path(name, "config.cfg").exists() else []
    try:
        return spacy.load(inner[0].parent if len(inner) == 1 else name, exclude=exclude)
    except (OSError, ValueError, ImportError) as error:
        raise StyloError(
            f"cannot load the spaCy pipeline '{name}' ({str(error).split('. ')[0]})",
            "install it, or give the path of its folder",
        ) from None
