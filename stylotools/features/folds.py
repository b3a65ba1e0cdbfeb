"""Splitting a corpus so that whole works are held out."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stylotools.core.records import PER_TOKEN, Record

NEVER = -1


def works_by_author(documents: list[Record]) -> dict[str, list[list[int]]]:
    """For each author's works, the positions of their documents."""
    works: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, document in enumerate(documents):
        works[document["author"]][document["work"]].append(index)
    return {author: list(own.values()) for author, own in works.items()}


def work_numbers(documents: list[Record]) -> NDArray[np.intp]:
    numbers: dict[tuple[str, str], int] = {}
    return np.array([numbers.setdefault((each["author"], each["work"]), len(numbers)) for each in documents])


def assign_folds(documents: list[Record], most: int) -> NDArray[np.intp]:
    """Each document's fold, or NEVER for an author's only work."""
    by_author = works_by_author(documents)
    count = min(most, max(map(len, by_author.values())))
    folds = np.full(len(documents), NEVER)
    turn = 0
    for works in by_author.values():
        if len(works) > 1:
            for group in _alike(works, documents, count):
                folds[group] = turn % count
                turn += 1
    return folds


def _alike(works: list[list[int]], documents: list[Record], count: int) -> list[list[int]]:
    """Works on one subject are held out together, because a questioned text is seldom on a known subject."""
    if len(works) <= count:
        return works
    from sklearn.feature_extraction.text import TfidfVectorizer

    vocabularies = [{token for index in work for token in documents[index]["tokens"]} for work in works]
    vectors = TfidfVectorizer(analyzer=sorted).fit_transform(vocabularies)
    left = np.arange(len(works))
    groups: list[list[int]] = []
    while len(left):
        size = math.ceil(len(left) / (count - len(groups)))
        # Start from the most central work and take its neighbours, which keeps the groups equal in size.
        rest = vectors[left]
        centre = (rest @ np.asarray(rest.mean(axis=0)).ravel()).round(9).argmax()
        order = np.argsort(-(rest @ rest[centre].T).toarray().ravel().round(9), kind="stable")
        groups.append([index for work in left[order[:size]] for index in works[work]])
        left = np.sort(left[order[size:]])
    return groups


def in_parts(documents: list[Record], parts: int = 3) -> list[Record]:
    """Stretches of each author's one work, posing as works: all that can be held out when nobody has two."""
    held = Counter(document["author"] for document in documents)
    split = []
    for index, document in enumerate(documents):
        edges = np.linspace(0, len(document["tokens"]), 2 if held[document["author"]] > 1 else parts + 1).astype(int)
        for start, end in pairwise(edges):
            fields = {name: document[name][start:end] for name in PER_TOKEN if name in document}
            split += [document | fields | {"work": f"{index}:{start}"}] if end > start else []
    return split
