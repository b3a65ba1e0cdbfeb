"""The bundled tagger beside a spaCy pipeline: python benchmarks/tagger.py [NAME_OR_DIR of en_core_web_sm]"""

import gzip
import shlex
import sys
from collections.abc import Iterator

from harness import CORPORA, baseline, corpus, percent, scratch, shell, table, write_records

SPACY = sys.argv[1] if len(sys.argv) > 1 else "en_core_web_sm"
EXCERPTS = 420  # a little over two million tokens


def accuracy() -> Iterator[list[object]]:
    blocks = gzip.decompress((CORPORA / "ud-ewt/test.conllu.gz").read_bytes()).decode().strip().split("\n\n")
    rows = [[line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()] for block in blocks]
    write_records("ewt.jsonl", ({"tokens": [r[1] for r in each], "gold": [r[4] for r in each]} for each in rows))
    for name, flags in (("bundled", ""), ("spaCy", f"--spacy {shlex.quote(SPACY)}")):
        tagged = shell(f"stylo-tag {flags} ewt.jsonl").records
        right = [ours == gold for each in tagged for ours, gold in zip(each["pos"], each["gold"], strict=True)]
        yield [name, len(right), percent(sum(right) / len(right))]


def speed() -> Iterator[list[object]]:
    write_records("books.jsonl", corpus("gutenberg/train.jsonl.gz")[:EXCERPTS])
    ours = shell("stylo-tag books.jsonl -o tagged.jsonl", one_core=True)
    tokens = sum(len(record["tokens"]) for record in shell("cat tagged.jsonl").records)
    theirs = baseline("spacy_tagger", SPACY, "books.jsonl")
    yield [tokens, f"{theirs.seconds:.1f} s", f"{ours.seconds:.1f} s", f"{theirs.seconds / ours.seconds:.1f}×"]


if __name__ == "__main__":
    with scratch():
        table("ud-ewt test, gold tokens", ["Tagger", "Tokens", "Right"], accuracy())
        table("Whole commands on one core", ["Tokens", "spaCy", "stylo-tag", "Ratio"], speed())
