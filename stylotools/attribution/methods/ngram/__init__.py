"""The default method: ridge regression over n-grams of elided tokens and tags."""

from stylotools.attribution.method import Fitted, Training
from stylotools.attribution.methods.ngram.scoring import NgramScorer
from stylotools.core.models import Model


def load(model: Model) -> NgramScorer:
    if model["format"] == 1:
        from stylotools.attribution.methods.ngram.format1 import with_arrays

        model = with_arrays(model)
    return NgramScorer.of(model)


def train(training: Training) -> Fitted:
    from stylotools.attribution.methods.ngram.fitting import Recipe, fit  # scoring needs no SciPy

    return fit(training, Recipe())
