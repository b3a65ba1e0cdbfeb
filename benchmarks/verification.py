"""stylo-verify. Parts: bundled, methods, foreign, c50, pan (default: all)."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from harness import corpus, percent, scratch, shell, table, write_records

TRUTH = '"$CORPORA"/gutenberg-pairs/truth.jsonl'
FIGURES = ["AUC", "c@1", "Cllr", "False same", "False different", "Answered"]
WINNERS = {"en-novels": 0.508, "en-essays": 0.513, "es-articles": 0.698, "nl-essays": 0.823}
PAN = {f"pan14-{name}": product for name, product in WINNERS.items()} | {"pan15-en": 0.614}


def figures(scores: Any) -> list[str]:
    def ranged(name: str, style: str) -> str:
        low, high = scores["intervals"][name]
        return f"{scores[name]:{style}} ({low:{style}}–{high:{style}})"

    shares = ("false_same", "false_different", "answered")
    return [*(ranged(name, ".3f") for name in ("lr_auc", "c@1", "cllr")), *(ranged(name, ".1%") for name in shares)]


def cut(text: str, words: int | None) -> str:
    return " ".join(text.split()[:words])


def bundled() -> Iterator[list[object]]:
    pairs = corpus("gutenberg-pairs/pairs.jsonl.gz")
    for words in (None, 1000, 300):
        write_records("pairs.jsonl", (each | {"pair": [cut(t["text"], words) for t in each["pair"]]} for each in pairs))
        run = shell("stylo-verify pairs.jsonl -o answers.jsonl", one_core=True)
        scores = shell(f"stylo-score answers.jsonl --truth {TRUTH}").record
        yield [words or 4000, *figures(scores), f"{run.cpu_seconds / len(pairs):.3f} s"]


def methods() -> Iterator[list[object]]:
    for method in ("unmask", "compression", "all"):
        run = shell(f'stylo-verify --method {method} "$CORPORA"/gutenberg-pairs/pairs.jsonl.gz -o answers.jsonl', True)
        scores = shell(f"stylo-score answers.jsonl --truth {TRUTH}").record
        yield [f"`{method}`", *figures(scores), f"{run.cpu_seconds / scores['n']:.3f} s"]


def drawn_pairs(documents: list[Any], texts: int, words: int | None, count: int = 400) -> Iterator[Any]:
    """Half are by one author. Each side has `texts` works, and no work is on both."""
    works = defaultdict(dict)
    for each in documents:
        works[each["author"]].setdefault(
            each.get("work", each["id"]), {"author": each["author"], "text": cut(each["text"], words)}
        )
    able = [author for author in works if len(works[author]) >= 2 * texts]
    draw = random.Random(0)
    for number in range(count // 2):
        author = able[number % len(able)]
        own = draw.sample(list(works[author].values()), 2 * texts)
        other = draw.sample(list(works[draw.choice([each for each in able if each != author])].values()), texts)
        yield {"same": True, "pair": [own[:texts], own[texts:]]}
        yield {"same": False, "pair": [own[:texts], other]}


def halves(documents: list[Any]) -> tuple[list[Any], list[Any]]:
    first = set(sorted({each["author"] for each in documents})[::2])
    return [d for d in documents if d["author"] in first], [d for d in documents if d["author"] not in first]


def unpacked(name: str) -> str:
    shell(f'tar xf "$CORPORA"/pan-verification/{name}.tar.xz')
    return name


def foreign_sets(split: str) -> Iterator[tuple[str, list[Any], list[Any]]]:
    """Pairs, and reference texts by other writers."""
    for name, texts in (("c50", 8), ("acl", 1), ("german", 1)):
        tested = corpus(f"{name}/{split}.jsonl.gz")
        others, own = halves(tested if name == "c50" or split == "train" else tested + corpus(f"{name}/train.jsonl.gz"))
        reference = [] if name == "german" else [{"text": each["text"]} for each in others[:: len(others) // 100]]
        yield f"{name}, 400 words", list(drawn_pairs(own, 1, 400)), reference
        yield f"{name}, long", list(drawn_pairs(own, texts, None, 200)), reference
    folder = unpacked("pan14-en-essays")
    others, own = (shell(f"stylo-read {folder}/{part}").records for part in ("train", split))
    reference = [{"text": each["pair"][1]["text"]} for each in others[:100]]
    own = own[100:] if split == "train" else own
    short = [each | {"pair": [cut(each["pair"][0][0]["text"], 400), cut(each["pair"][1]["text"], 400)]} for each in own]
    yield f"{folder}, 400 words", short, reference
    yield f"{folder}, long", own, reference


def foreign(split: str = "test") -> Iterator[list[object]]:
    for name, pairs, reference in foreign_sets(split):
        write_records("pairs.jsonl", pairs)
        write_records("reference.jsonl", reference)
        row: list[object] = [name]
        for flag in ("", "--reference reference.jsonl") if reference else ("",):
            scores = shell(f"stylo-verify -j2 {flag} pairs.jsonl | stylo-score").record
            row += [*(percent(scores[key]) for key in ("false_same", "false_different", "answered")), scores["cllr"]]
        yield row + [None] * (9 - len(row))


def c50() -> Iterator[list[object]]:
    write_records("known.jsonl", halves(corpus("c50/train.jsonl.gz"))[0])
    write_records("pairs.jsonl", drawn_pairs(halves(corpus("c50/test.jsonl.gz"))[1], 8, None))
    evidence = shell("stylo-train verify -j2 known.jsonl -o model 2>/dev/null").record["quality"]["evidence"]
    yield [", ".join(evidence), *figures(shell("stylo-verify -j2 -m model pairs.jsonl | stylo-score").record)]


def pan() -> Iterator[list[object]]:
    for name, winner in PAN.items():
        training = f"stylo-train verify -j2 --lang {name[6:8]} {unpacked(name)}/train -o model 2>/dev/null"
        evidence = shell(training).record["quality"]["evidence"]
        usual, eager = (
            shell(f"stylo-verify -j2 -m model {flags} {name}/test | stylo-score").record
            for flags in ("", "--false-same 0.5 --false-different 0.5")
        )
        products = [scores["auc"] * scores["c@1"] for scores in (eager, usual)]
        errors = (percent(usual[key]) for key in ("false_same", "false_different", "answered"))
        yield [name, ", ".join(evidence), eager["auc"], eager["c@1"], products[0], winner, products[1], *errors]


if __name__ == "__main__":
    parts = sys.argv[1:] or ["bundled", "methods", "foreign", "c50", "pan"]
    with scratch():
        if "bundled" in parts:
            table("gutenberg-pairs", ["Words", *FIGURES, "CPU a pair"], bundled())
        if "methods" in parts:
            table("gutenberg-pairs, by method", ["Method", *FIGURES, "CPU a pair"], methods())
        if "foreign" in parts:
            columns = [*FIGURES[3:], "Cllr"]
            table("Other kinds of text: as it is, then with --reference", ["Pairs", *columns, *columns], foreign())
        if "c50" in parts:
            table("Trained on 25 journalists, tested on 25 others", ["Evidence", *FIGURES], c50())
        if "pan" in parts:
            header = ["Set", "Evidence", "AUC", "c@1", "Product", "Winner", "Product at defaults", *FIGURES[3:]]
            table("PAN, with both error rates at 0.5 and then at the defaults", header, pan())
