"""Adapting a verifier to unlabelled texts by other writers of the kind in question."""

from dataclasses import asdict

import numpy as np

from stylotools.errors import StyloError
from stylotools.stream.models import Model
from stylotools.stream.records import Record, without, work_of
from stylotools.text.overlap import duplicates, sketch
from stylotools.text.preparation import Preparation
from stylotools.text.screen import Screen
from stylotools.training import corpus
from stylotools.training.fusion import Cases, realigned
from stylotools.training.held_out import HeldOut
from stylotools.training.progress import Progress
from stylotools.training.verify_trials import numbered, stranger_trials
from stylotools.verification.ratios import Fusion
from stylotools.verification.space import Space

_FEWEST, _MOST = 20, 600


def reference_document(prepare: Preparation, record: Record) -> Record:
    """Where the author is not given, each work is taken to have its own."""
    document = without(prepare(record), ["text", "offsets"])
    return document | {"author": record.get("author") or work_of(record), "work": work_of(record)}


def adapted(model: Model, documents: list[Record]) -> Model:
    screen = Screen.of(model["valid_for"])
    documents = sorted((d for d in documents if not screen.objection(d["tokens"])), key=lambda d: d["tokens"])
    copies = {second for _, second in duplicates([sketch(document["tokens"]) for document in documents])}
    documents = [document for index, document in enumerate(documents) if index not in copies]
    documents = numbered(documents[:: len(documents) // _MOST + 1])
    if (writers := len({document["author"] for document in documents})) < _FEWEST:
        raise StyloError(
            f"the reference has usable text by {writers} writers, and needs {_FEWEST}",
            f"add texts of at least {screen.shortest} tokens in the model's language, or use stylo-train verify",
        )
    draw = np.random.default_rng(0)
    trials = stranger_trials(documents, draw)
    borrowed = {name: Space.of(model, name) for name in model["spaces"]}
    profilers = {name: space.profiler for name, space in borrowed.items()}
    lang = model["preprocessing"]["tokenise"]["lang"]
    held_out = HeldOut(documents, trials, profilers, borrowed, lang, draw, Progress())
    strangers = Cases.of(trials, held_out.evidence)
    # Only the style spaces can be recentred, so the default falls back on them.
    methods = {name: own for name, own in model["methods"].items() if set(own["pieces"]) <= borrowed.keys()}
    description = without(model.manifest, ["format", "kind", "made_by", "files", "checksum"]) | {
        "reference": corpus.summary(documents),
        "experience": asdict(held_out.experience()),
        "methods": {
            name: asdict(realigned(Fusion(**own), strangers))
            for name, own in ({"default": methods["style"]} | methods).items()
        },
    }
    files = {**model.files, **held_out.lexicon().contents()}
    for name, space in held_out.spaces().items():
        files |= space.contents(name)
    return Model.create("verify", description, files)
