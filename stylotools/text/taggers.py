"""Part-of-speech taggers: the small CNN, any spaCy pipeline, and word shapes where there is neither."""

import re
import string
from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import orjson
from numpy.typing import NDArray

from stylotools.core.errors import StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.runtime.onnx_session import Graph
from stylotools.text.memo import Memo, Numbering, written
from stylotools.text.normalise import normalise
from stylotools.text.tokenise import Tokeniser

if TYPE_CHECKING:
    from spacy.language import Language

_REPEATS = re.compile(r"(.)\1\1+")
_shortened = Memo[str, str](lambda shape: _REPEATS.sub(r"\1\1", shape), 5000)
_MOST_TYPES = 60_000
_ASCII_SHAPES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "d" * 10)
# A processor is quickest on what fits its cache, and a GPU on large batches.
_WINDOWS = {"cpu": 1024, "cuda": 65_536}
_NOT_FOR_TAGGING = ["parser", "ner", "lemmatizer", "senter", "entity_linker", "textcat", "spancat"]


class Tagger(Protocol):
    @property
    def tokeniser(self) -> Tokeniser: ...

    @property
    def settings(self) -> Record:
        """What tells this tagger from every other."""

    def __call__(self, tokens: list[str]) -> list[str]: ...


def token_features(token: str) -> list[str]:
    """What the CNN knows of a token: itself, its shape, how it starts and how it ends."""
    token = normalise(token)
    lower = token.lower()
    if token.isascii():
        shape = token[:30].translate(_ASCII_SHAPES)
    else:
        shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in token[:30])
    return [
        "w " + lower,
        "h " + _shortened[shape],
        "p " + token[:1],
        "q " + lower[:3],
        "1 " + lower[-1:],
        "2 " + lower[-2:],
        "3 " + lower[-3:],
        "4 " + lower[-4:],
    ]


def feature_rows(rows: Mapping[str, int], token: str) -> list[int]:
    """A token's rows in the embedding table. Row 0 stands for any unknown feature."""
    return [rows.get(feature, 0) for feature in token_features(token)]


def _windows(length: int, margin: int, size: int = _WINDOWS["cpu"]) -> Iterator[tuple[slice, slice]]:
    """Slices with context on both sides, each with the part of it that counts."""
    for start in range(0, length, size):
        first = max(0, start - margin)
        yield slice(first, start + size + margin), slice(start - first, start - first + size)


class CnnTagger:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.settings = {"tagger": f"cnn-{model.hash}"}
        self.tokeniser = Tokeniser(model["lang"])
        self._tags = np.array(model["labels"], object)
        self._types = Numbering(_MOST_TYPES)
        self._vectors = np.empty((0, model["settings"]["width"]), np.float32)

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self.model.files["tagger.onnx"], self.model.device)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(orjson.loads(self.model.files["features.json"]), 1)}

    @cached_property
    def _embeddings(self) -> NDArray[np.float32]:
        return self.model.array("embeddings.npy").astype(np.float32)

    def __call__(self, tokens: list[str]) -> list[str]:
        types, first, new = self._types(tokens)
        if new:  # a word's features are summed once, however often it occurs
            columns = np.array([feature_rows(self._rows, token) for token in new]).T
            self._vectors = written(self._vectors, first, reduce(np.add, (self._embeddings[rows] for rows in columns)))
        tags: list[str] = []
        for window, kept in _windows(len(tokens), self.model["context"], _WINDOWS[self.model.device]):
            tags += self._tags[self._graph(vectors=self._vectors.take(types[window], axis=0))[kept]].tolist()
        return tags


class ShapeTagger:
    """Stands in for a tagger in any language: capitals and endings carry much of a word's class and inflection."""

    NAME = "shape"

    def __init__(self, lang: str) -> None:
        self.settings = {"tagger": self.NAME}
        self.tokeniser = Tokeniser(lang)
        self._shapes = Memo(_shape)

    def __call__(self, tokens: list[str]) -> list[str]:
        return self._shapes.each(tokens)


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
        self.tokeniser = Tokeniser(meta["lang"], self.pipeline)

    def __call__(self, tokens: list[str], spaces: list[bool] | None = None) -> list[str]:
        from spacy.tokens import Doc

        tags: list[str] = []
        for window, kept in _windows(len(tokens), margin=32):
            doc = self.pipeline(Doc(self.pipeline.vocab, tokens[window], spaces and spaces[window]))
            found = [token.tag_ or token.pos_ for token in doc[kept]]
            if not any(found):
                raise StyloError(f"{self.settings['tagger']} gives no tags", "name a pipeline that has a tagger")
            tags += [tag or "XX" for tag in found]
        return tags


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
