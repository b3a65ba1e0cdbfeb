from collections import Counter

import numpy as np
import pytest
from arrays import as_prepared
from scipy.spatial.distance import cdist
from support import stylo

from stylotools.attribution.methods.delta import load
from stylotools.core.models import Model


@pytest.mark.parametrize(("distance", "metric", "scale"), [("cosine", "cosine", 1), ("burrows", "cityblock", 40)])
def test_delta_matches_the_textbook_formula(tmp_path, known, distance, metric, scale):
    flags = ["--arch", "delta", "--distance", distance, "--mfw", 40]
    trained = stylo("train", "attribute", *flags, "-o", tmp_path, stdin=known, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "torch._C" not in trained.stderr
    delta = load(Model.load(tmp_path))
    counts = [Counter(token.lower() for token in each["elided"] if any(map(str.isalpha, token))) for each in known]
    rates = np.array([[count[word] / count.total() for word in delta.rates.words] for count in counts])
    z_scores = (rates - rates.mean(axis=0)) / rates.std(axis=0, ddof=1)
    expected = cdist(z_scores[:1], z_scores.reshape(3, 6, -1).mean(axis=1), metric) / scale
    assert delta.distances(delta.z_scores(as_prepared(known[0]), [(0, 10**6)])) == pytest.approx(expected, abs=1e-4)
    assert stylo("attribute", "-m", tmp_path, stdin=known[:1]).record["predicted"] == known[0]["author"]
