"""Whole commands beside their baselines. Parts: unmask, text, jobs, start (default: all).

With STYLO_RELEASE naming a checkout of an earlier release, `text` also times that.

The baselines' start-up is left out, and ours is counted. STYLO_SPACY names en_core_web_sm, if it is not installed.
"""

import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean, median

from harness import HERE, SPACY, Run, baseline, scratch, shell, table

PAIRS = '"$CORPORA"/gutenberg-pairs/pairs.jsonl.gz'
BASELINE_TEXTS = 60
# `text` and `jobs` take the best of alternating runs, as a shared machine's speed drifts by more than is measured.
ROUNDS = 3
RELEASE = os.environ.get("STYLO_RELEASE")
EARLIER = f"PYTHONPATH={shlex.quote(RELEASE or '')} "
Rows = Iterator[list[object]]


def prepare() -> None:
    shell(f'stylo-read {PAIRS} > pairs.jsonl; stylo-read "$CORPORA"/gutenberg/*.gz > books.jsonl')
    shell("jq -c '{pair: [.text, input.text]}' books.jsonl > many.jsonl")
    shell(f"python -m compileall -q {HERE.parent}/stylotools")  # as installing does
    take_pair(1)
    shell("stylo-unmask a.txt b.txt")  # the first run ever compiles the kernels


def take_pair(line: int) -> None:
    for side, name in enumerate("ab"):
        shell(f"sed -n {line}p pairs.jsonl | jq -r '.pair[{side}].text' > {name}.txt")


def row(name: str, theirs: str, ours: str, ratio: float, run: Run) -> list[object]:
    return [name, theirs, ours, f"{ratio:.{1 if ratio > 5 else 2}f}×", f"{run.peak_mb:.0f} MB"]


def unmask() -> Rows:
    loops = []
    for line in (1, 2, 3):
        take_pair(line)
        loops.append(baseline("sklearn_unmasking", "a.txt", "b.txt").record)
    run = shell("stylo-unmask many.jsonl >/dev/null", one_core=True)
    each = run.seconds / shell("wc -l < many.jsonl").record
    yield row("`stylo-unmask`, a pair", f"{mean(loops):.1f} s", f"{each * 1000:.1f} ms", mean(loops) / each, run)


def quickest(runs: Iterable[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


def text() -> Rows:
    tokens = sum(shell("stylo-tag -j2 books.jsonl | jq '.tokens | length'").records)
    shell(f"head -n {BASELINE_TEXTS} books.jsonl > few.jsonl")
    for name, flags in (("paper", "--arch paper --epochs 1"), ("default", "")):
        training = f'stylo-train attribute -qj2 {flags} "$CORPORA"/pan12/train.jsonl.gz -o '
        shell(training + name + (f"; {EARLIER}{training}earlier-{name}" if RELEASE else ""))
    for name, command, script in (
        ("`stylo-tag`", "stylo-tag -q", "spacy_tagger"),
        ("Text to attribution, paper's CNN", "stylo-attribute -q -m paper", "plain_cnn"),
        ("Text to attribution, default", "stylo-attribute -q -m default", "plain_cnn"),
    ):
        baselines, ours, earlier = [], [], []
        for _ in range(ROUNDS):
            baselines.append(baseline(script, SPACY, "few.jsonl").record)
            ours.append(shell(f"{command} books.jsonl >/dev/null", one_core=True))
            if RELEASE:
                old = command.replace("-m ", "-m earlier-")
                earlier.append(shell(f"{EARLIER}{old} books.jsonl >/dev/null", one_core=True))
        run = quickest(ours)
        rates = max(each["tokens"] / each["seconds"] for each in baselines), tokens / run.seconds
        yield row(f"{name}, tokens a second", f"{rates[0]:,.0f}", f"{rates[1]:,.0f}", rates[1] / rates[0], run)
        if RELEASE:
            then = quickest(earlier)
            figures = f"{then.seconds:.1f} s, {then.peak_mb:.0f} MB", f"{run.seconds:.1f} s"
            yield row("The same, against that release", *figures, then.seconds / run.seconds, run)


def jobs() -> Rows:
    """Two separate commands at once show how much the machine's second core is worth."""
    shell("head -n 500 many.jsonl > some.jsonl")
    for command, inputs in (("tag", "books.jsonl"), ("unmask", "some.jsonl"), ("verify", "some.jsonl")):
        alone = f"stylo-{command} -q {inputs} >/dev/null"
        runs = [shell(each) for each in (alone, f"{alone} -j 2", f"{alone} & {alone}; wait $!") * ROUNDS]
        one, two, both = (quickest(runs[first::3]) for first in range(3))
        name = f"`stylo-{command} -j 2`, against `-j 1`"
        yield row(name, f"{one.seconds:.1f} s", f"{two.seconds:.1f} s", one.seconds / two.seconds, two)
        times = f"{2 * one.seconds:.1f} s", f"{both.seconds:.1f} s"
        yield row("Two runs at once, against one after the other", *times, 2 * one.seconds / both.seconds, both)


def start() -> Rows:
    def usual(command: str) -> Run:
        runs = [shell(command) for _ in range(9)]
        return next(run for run in runs if run.seconds == median(each.seconds for each in runs))

    python = shlex.quote(sys.executable)
    helps = (usual(f"{path.name} --help") for path in Path(sys.executable).parent.glob("stylo-*"))
    for name, run, module in (
        ("Slowest `--help`", max(helps, key=lambda each: each.seconds), "click"),
        ("`stylo-unmask a.txt b.txt`", usual("stylo-unmask a.txt b.txt"), "sklearn.svm"),
    ):
        theirs = usual(f"{python} -c 'import {module}'").seconds
        yield row(
            f"{name}, against `import {module}`", f"{theirs:.3f} s", f"{run.seconds:.3f} s", theirs / run.seconds, run
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (unmask, text, jobs, start)}
    with scratch():
        prepare()
        rows = (found for name in sys.argv[1:] or parts for found in parts[name]())
        table("Speed", ["What", "Baseline", "Ours", "Speed-up", "Peak memory"], rows)
