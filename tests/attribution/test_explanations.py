"""Explanations must name what really moves the score."""

import random
from functools import partial
from statistics import mean

import numpy as np
import pytest
from population import written_by
from stylotools.attribution.ranking import Judge
from support import EXAMPLES, example, stylo, voice

from stylotools import api
from stylotools.core.models import Model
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


@pytest.fixture(scope="module")
def delta_model(once):
    return once("delta", lambda path: stylo("train", "attribute", "--arch", "delta", EXAMPLES / "known", "-o", path))


@pytest.mark.parametrize("kind", ["ngram_model", "paper_model", "delta_model"])
def test_removing_an_attributions_evidence_moves_it_more_than_chance(request, kind):
    folder = request.getfixturevalue(kind)
    judge, chunk = Judge(Model.load(folder)), api.Chunker(folder, size=200)
    texts = [chunk(example(f"disputed/{number}.txt"))[0] for number in range(1, 7)]

    def lead_of(rivals, text):
        first, second = judge.scorer.scores(text, [(0, len(text["tokens"]))])[1][rivals]
        return np.log(first / second) if kind == "paper_model" else first - second

    by_patterns, by_passage = [], []
    for text, result in zip(texts, stylo("attribute", "-m", folder, "--explain", stdin=texts).records, strict=True):
        why = result["explanation"]

        lead = partial(lead_of, list(map(judge.authors.index, why["between"])))
        assert all(text["text"][each["start"] : each["end"]] == each["text"] for each in why["passages"])
        best = why["passages"][0]
        inside = [at for at, offset in enumerate(text["offsets"]) if best["start"] <= offset < best["end"]]
        by_patterns.append(falls(lead, text, places_of(text, why["for"])))
        by_passage.append(falls(lead, text, inside))
    for evidence, chance in np.mean([by_patterns, by_passage], axis=1):
        assert evidence > 1.2 * max(0, chance)


def test_removing_a_verifications_evidence_moves_it_more_than_chance(verify_model):
    known, questioned = written_by(100, 0), api.Elider(verify_model)(written_by(100, 1))
    why = api.Verifier(verify_model, explain=True).compare(known, questioned)["explanation"]
    verifier = api.Verifier(verify_model)
    word = next(entry for entry in why["for"] if entry["kind"] == "word pair")
    uses = f" {known} ".count(f" {word['pattern']} ")
    assert word["known_rates"]["known"] == pytest.approx(1000 * uses / 500, abs=2.1)
    places = places_of(questioned, why["for"])
    evidence, chance = falls(lambda t: verifier.compare(known, t)["evidence"]["style"]["cosine"], questioned, places)
    assert evidence > 1.2 * max(0, chance)


def test_removing_unmaskings_evidence_lowers_the_curve_more_than_chance():
    pair = [api.Elider()(text) for text in (voice("ornate"), example("long.txt"))]
    why = api.Unmasker(explain=True, runs=2).compare(*pair)["explanation"]
    words = [word for each in why["removed"] for side in each.values() for word in side]
    assert len(why["removed"]) == 25 and len(words) == len(set(words)) > 240
    assert all(entry["rate"] != entry["known_rates"]["known"] for entry in why["against"])

    def height_without(gone):
        # Unique fillers keep the lengths, on which a curve depends.
        sides = [[f"x{at}" if t.lower() in gone else t for at, t in enumerate(text["tokens"])] for text in pair]
        return sum(api.Unmasker(runs=2).compare(*({"tokens": tokens} for tokens in sides))["curve"])

    assert height_without(words[:50]) < height_without(random.Random(0).sample(words, 50)) - 1
