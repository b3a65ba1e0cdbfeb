"""Metrics for same-author answers, as the PAN shared tasks define them."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from stylotools.errors import StyloError
from stylotools.evaluation.figures import ratio, rounded
from stylotools.stream.records import Record, wrong_field

THRESHOLDS = (0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0)


def check_answer(record: Record) -> Record:
    if type(record["value"]) not in (int, float) or not 0 <= record["value"] <= 1:
        raise wrong_field("value", "a number from 0 to 1")
    if record.get("distance") is not None and type(record["distance"]) not in (int, float):
        raise wrong_field("distance", "a number")
    return record


def is_right(answer: Record) -> bool:
    return bool(answer["value"] != 0.5 and (answer["value"] > 0.5) == answer["same"])


def _decisions(same: NDArray[np.bool_], signs: NDArray[np.float64]) -> Record:
    """The figures that depend only on each answer's sign: same, different, or zero for no answer."""
    hits, false_same = int((same & (signs > 0)).sum()), int((~same & (signs > 0)).sum())
    rejections, false_different = int((~same & (signs < 0)).sum()), int((same & (signs < 0)).sum())
    total, blank, right = len(same), int((signs == 0).sum()), hits + rejections
    return {
        "answered": ratio(total - blank, total),
        "accuracy_when_answered": ratio(right, total - blank),
        "precision": ratio(hits, hits + false_same),
        "recall": ratio(hits, int(same.sum())),
        "c@1": ratio(right + blank * right / total, total),
        "f_05_u": ratio(1.25 * hits, 1.25 * hits + 0.25 * (false_different + blank) + false_same),
        "F1": ratio(2 * hits, 2 * hits + false_same + false_different),
    }


def score_answers(answers: list[Record]) -> Record:
    same = np.array([answer["same"] for answer in answers], bool)
    values = np.array([answer["value"] for answer in answers], float)
    decisions = _decisions(same, np.sign(values - 0.5))
    pan = {
        "auc": rounded(roc_auc_score(same, values)) if 0 < same.sum() < len(same) else None,
        **{name: decisions.pop(name) for name in ("c@1", "f_05_u", "F1")},
        "brier": rounded(1 - np.mean((values - same) ** 2)),
    }
    defined = [figure for figure in pan.values() if figure is not None]
    overall = rounded(np.mean(defined)) if len(defined) == len(pan) else None
    return {"task": "verification", "n": len(answers), **pan, "overall": overall, **decisions}


def sweep(answers: list[Record]) -> list[Record]:
    """The decisions that each confidence threshold on `distance` would give."""
    if all(answer.get("distance") is None for answer in answers):
        raise StyloError("no answer has a 'distance' to sweep over", "use answers from stylo-unmask")
    same = np.array([answer["same"] for answer in answers], bool)
    distances = np.array([answer.get("distance") or 0 for answer in answers], float)
    return [
        {"threshold": threshold, **_decisions(same, np.sign(distances) * (np.abs(distances) >= threshold))}
        for threshold in THRESHOLDS
    ]
