"""Generalized unmasking (Bevendorff et al. 2019), and PAN's metrics. Parts: accuracy, speed (default: both)."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from harness import baseline, corpus, scratch, shell, table

PAIRS = '"$CORPORA"/gutenberg-pairs/pairs.jsonl.gz'
SWEPT = ["threshold", "answered", "precision", "recall", "f_05_u", "c@1"]
PAN = ["auc", "c@1", "f_05_u", "F1", "brier", "overall", "answered"]


def accuracy() -> None:
    shell('stylo-train unmask "$CORPORA"/unmasking-curves/train.jsonl -o model')
    sweep = shell('stylo-unmask -m model "$CORPORA"/unmasking-curves/test.jsonl | stylo-score --sweep').record["sweep"]
    table("The paper's own curves (table 1)", SWEPT, ([row[name] for name in SWEPT] for row in sweep))
    pipelines = {
        "bundled classifier, gutenberg-pairs": (
            f'stylo-unmask {PAIRS} | stylo-score --truth "$CORPORA"/gutenberg-pairs/truth.jsonl'
        ),
        "the winner's answers, pan20": (
            'stylo-score "$CORPORA"/pan20/answers.jsonl.gz --truth "$CORPORA"/pan20/truth.jsonl.gz'
        ),
    }
    scores = ((title, shell(pipeline).record) for title, pipeline in pipelines.items())
    table("PAN's figures", ["Answers", *PAN], ([title, *(found[name] for name in PAN)] for title, found in scores))


def speed() -> Iterator[list[object]]:
    pairs = corpus("gutenberg-pairs/pairs.jsonl.gz")
    loops = []
    for record in pairs[:3]:
        for name, side in zip(("a.txt", "b.txt"), record["pair"], strict=True):
            Path(name).write_text(side["text"])
        loops.append(baseline("sklearn_unmasking", "a.txt", "b.txt").record)
    shell("stylo-unmask a.txt b.txt")  # the first run ever compiles the kernels
    ours = shell(f"stylo-unmask {PAIRS}", one_core=True).seconds / len(pairs)
    yield [f"{mean(loops):.1f} s", f"{ours * 1000:.0f} ms", f"{mean(loops) / ours:.0f}×"]


if __name__ == "__main__":
    parts = sys.argv[1:] or ["accuracy", "speed"]
    with scratch():
        if "accuracy" in parts:
            accuracy()
        if "speed" in parts:
            table("One pair on one core", ["scikit-learn, fits alone", "stylo-unmask, whole", "Ratio"], speed())
