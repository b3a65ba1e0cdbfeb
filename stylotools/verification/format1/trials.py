"""The pairs that a verifier is calibrated on, each judged against a population without its authors."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from stylotools.core.records import Record
from stylotools.features.folds import works_by_author
from stylotools.text.tokens import Prepared

Numbers = NDArray[np.intp]
Side = list[Prepared]

FOLDS = 8
# About 250 words, so that 300 are within the model's experience.
SHORTEST = 280
_MOST_SIDES = 7000
_MOST_TEXTS_IN_A_SIDE = 12
_LONGEST_SIDE = 30_000
_MOST_TRIALS = 30_000
_REFERENCE_TRIALS = 5000
_MANY_AUTHORS = 100
_AUTHORS_IN_A_GROUP = 20


@dataclass(frozen=True)
class Trials:
    """`pairs` holds two positions in `sides` a row. `as_given` marks those whose texts were not cropped.

    The error rates must hold within each of `groups`, which has a number for each side.
    """

    sides: list[Side]
    authors: Numbers
    pairs: Numbers
    same: NDArray[np.bool_]
    as_given: NDArray[np.bool_]
    groups: Numbers

    @property
    def tokens(self) -> Numbers:
        return np.array([sum(len(text) for text in side) for side in self.sides])

    def held_out(self) -> dict[tuple[int, int], Numbers]:
        """The trials to judge without each two folds. Always two, so that every population is as large."""
        folds = np.sort(self.authors[self.pairs] % FOLDS, axis=1)
        folds = np.sort(np.where(folds[:, :1] == folds[:, 1:], folds ^ [0, 1], folds), axis=1)
        return {(a, b): np.flatnonzero((folds == (a, b)).all(axis=1)) for a, b in np.unique(folds, axis=0).tolist()}


def relabelled(text: Prepared, author: object, work: object) -> Prepared:
    return replace(text, document=replace(text.document, author=str(author), work=str(work)))


def numbered(texts: list[Prepared]) -> list[Prepared]:
    """Authors and works as numbers. Authors go in order of their works, which evens out the folds."""
    works = works_by_author(texts)
    authors = {author: number for number, author in enumerate(sorted(works, key=lambda each: -len(works[each])))}
    numbers = {key: n for n, key in enumerate((author, work) for author in works for work in works[author])}
    labels = ((str(text.document.author), text.document.work_id) for text in texts)
    return [relabelled(text, authors[own[0]], numbers[own]) for text, own in zip(texts, labels, strict=True)]


def author_of(text: Prepared) -> int:
    return int(str(text.document.author))


def work_of(text: Prepared) -> int:
    return int(text.document.work_id)


def _cropped(text: Prepared, draw: np.random.Generator, longest: int = _LONGEST_SIDE) -> Prepared:
    length = len(text)
    top = min(length, longest)
    crop = int(np.exp(draw.uniform(np.log(min(SHORTEST, top)), np.log(top))))
    start = int(draw.integers(length - crop + 1))
    return text[start : start + crop]


def _draw_side(works: list[list[Prepared]], draw: np.random.Generator) -> tuple[Side, bool]:
    """Part of a text, a text, or several, and whether they are whole. Half the works stay free for the other side."""
    chosen = draw.permutation(len(works))[: draw.integers(1, max(1, len(works) // 2) + 1)]
    texts = [text for index in chosen for text in works[index]]
    kind = draw.choice(["part", "one", "several"], p=[0.45, 0.25, 0.3])
    count = draw.integers(2, _MOST_TEXTS_IN_A_SIDE + 1) if kind == "several" else 1
    side = [texts[index] for index in draw.permutation(len(texts))[:count]]
    if kind == "part" or sum(len(text) for text in side) > _LONGEST_SIDE:
        return [_cropped(text, draw, _LONGEST_SIDE // len(side)) for text in side], False
    return side, True


def drawn_trials(documents: list[Prepared], match: str | None, draw: np.random.Generator) -> Trials:
    by_author: dict[int, dict[int, list[Prepared]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        by_author[author_of(document)][work_of(document)].append(document)
    # Only authors with two works give same-author pairs, so they get more of the sides.
    wanted = np.array([5 if len(works) > 1 else 1 for works in by_author.values()])
    counts = np.ceil(wanted * min(_MOST_SIDES, 8 * len(documents) + 300) / wanted.sum()).astype(int)
    drawn = [
        _draw_side(list(works.values()), draw)
        for works, count in zip(by_author.values(), np.minimum(counts, 80), strict=True)
        for _ in range(count)
    ]
    sides, whole = [side for side, _ in drawn], np.array([whole for _, whole in drawn])
    authors = np.array([author_of(side[0]) for side in sides])
    works = [{work_of(text) for text in side} for side in sides]
    same = [
        couple
        for author in by_author
        for couple in combinations(np.flatnonzero(authors == author).tolist(), 2)
        if not works[couple[0]] & works[couple[1]]
    ]
    ones = draw.permutation(np.array(same, int).reshape(-1, 2))[: _MOST_TRIALS // 2]
    kinds = np.unique([repr(side[0].document.fields.get(match or "")) for side in sides], return_inverse=True)[1]
    pairs = np.vstack([ones, _strangers(authors, kinds, draw)])
    is_same = np.arange(len(pairs)) < len(ones)
    return Trials(sides, authors, pairs, is_same, whole[pairs].all(axis=1), _groups(authors, kinds))


def _groups(authors: Numbers, kinds: Numbers) -> Numbers:
    """The kinds, with those that have too few authors to be measured alone put together."""
    writers = np.bincount(np.unique([kinds, authors], axis=1)[0])
    return np.where(writers[kinds] >= _AUTHORS_IN_A_GROUP, kinds, -1)


def stranger_trials(documents: list[Prepared], draw: np.random.Generator) -> Trials:
    """Different-author trials only, for texts whose authors are not known."""
    sides = [[text] for document in documents for text in (document, _cropped(document, draw))]
    authors = np.array([author_of(side[0]) for side in sides])
    alike = np.zeros_like(authors)
    pairs = _strangers(authors, alike, draw)[:_REFERENCE_TRIALS]
    return Trials(sides, authors, pairs, np.zeros(len(pairs), bool), (pairs % 2 == 0).all(axis=1), alike)


def _strangers(authors: Numbers, kinds: Numbers, draw: np.random.Generator) -> Numbers:
    """Each side meets as many of its own kind. Couples drawn evenly would nearly all be of the commonest kind."""
    if authors.max() >= _MANY_AUTHORS:  # there are enough within each two folds, which saves fitting populations
        kinds = kinds * FOLDS + authors % FOLDS // 2
    first = draw.integers(len(authors), size=2 * _MOST_TRIALS)
    order, sizes = np.argsort(kinds, kind="stable"), np.bincount(kinds)
    second = order[(sizes.cumsum() - sizes)[kinds[first]] + draw.integers(sizes[kinds[first]])]
    couples = np.unique(np.sort(np.stack([first, second], axis=1)), axis=0)
    return draw.permutation(couples[authors[couples[:, 0]] != authors[couples[:, 1]]])[:_MOST_TRIALS]


def _content(text: Prepared) -> str:
    return hashlib.sha256(" ".join(text.tokens).encode()).hexdigest()


def given_trials(pairs: list[Record], draw: np.random.Generator) -> tuple[list[Prepared], Trials]:
    """Labelled pairs as documents and trials. Texts on one side, or in a same-author pair, get one author."""
    from scipy.cluster.hierarchy import DisjointSet

    pairs = sorted(pairs, key=lambda pair: [list(map(_content, side)) for side in pair["pair"]])
    pairs = [pairs[index] for index in np.sort(draw.permutation(len(pairs))[: _MOST_SIDES // 2])]
    texts = {_content(text): text for pair in pairs for side in pair["pair"] for text in side}
    writers = DisjointSet(texts)
    for pair in pairs:
        for group in [pair["pair"][0] + pair["pair"][1]] if pair["same"] else pair["pair"]:
            for text in group:
                writers.merge(_content(group[0]), _content(text))
                if text.document.author is not None:
                    writers.add(("author", text.document.author))
                    writers.merge(_content(text), ("author", text.document.author))
    labelled = [
        relabelled(text, writers[key], text.document.work_id if text.document.work or text.document.chunk else key)
        for key, text in texts.items()
    ]
    documents = dict(zip(texts, numbered(labelled), strict=True))
    sides = [[documents[_content(text)] for text in side] for pair in pairs for side in pair["pair"]]
    copies = min(3, _MOST_SIDES // len(sides))
    sides += [[_cropped(text, draw) for text in side] for _ in range(copies - 1) for side in sides]
    couples = np.arange(len(sides)).reshape(-1, 2)
    same = np.tile([pair["same"] for pair in pairs], copies)
    authors = np.array([author_of(side[0]) for side in sides])
    as_given = np.arange(len(couples)) < len(pairs)
    return list(documents.values()), Trials(sides, authors, couples, same, as_given, np.zeros_like(authors))
