"""Taking an explanation's evidence out of a text, to see whether the score follows."""

import random
from statistics import mean

import numpy as np

from stylotools.core.records import PER_TOKEN


def less(document, places):
    gone = set(places)
    return document | {name: [v for at, v in enumerate(document[name]) if at not in gone] for name in PER_TOKEN}


def places_of(document, entries):
    """The tokens that the listed single words and word pairs cover."""
    words, places = [token.lower() for token in document["tokens"]], set()
    for pattern in (entry["pattern"].lower().split() for entry in entries):
        for start in range(len(words)):
            if words[start : start + len(pattern)] == pattern:
                places.update(range(start, start + len(pattern)))
    return places


def falls(score, document, places):
    """How far the score falls without these tokens, and without as many at random."""
    draw, everywhere = random.Random(0), range(len(document["tokens"]))
    by_chance = mean(score(less(document, draw.sample(everywhere, len(places)))) for _ in range(10))
    return score(document) - np.array([score(less(document, places)), by_chance])


def falls_by_stretch(score, document, places):
    """The same for a stretch, beside the others of its length: scattered tokens would break far more n-grams."""
    starts = range(0, len(document["tokens"]) - len(places) + 1, 10)
    by_chance = mean(score(less(document, range(start, start + len(places)))) for start in starts)
    return score(document) - np.array([score(less(document, places)), by_chance])
