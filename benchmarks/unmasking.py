"""Generalized unmasking (Bevendorff et al. 2019), and PAN's metrics."""

from harness import scratch, shell, table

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


if __name__ == "__main__":
    with scratch():
        accuracy()
