"""The small CNN tagger."""

import re
import string
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from stylotools.core.models import Model
from stylotools.runtime.onnx_session import Graph
from stylotools.text.normalise import normalise
from stylotools.text.tagging.taggers import windows
from stylotools.text.tokenise import Tokeniser
from stylotools.text.word_types import Strings, TypeColumn, WordTypes

# Every tagger that was ever bundled.
BUNDLED_TAGGERS = ({"tagger": "cnn-5ef4cd86cc3b"}, {"tagger": "cnn-66d40481599d"})
SETTLED = "settled.json"
# A text is read as if it stood between full stops.
EDGE = "."
_UNSETTLED = -1
_REPEATS = re.compile(r"(.)\1\1+")
_ASCII_SHAPES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "d" * 10)
# A processor is quickest on what fits its cache, and a GPU on large batches.
_WINDOWS = {"cpu": 3000, "cuda": 65_536}


@lru_cache(5000)
def _shortened(shape: str) -> str:
    return _REPEATS.sub(r"\1\1", shape)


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
        "h " + _shortened(shape),
        "p " + token[:1],
        "q " + lower[:3],
        "1 " + lower[-1:],
        "2 " + lower[-2:],
        "3 " + lower[-3:],
        "4 " + lower[-4:],
    ]


def feature_rows(rows: Mapping[str, int], token: str) -> list[int]:
    """A token's rows in the embedding table. Row 0 stands for any unknown feature."""
    return list(map(rows.get, token_features(token), repeat(0)))


class _Vectors(TypeColumn):
    """The sum of the embeddings of a word's features."""

    def __init__(self, model: Model) -> None:
        super().__init__(token_features, np.float32, (model["settings"]["width"],))
        self._model = model

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(orjson.loads(self._model.files["features.json"]), 1)}

    def describe(self, forms: list[str], types: WordTypes) -> Any:
        rows = np.array([feature_rows(self._rows, form) for form in forms])
        embeddings, total = self._embeddings, np.zeros((len(forms), *self._shape), np.float32)
        for column in rows.T:
            total += embeddings.take(column, axis=0)
        return total

    @cached_property
    def _embeddings(self) -> NDArray[np.float16]:
        return self._model.array("embeddings.npy")


class CnnTagger:
    def __init__(self, model: Model, tokeniser: Tokeniser | None = None) -> None:
        self.model = model
        self.settings = {"tagger": f"cnn-{model.hash}"}
        self.tokeniser = tokeniser or Tokeniser.of(model, model["lang"])
        self._graph = Graph(model.files["tagger.onnx"], model.device)
        self._vectors = _Vectors(model)
        self._settled_tags = TypeColumn(self._settled_tag)

    @cached_property
    def _settled(self) -> dict[str, int]:
        by_tag = orjson.loads(self.model.files[SETTLED])
        return {word: number for number, tag in enumerate(self.model["labels"]) for word in by_tag.get(tag, ())}

    def _settled_tag(self, token: str) -> int:
        return self._settled.get(normalise(token), _UNSETTLED)

    def __call__(self, tokens: Strings) -> Strings:
        labels = self._every_token(tokens) if self.model["format"] == 1 else self._unsettled_tokens(tokens)
        return tokens.types.strings(self.model["labels"])[labels]

    def _unsettled_tokens(self, tokens: Strings) -> NDArray[np.int32]:
        """Most tokens are of words that only ever take one tag, and the network is not asked about those."""
        labels, context, size = self._settled_tags(tokens), self.model["context"], _WINDOWS[self.model.device]
        edge = tokens.types.strings([EDGE] * context)
        padded = Strings.joined([edge, tokens, edge])
        for start in range(0, len(tokens), size):
            if len(asked := np.flatnonzero(labels[start : start + size] == _UNSETTLED)):
                present, places = padded[start : start + size + 2 * context].distinct()
                labels[start + asked] = self._graph(vectors=self._vectors(present), tokens=places, asked=asked)
        return labels

    def _every_token(self, tokens: Strings) -> NDArray[np.int32]:
        labels = np.empty(len(tokens), np.int32)
        for window, kept in windows(len(tokens), self.model["context"], _WINDOWS[self.model.device]):
            labels[window][kept] = self._graph(vectors=self._vectors(tokens[window]))[kept]
        return labels
