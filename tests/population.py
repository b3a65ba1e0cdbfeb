"""Synthetic writers. Each prefers some of the demo's words, and each work has a few subjects of its own."""

import re
from collections import Counter

import numpy as np
from support import example

COUNTS = Counter(re.findall(r"[a-z]+|[,.;]", example("long.txt").lower()))
WORDS = np.array(list(COUNTS))


def written_by(author, work, words=500, genre=0):
    weights = np.array(list(COUNTS.values()), float)
    for seed, strength in (([author], 0.55), ([author, work, 1], 0.25), ([genre, 0, 0, 2], 2.0 * bool(genre))):
        weights *= np.exp(strength * np.random.default_rng(seed).normal(size=len(WORDS)))
    return " ".join(np.random.default_rng([author, work, 3]).choice(WORDS, words, p=weights / weights.sum()))


def documents(authors, works=4, **options):
    return [
        {"id": f"{author}-{work}", "author": str(author), "text": written_by(author, work, **options)}
        for author in authors
        for work in range(works)
    ]


def pairs(authors, **options):
    return [
        {
            "id": f"{author}-{other}",
            "same": author == other,
            "pair": [written_by(author, 0, **options), written_by(other, 1, **options)],
        }
        for author in authors
        for other in (author, author + 1)
    ]
