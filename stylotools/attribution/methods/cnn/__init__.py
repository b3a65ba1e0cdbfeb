"""The CNN of Hitschler, van den Berg and Rehbein (2017)."""

from stylotools.attribution.method import Fitted, Training
from stylotools.attribution.methods.cnn.scoring import PaperCnn
from stylotools.core.models import Model


def load(model: Model) -> PaperCnn:
    return PaperCnn(model)


def train(training: Training) -> Fitted:
    from stylotools.attribution.methods.cnn.fitting import fit  # scoring needs no torch

    return fit(training)
