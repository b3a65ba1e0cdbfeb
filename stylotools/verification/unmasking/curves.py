"""Unmasking curves: how fast two texts stop being told apart as their best differences are removed."""

import numpy as np
from numpy.typing import NDArray

from stylotools.text.bootstrap import State, bootstrap, bootstrap_counts, random_state
from stylotools.text.chunk import Paragraphs
from stylotools.text.tokens import Text
from stylotools.text.word_types import IS_WORD, LOWER_CASE, Strings
from stylotools.verification.unmasking.settings import Removals, Unmasking
from stylotools.verification.unmasking.solver import Flags, Floats, Solver

Types = NDArray[np.int32]

# Multiples of this add exactly, so rounding, which differs between processors, cannot choose among equal passages.
_GRAIN = 2.0**-40


class TooShortError(Exception):
    """The texts cannot fill the folds, so there is no curve."""


def curve(
    known: list[Text], questioned: list[Text], settings: Unmasking, length: int | None, seed: int
) -> tuple[Floats, Removals]:
    """One `max(0, 2·accuracy − 1)` a round, averaged over the runs, and the words that the first run removed.

    A run reads at most `length` tokens a side.
    """
    # Sorted, so that the names and order of a side's files do not matter.
    first, second = (sorted(s, key=lambda text: text.tokens.tolist()) if len(s) > 1 else s for s in (known, questioned))
    if not all(any(map(len, side)) for side in (first, second)):
        raise TooShortError("one side of the pair is empty")
    if settings.classic:
        return _classic(first, second, settings, random_state(seed))
    one, other = (Strings.joined([text.tokens for text in side]) for side in (first, second))
    return generalized(one, other, settings, length, seed)


def _mean_curve(runs: list[Floats]) -> Floats:
    return np.asarray(np.maximum(0, 2 * np.array(runs) - 1).mean(axis=0))


def folds_of(chunks: int, folds: int) -> Flags:
    """Stratified folds over `chunks` known chunks followed by as many questioned ones."""
    held_out: Flags = np.tile(np.arange(chunks) * folds // chunks, 2) == np.arange(folds)[:, None]
    return held_out


def _numbered(*texts: Strings) -> tuple[list[Types], list[str]]:
    words, places = LOWER_CASE.of(Strings.joined(list(texts))).distinct()
    return np.split(places.astype(np.int32), np.cumsum(list(map(len, texts)))[:-1]), words.tolist()


def _named(removed: Floats, commonest: NDArray[np.intp], words: list[str]) -> Removals:
    types, rounds = commonest.tolist(), (np.round(removed / _GRAIN) * _GRAIN).tolist()
    return [[(words[types[int(column)]], weight) for column, weight in taken if weight] for taken in rounds]


def _commonest(first: Types, second: Types, vocabulary: int, features: int) -> NDArray[np.intp]:
    """The types with the highest mean rate in the two texts, highest first, and earliest first among equals."""
    rates = np.bincount(first, minlength=vocabulary) / len(first)
    rates += np.bincount(second, minlength=vocabulary) / len(second)
    contenders = np.flatnonzero(rates >= np.sort(rates)[-min(features, vocabulary)])
    return contenders[np.argsort(-rates[contenders], kind="stable")[:features]]


def _columns(commonest: NDArray[np.intp], vocabulary: int, features: int) -> Types:
    """Each type's column. All the rarer types share the one after the last."""
    columns = np.full(vocabulary, features, np.int32)
    columns[commonest] = np.arange(len(commonest))
    return columns


def generalized(
    first: Strings, second: Strings, settings: Unmasking, length: int | None, seed: int
) -> tuple[Floats, Removals]:
    (texts, words), state = _numbered(first, second), random_state(seed)
    chunks, size, features = settings.chunks, settings.chunk_size, settings.features
    solver = _solver(settings, chunks, folds_of(chunks, settings.folds))
    windows_move = length is not None and max(map(len, texts)) > length
    runs = []
    removals: Removals = []
    for run in range(settings.runs):
        if run == 0 or windows_move:
            one, other = (_window(text, length, run / max(1, settings.runs - 1)) for text in texts)
            commonest = _commonest(one, other, len(words), features)
            pools = list(map(_columns(commonest, len(words), features).take, (one, other)))
        counts = np.concatenate([bootstrap_counts(pool, chunks, size, state, features + 1) for pool in pools])
        points, removed = solver.accuracies(counts[:, :features])
        runs.append(points)
        removals = removals or _named(removed, commonest, words)
    return _mean_curve(runs), removals


def _solver(settings: Unmasking, chunks: int, held_out: Flags) -> Solver:
    labels = np.repeat([1.0, -1.0], chunks)
    return Solver(labels, held_out, settings.features, settings.rounds, settings.remove, settings.cost)


def load_kernels() -> None:
    """Before a fork, so that the workers need not each load or compile them."""
    generalized(Strings.of("a"), Strings.of("b"), Unmasking(rounds=1, runs=1), None, 0)


def _window(text: Types, length: int | None, position: float) -> Types:
    """A passage, not scattered words: the classifier learnt from passages. The runs spread theirs over the text."""
    if length is None or len(text) <= length:
        return text
    start = int((len(text) - length) * position)
    return text[start : start + length]


def _word_chunks(side: list[Text], size: int) -> list[Strings]:
    cutter = Paragraphs(size, keep_tail=False)
    chunks = (text.tokens[start:end] for text in side for start, end in cutter.spans(text))
    return [chunk[IS_WORD(chunk)] for chunk in chunks]


def _classic(first: list[Text], second: list[Text], settings: Unmasking, state: State) -> tuple[Floats, Removals]:
    one, other = _word_chunks(first, settings.chunk_size), _word_chunks(second, settings.chunk_size)
    each = min(len(one), len(other), settings.chunks)
    if each < settings.folds:
        raise TooShortError(
            f"classic unmasking needs {settings.folds} chunks of whole paragraphs and {settings.chunk_size} words "
            f"on each side, and one side gives {each}; leave out --classic"
        )
    chunks, words = _numbered(*one, *other)
    split = len(one)
    features = settings.features
    commonest = _commonest(np.concatenate(chunks[:split]), np.concatenate(chunks[split:]), len(words), features)
    columns = _columns(commonest, len(words), features)
    rates = np.array(
        [np.bincount(columns[c], minlength=features)[:features] * (settings.chunk_size / len(c)) for c in chunks]
    )
    # Each fold removes the features that its own model leans on.
    solvers = [_solver(settings, each, fold) for fold in folds_of(each, settings.folds)[:, None]]
    runs = []
    removals: Removals = []
    for _ in range(settings.runs):
        rows = [
            bootstrap(side, 1, each, state)[0] for side in np.split(np.arange(len(chunks), dtype=np.int32), [split])
        ]
        counts = rates[np.concatenate(rows)]
        curves = [solver.accuracies(counts) for solver in solvers]
        runs.append(np.mean([points for points, _ in curves], axis=0))
        removals = removals or _named(curves[0][1], commonest, words)
    return _mean_curve(runs), removals
