"""Explanations must name what really moves the score."""

from functools import partial

import numpy as np
import pytest
from arrays import as_prepared
from removal import falls, falls_by_stretch, places_of
from support import example, stylo

from stylotools import api
from stylotools.attribution.methods import METHODS
from stylotools.core.models import Model


@pytest.mark.parametrize("arch", METHODS)
def test_removing_an_attributions_evidence_moves_it_more_than_chance(model_by, arch):
    folder = model_by(arch)
    model, chunk = Model.load(folder), api.Chunker(folder, size=200)
    scorer = METHODS[arch].load().load(model)
    scorer = getattr(scorer, "first", scorer)  # a second opinion is not explained
    texts = [chunk(example(f"disputed/{number}.txt"))[0] for number in range(1, 7)]

    def lead_of(rivals, text):
        first, second = scorer.scores(as_prepared(text), [(0, len(text["tokens"]))])[1][rivals]
        return np.log(first / second) if arch == "paper" else first - second

    by_patterns, by_passage = [], []
    for text, result in zip(texts, stylo("attribute", "-m", folder, "--explain", stdin=texts).records, strict=True):
        why = result["explanation"]

        lead = partial(lead_of, list(map(model["labels"].index, why["between"])))
        assert all(text["text"][each["start"] : each["end"]] == each["text"] for each in why["passages"])
        best = why["passages"][0]
        inside = [at for at, offset in enumerate(text["offsets"]) if best["start"] <= offset < best["end"]]
        by_patterns.append(falls(lead, text, places_of(text, why["for"])))
        by_passage.append(falls_by_stretch(lead, text, inside))
    for evidence, chance in np.mean([by_patterns, by_passage], axis=1):
        assert evidence > 1.2 * max(0, chance)
