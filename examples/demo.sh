#!/bin/bash
# Trains, attributes, unmasks, scores and reports on the model-written texts in this folder.
set -eo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/demo

say() { printf '\n# %s\n' "$1"; }
show() { printf '$ %s\n' "$1"; eval "$1"; }

say "Learn three voices. Folders name the authors."
show "stylo-train attribute --size 250 examples/known -o build/demo/model"

say "Who wrote these?"
show "stylo-attribute -m build/demo/model --table examples/disputed"

say "The same, one stage at a time, scored against the truth."
show "stylo-read examples/disputed | stylo-tag -m build/demo/model | stylo-elide -m build/demo/model |
    stylo-chunk -m build/demo/model | stylo-attribute -m build/demo/model --by-document |
    stylo-score --truth examples/truth.jsonl --table"

say "What is left of a text once its topic is hidden."
show "stylo-elide --keep 100 --plain examples/disputed/1.txt | cut -c 1-300"

say "Did one person write both? The long story is in the ornate voice."
show "stylo-unmask --table examples/known/ornate examples/long.txt"
show "stylo-unmask --table examples/known/chatty examples/long.txt"

say "The same question of a short text, with a likelihood ratio."
show "stylo-verify --table --known examples/known examples/disputed/1.txt"

say "With no labels to go by, which texts belong together?"
show "stylo-cluster --table examples/disputed"

say "Why? Open build/demo/report.html in a browser."
show "stylo-attribute -m build/demo/model --explain examples/disputed/1.txt | stylo-report -o build/demo/report.html"
