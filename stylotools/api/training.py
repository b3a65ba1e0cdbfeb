"""Training. Each function writes a model folder, only on success, and returns what stylo-train prints."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from statistics import median_low
from typing import Any

from stylotools.api.inputs import PathName, Records, TextSettings, as_items, chosen_preparation, load
from stylotools.api.outcomes import labels_in
from stylotools.api.stages import USUAL
from stylotools.core.errors import MisuseError, StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record, stages
from stylotools.evaluation.truth import by_id
from stylotools.features import corpus
from stylotools.reading import files
from stylotools.runtime.filters import map_every
from stylotools.runtime.model_folders import check_replaceable, save
from stylotools.runtime.progress import Progress
from stylotools.text.chunk import Segments
from stylotools.text.taggers import SpacyTagger
from stylotools.text.tokenise import Tokeniser

SILENT = Progress()
_USUAL_KEEP: dict[str, int | str] = {"ngram": 50_000, "paper": 1000, "delta": "all"}


def _saved(folder: PathName, train: Callable[[], Model]) -> Record:
    check_replaceable(os.fspath(folder))  # now, and not after the training
    model = train()
    save(model, os.fspath(folder))
    return {"model": files.printable(os.fspath(folder)), **{key: model[key] for key in ("trained_on", "quality")}}


def _require_torch(device: str) -> None:
    if find_spec("torch") is None:
        raise StyloError("this training needs torch", 'run pip install ".[train]" in the stylotools checkout')
    from stylotools.runtime.devices import check_device

    check_device(device)


def _attribution_corpus(
    records: Records,
    progress: Progress,
    *,
    arch: str = "ngram",
    text: TextSettings = USUAL,
    size: int | None = None,
    distance: str = "cosine",
    mfw: int = 1000,
    dev: Records | None = None,
    epochs: int = 50,
    vectors: str | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> tuple[list[Record], Callable[[list[Record], Progress], Model]]:
    """The prepared documents, and what trains a model on any of them."""
    from stylotools.attribution.training import AttributeSettings, train_attributor
    from stylotools.features.leaks import without_leaks

    if arch not in _USUAL_KEEP or distance not in ("cosine", "burrows"):
        raise MisuseError("arch must be ngram, paper or delta, and distance cosine or burrows")
    if arch == "paper":
        _require_torch(text.device)
    items = as_items(records)
    first = list(islice(items, 1))
    done = next(map_every(stages, first), {})
    prepare = chosen_preparation(text, done.get("elide", {}).get("keep", _USUAL_KEEP[arch]), progress.warn)
    stage = partial(corpus.training_document, prepare)
    documents = corpus.gather(progress.over(map_every(stage, chain(first, items), jobs), "reading", "documents"))
    held_out = corpus.gather(map_every(stage, as_items(dev or ())))
    chunked = done.get("chunk", {})
    tokens = size or (chunked["size"] if chunked.get("unit") == "tokens" else Segments.size)

    def train(texts: list[Record], progress: Progress) -> Model:
        if arch != "paper":
            return train_attributor(texts, prepare, AttributeSettings(arch, tokens, distance, mfw), progress)
        from stylotools.attribution.methods.cnn.fitting import PaperSettings, train_paper

        return train_paper(
            texts, held_out, prepare, PaperSettings(tokens, epochs, seed, vectors, text.device), progress
        )

    return without_leaks(documents, progress), train


def train_attribute(documents: Records, folder: PathName, *, progress: Progress = SILENT, **settings: Any) -> Record:
    """`settings` are `arch`, `text`, `size`, `distance`, `mfw`, `dev`, `epochs`, `vectors`, `seed` and `jobs`."""

    def model() -> Model:
        prepared, train = _attribution_corpus(documents, progress, **settings)
        return train(prepared, progress)

    return _saved(folder, model)


def cross_validate(
    documents: Records, folds: int, folder: PathName | None = None, *, progress: Progress = SILENT, **settings: Any
) -> list[Record]:
    """Out-of-fold attributions, under the settings of `train_attribute`. With `folder`, a model is trained too."""
    from stylotools.attribution import training as attribute

    if folds < 2:
        raise MisuseError("cross-validation needs at least two folds")
    if folder is not None:
        check_replaceable(os.fspath(folder))
    prepared, train = _attribution_corpus(documents, progress, **settings)
    results = list(attribute.cross_validate(prepared, lambda texts: train(texts, SILENT), folds, progress))
    if folder is not None:
        _saved(folder, lambda: train(prepared, progress))
    return results


def train_verify(
    records: Records,
    folder: PathName,
    *,
    truth: Records | None = None,
    match: str | None = None,
    from_scratch: bool = False,
    text: TextSettings = USUAL,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = SILENT,
) -> Record:
    """From labelled documents or labelled pairs."""
    from stylotools.verification.training import VerifySettings, train_verifier, training_record

    def model() -> Model:
        prepare = chosen_preparation(text, "all", progress.warn)
        stage = partial(training_record, prepare, by_id(labels_in(truth) or (), "truth"))
        read = progress.over(map_every(stage, as_items(records), jobs), "reading", "texts")
        prepared = [record if "pair" in record else corpus.compact(record) for record in read]
        base = None if from_scratch else load(None, "verify")
        return train_verifier(prepared, prepare, base, VerifySettings(match, seed, jobs), progress)

    return _saved(folder, model)


def train_unmask(
    pairs: Records,
    folder: PathName,
    *,
    truth: Records | None = None,
    length: int | None = None,
    lang: str | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = SILENT,
    **curve: Any,
) -> Record:
    """From labelled pairs or stored curves. `curve` is as for `Unmasker`."""
    from stylotools.verification.unmasking.settings import Unmasking
    from stylotools.verification.unmasking.training import labelled_pair, side_lengths, train_unmasker
    from stylotools.verification.unmasking.unmasker import CurveMaker

    settings, tokeniser = Unmasking().changed(**curve), Tokeniser(lang or "en")

    def curves() -> Iterator[Record]:
        items = list(as_items(pairs))
        check = partial(labelled_pair, by_id(labels_in(truth) or (), "truth"))
        measured = map_every(lambda record: side_lengths(tokeniser, check(record)), items, jobs)
        lengths = [tokens for both in progress.over(measured, "reading", "pairs") for tokens in both]
        usual = median_low(lengths) if lengths and not settings.classic else None
        make_curve = CurveMaker(settings, tokeniser, length or usual, seed)
        return map_every(lambda record: make_curve(check(record)), items, jobs)

    return _saved(folder, lambda: train_unmasker(progress.over(curves(), "unmasking", "pairs"), seed))


def train_tagger(
    documents: Records,
    folder: PathName,
    *,
    spacy: str,
    epochs: int = 3,
    seed: int = 0,
    device: str = "cpu",
    jobs: int = 1,
    progress: Progress = SILENT,
) -> Record:
    """Distils the spaCy pipeline's tagger. The documents need no labels."""
    _require_torch(device)
    from stylotools.text import tagger_training as tagger

    def model() -> Model:
        teacher = tagger.Teacher(SpacyTagger(spacy), seed)
        return tagger.train_tagger(map_every(teacher, as_items(documents), jobs), teacher, epochs, progress, device)

    return _saved(folder, model)
