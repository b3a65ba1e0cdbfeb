"""Thresholds that keep to an error rate because a new case is one more of those that set them."""

import math

import numpy as np

from stylotools.features.calibration import Floats, Numbers, level_weights

# A writer's texts are alike, so the new case weighs more than one text among many, though less than a whole writer.
_NEW_CASE = 0.6


def writers_needed(rate: float) -> int:
    """Even the best rank among n others comes by chance once in n + 1."""
    return math.ceil(round(1 / rate, 9)) - 1


def threshold(scores: Floats, writers: Numbers, rate: float) -> float:
    """What a new score must exceed to rank within the top `rate`, by texts and with each writer counting alike."""
    order, count = np.argsort(-scores, kind="stable"), len(set(writers.tolist()))
    weight = max(_NEW_CASE, count / len(scores))
    by_writers = (level_weights(writers)[order].cumsum() * count + weight) / (count + weight)
    by_texts = (np.arange(len(scores)) + 2) / (len(scores) + 1)
    allowed = np.count_nonzero(np.maximum(by_writers, by_texts) <= rate + 1e-12)
    return float(scores[order[min(allowed, len(scores) - 1)]])
