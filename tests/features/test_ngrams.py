"""The one n-gram counter, against dictionaries."""

from collections import Counter

import numpy as np
import pytest

from stylotools.features.ngrams import UNKNOWN, NgramIndex


@pytest.mark.parametrize("size", [1, 40, 100_000])
def test_the_index_finds_and_counts_what_a_dictionary_does(size):
    draw = np.random.default_rng(0)
    keys, strangers = draw.integers(0, 2**63, (2, size), np.uint64)
    index, asked = NgramIndex(np.sort(keys)), np.concatenate([keys, strangers, draw.choice(keys, size)])
    places = {key: place for place, key in enumerate(index.keys.tolist())}
    expected = [places.get(key, UNKNOWN) for key in asked.tolist()]
    assert index.features(asked).tolist() == expected
    features, counts = index.counts(asked)
    assert dict(zip(features.tolist(), counts.tolist(), strict=True)) == Counter(at for at in expected if at != UNKNOWN)
