"""Thresholds that keep to an error rate because a new case is one more of those that set them."""

import math

import numpy as np

from stylotools.features.calibration import Floats, Numbers, level_weights


def writers_needed(rate: float) -> int:
    """Even the best rank among n others comes by chance once in n + 1."""
    return math.ceil(round(1 / rate, 9)) - 1


def threshold(scores: Floats, writers: Numbers, rate: float) -> float:
    """What a new score must exceed to rank within the top `rate`, by texts and with each writer counting alike."""
    order = np.argsort(-scores, kind="stable")
    above = np.maximum(level_weights(writers)[order].cumsum() * len(scores), np.arange(len(scores)) + 1)
    allowed = int(((above + 1) / (len(scores) + 1) <= rate + 1e-12).sum())
    return float(scores[order[min(allowed, len(scores) - 1)]])
