"""The bundled tagger beside en_core_web_sm, which STYLO_SPACY names if it is not installed."""

import gzip
import shlex
from collections.abc import Iterator

from harness import CORPORA, SPACY, percent, scratch, shell, table, write_records


def accuracy() -> Iterator[list[object]]:
    blocks = gzip.decompress((CORPORA / "ud-ewt/test.conllu.gz").read_bytes()).decode().strip().split("\n\n")
    rows = [[line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()] for block in blocks]
    write_records("ewt.jsonl", ({"tokens": [r[1] for r in each], "gold": [r[4] for r in each]} for each in rows))
    for name, flags in (("bundled", ""), ("spaCy", f"--spacy {shlex.quote(SPACY)}")):
        tagged = shell(f"stylo-tag {flags} ewt.jsonl").records
        right = [ours == gold for each in tagged for ours, gold in zip(each["pos"], each["gold"], strict=True)]
        yield [name, len(right), percent(sum(right) / len(right))]


if __name__ == "__main__":
    with scratch():
        table("ud-ewt test, gold tokens", ["Tagger", "Tokens", "Right"], accuracy())
