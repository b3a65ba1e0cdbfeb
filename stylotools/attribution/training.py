"""Training a calibrated attribution model: validate on held-out works, then fit on everything."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from stylotools.attribution.attributor import Attributor
from stylotools.attribution.methods.delta_fitting import DeltaLearner
from stylotools.attribution.methods.ngram.fitting import NgramLearner
from stylotools.attribution.methods.ngram.selection import Recipe
from stylotools.attribution.validation import NEW_WORK_LEAD, calibrate, run_trials
from stylotools.core.errors import StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features import corpus
from stylotools.features.folds import NEVER, assign_folds, in_parts, works_by_author
from stylotools.features.leaks import some_of
from stylotools.runtime.progress import Progress
from stylotools.text.chunk import Segments
from stylotools.text.preparation import Preparation

_FOLDS = 5
_LITTLE_TEXT = 1500


@dataclass(frozen=True)
class AttributeSettings:
    arch: str = "ngram"
    size: int = Segments.size
    distance: str = "cosine"
    most_frequent: int = 1000
    recipe: Recipe = field(default_factory=Recipe)


def train_attributor(
    documents: list[Record], prepare: Preparation, settings: AttributeSettings, progress: Progress
) -> Model:
    authors = corpus.authors_of(documents)
    single = [author for author, works in works_by_author(documents).items() if len(works) == 1]
    optimistic = single == authors
    texts = in_parts(documents) if optimistic else documents
    labels, folds = np.searchsorted(authors, [text["author"] for text in texts]), assign_folds(texts, _FOLDS)
    if (folds == NEVER).all():
        raise StyloError("there is too little text to hold any out", "add text for each author")
    progress.status("counting features")
    learner = _learner(texts, labels, folds, settings)
    trials = run_trials(texts, labels, folds, learner.scorer_without, learner.whole, settings.size, progress)
    quality: Record = {
        "method": "parts of the training works" if optimistic else "whole works held out in turn",
        "segments": trials.accuracy("segment"),
        "documents": trials.accuracy("document"),
        "not_validated": single,
        "little_text": _with_little_text(documents),
    }
    if optimistic:
        trials = trials.as_if_new_works()
        quality["guess_for_new_works"] = trials.accuracy("segment")["accuracy"]
    _warn_of(quality, optimistic, progress)
    description = {
        "labels": authors,
        "preprocessing": {**prepare.settings, "chunk": {"size": settings.size}},
        "settings": {"arch": settings.arch, "seed": 0, **learner.settings},
        "valid_for": corpus.screen_for(documents, settings.size),
        "trained_on": corpus.summary(documents),
        "quality": quality,
        "calibration": calibrate(trials, np.array([len(own) for own in works_by_author(texts).values()])),
    }
    return Model.create("attribute", description, learner.contents() | prepare.contents())


def _learner(
    texts: list[Record], labels: NDArray[np.intp], folds: NDArray[np.intp], settings: AttributeSettings
) -> NgramLearner | DeltaLearner:
    if settings.arch == "delta":
        return DeltaLearner(texts, labels, folds, settings.distance, settings.most_frequent)
    return NgramLearner(texts, labels, folds, settings.size, settings.recipe)


def _with_little_text(documents: list[Record]) -> list[str]:
    tokens: Counter[str] = Counter()
    for document in documents:
        tokens[document["author"]] += len(document["tokens"])
    return [author for author, count in tokens.items() if count < _LITTLE_TEXT]


def _warn_of(quality: Record, optimistic: bool, progress: Progress) -> None:
    if optimistic:
        progress.warn(
            f"no author has two works, so {quality['segments']['accuracy']:.0%} right on parts of the same works is "
            f"optimistic: a new work may give its author only {NEW_WORK_LEAD:.0%} of the lead, which would make it "
            f"{quality['guess_for_new_works']:.0%}; the probabilities allow for this, but add second works if you can"
        )
    elif quality["not_validated"]:
        progress.warn(f"not validated, for lack of a second work: {some_of(quality['not_validated'])}")
    if quality["little_text"]:
        progress.warn(f"under {_LITTLE_TEXT} tokens, too little to learn well: {some_of(quality['little_text'])}")


def cross_validate(
    documents: list[Record], train: Callable[[list[Record]], Model], count: int, progress: Progress
) -> Iterator[Record]:
    """An attribution for each document, by a model trained from nothing without its work."""
    folds = assign_folds(documents, count)
    if (folds == NEVER).all():
        raise StyloError("no author has two works, so none can be held out", "add works, or check the 'work' field")
    if single := sorted({d["author"] for d, fold in zip(documents, folds, strict=True) if fold == NEVER}):
        progress.warn(f"never held out, for lack of a second work: {some_of(single)}")
    for held in progress.over(range(folds.max() + 1), "cross-validating", "folds"):
        attributor = Attributor(train([d for d, fold in zip(documents, folds, strict=True) if fold != held]))
        for index in np.flatnonzero(folds == held):
            yield attributor.of_prepared(documents[index]) | {"fold": held}
