"""The default method: ridge regression over n-grams of elided tokens and tags."""

from stylotools.attribution.method import Fitted, Scorer, Training
from stylotools.attribution.methods.ngram.scoring import NgramScorer
from stylotools.attribution.second_opinion import Combined
from stylotools.core.models import Model


def load(model: Model) -> Scorer:
    if model["format"] == 1:
        from stylotools.attribution.methods.ngram.format1 import with_arrays

        model = with_arrays(model)
    if "second_opinion" in model["settings"]:
        return Combined.of(NgramScorer.of(model), model)
    return NgramScorer.of(model)


def train(training: Training) -> Fitted:
    from stylotools.attribution.methods.ngram.fitting import Recipe, fit  # scoring needs no SciPy

    return fit(training, Recipe())
