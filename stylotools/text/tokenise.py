"""spaCy's tokenizer over normalised text, with offsets into the original."""

import re
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from stylotools.core.errors import MisuseError, StyloError
from stylotools.text.english import english_rules
from stylotools.text.memo import Memo, Numbering, written
from stylotools.text.normalise import normalise, pieces

if TYPE_CHECKING:
    from spacy.language import Language

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(point).isspace() for point in range(_LAST_SPACE + 2)])
# spaCy's affix search is quadratic in the length of a run without spaces.
_LONGEST_RUN = 200
_LARGEST_VOCABULARY = 150_000
_MOST_RUNS = 120_000
_ALIGNMENT_REACH = 200
_MARKS = r"""[.,;:!?"'()\[\]_*“”‘’—–-]{0,6}"""
_FRAMED_WORD = re.compile(rf"({_MARKS})([A-Za-z][a-z]{{2,40}})((?:['’]s)?{_MARKS})")
_STAND_IN = "xqxq"
# One string for each word speeds up every later look-up. Python 3.12 would never free what sys.intern holds.
_shared = Memo[str, str](str, _MOST_RUNS)

# A run's tokens, and where each starts in it.
_Split = tuple[list[str], list[int]]


class Tokeniser:
    """spaCy splits each run of non-space text on its own, so each distinct run is split only once."""

    def __init__(self, lang: str = "en", pipeline: "Language | None" = None) -> None:
        self.lang = lang
        self._pipeline = pipeline
        self._is_english = lang == "en" and pipeline is None
        self._runs, self._frames = Numbering(_MOST_RUNS), Memo(self._split_in_full, 10_000)
        self._pieces = Memo(self._cut, 20_000)
        # Run number n has the tokens from edges[n] up to edges[n + 1], each with its start in the run.
        self._edges, self._tokens, self._starts = np.zeros(1, np.intp), np.empty(0, object), np.empty(0, np.int32)

    @cached_property
    def _nlp(self) -> "Language":
        import spacy

        try:
            return self._pipeline or spacy.blank(self.lang)
        except ImportError as error:
            if "E048" in str(error):
                raise MisuseError(f"spaCy has no language '{self.lang}'", "use a code such as en or de") from None
            raise StyloError(f"spaCy cannot tokenise '{self.lang}' yet: {error}") from None

    def __call__(self, text: str) -> tuple[list[str], list[int]]:
        """The tokens, and where each starts in the text."""
        runs, first, new = self._runs(text.split())
        if new:
            self._learn(first, new)
        begins = self._edges[runs]
        counts = self._edges[runs + 1] - begins
        places = np.repeat(begins - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return self._tokens[places].tolist(), (np.repeat(_run_starts(text), counts) + self._starts[places]).tolist()

    def _learn(self, first: int, runs: list[str]) -> None:
        try:
            splits = list(map(self._split, runs))
        except BaseException:
            self._runs.clear()  # they have numbers but no rows
            raise
        end = self._edges[first]
        tokens, starts = (list(chain.from_iterable(map(itemgetter(part), splits))) for part in (0, 1))
        self._edges = written(self._edges, first + 1, end + np.cumsum([len(split[0]) for split in splits]))
        self._tokens = written(self._tokens, end, np.array(tokens, object))
        self._starts = written(self._starts, end, np.array(starts, np.int32))

    def _split(self, run: str) -> _Split:
        """Most English runs are an ordinary word among marks, and split as any such word would."""
        found = _FRAMED_WORD.fullmatch(run) if self._is_english else None
        if not found or (word := found[2]) in english_rules().special_words or word.endswith("www"):
            return self._split_in_full(run)
        if word == run:
            return [_shared[word]], [0]
        stand_in = _STAND_IN.capitalize() if word[0].isupper() else _STAND_IN
        tokens, starts = self._frames[found[1] + stand_in + found[3]]
        first, longer = found.start(2), len(word) - len(stand_in)
        return (
            [_shared[token.replace(stand_in, word)] for token in tokens],
            [start + longer if start > first else start for start in starts],
        )

    def _split_in_full(self, run: str) -> _Split:
        tokens, starts = [], []
        for piece, origins in pieces(run):
            for at in range(0, len(piece), _LONGEST_RUN):
                for token, start in self._pieces[piece[at : at + _LONGEST_RUN]]:
                    tokens.append(token)
                    starts.append(origins[at + start])
        return tokens, starts

    def _cut(self, piece: str) -> list[tuple[str, int]]:
        if self._is_english:
            tokens = _shared.each(english_rules()(piece))
            return list(zip(tokens, accumulate(map(len, tokens), initial=0), strict=False))
        if not self._pipeline and len(self._nlp.vocab.strings) > _LARGEST_VOCABULARY:
            del self._nlp  # spaCy never forgets a word, so start afresh
        return [(_shared[token.text], token.idx) for token in self._nlp.tokenizer(piece)]


def _run_starts(text: str) -> NDArray[np.intp]:
    points = np.frombuffer((" " + text).encode("utf-32-le", "surrogatepass"), np.uint32)
    space = _IS_SPACE.take(points, mode="clip")
    return np.flatnonzero(space[:-1] & ~space[1:])


def align(tokens: list[str], text: str) -> list[int]:
    """Offsets for tokens made elsewhere. A token that the text does not hold gets the position reached."""
    offsets, reached = [], 0
    for token in tokens:
        while reached < len(text) and text[reached].isspace():
            reached += 1
        if normalise(text[reached : reached + len(token)]) == normalise(token):
            found = reached
        else:
            found = text.find(token, reached, reached + len(token) + _ALIGNMENT_REACH)
        offsets.append(max(found, reached))
        if found >= 0:
            reached = min(found + len(token), len(text))
    return offsets
