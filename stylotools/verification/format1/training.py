"""Training a verifier: a style space, a sense of its own experience, and calibration on unseen authors."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from stylotools.core.documents import Pair
from stylotools.core.errors import RecordError, StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features import corpus
from stylotools.features.leaks import without_leaks
from stylotools.features.ratio_metrics import cllr
from stylotools.runtime.parallel import ordered_map
from stylotools.runtime.progress import Progress
from stylotools.text.preparation import Preparation
from stylotools.text.tokens import Prepared
from stylotools.verification.evidence import EVIDENCE
from stylotools.verification.format1.fusion import Cases, expected, fuse
from stylotools.verification.format1.held_out import HeldOut
from stylotools.verification.format1.population import choose_profiler
from stylotools.verification.format1.ratios import Floats
from stylotools.verification.format1.space import Space
from stylotools.verification.format1.trials import FOLDS, Trials, drawn_trials, given_trials, numbered
from stylotools.verification.piece import Setting, numbers
from stylotools.verification.sides import Side

_FEWEST_OF_EACH = 10
_SLOW_TRIALS_A_GROUP = 1500
_SLOW_TRIALS_AN_AUTHOR = 20
# A piece of evidence joins the default only if it lowers Cllr by this share.
_WORTHWHILE = 0.02
_FEW_AUTHORS = 300


@dataclass(frozen=True)
class VerifySettings:
    match: str | None = None
    seed: int = 0
    jobs: int = 1


def training_record(prepare: Preparation, truth: dict[str, Record], record: Record) -> Record:
    if "pair" not in record:
        return {"text": corpus.training_text(prepare, record)}
    same = truth.get(record["id"], record).get("same")
    if same is None:
        raise RecordError("the pair has no 'same'", "add it, or name a file of labels with --truth")
    pair = [list(map(prepare, side)) for side in Pair.parse(record).sides]
    if not all(len(text) for side in pair for text in side):
        raise RecordError("a text of the pair is empty", "leave it out")
    return {"same": same, "pair": pair}


def train_verifier(
    records: list[Record], prepare: Preparation, base: Model | None, settings: VerifySettings, progress: Progress
) -> Model:
    """`base` lends its style space, if it reads text as `prepare` does and proves to help."""
    draw = np.random.default_rng(settings.seed)
    documents, trials = _trials(records, settings.match, draw, progress)
    general = base and base["preprocessing"] == prepare.settings and trials.authors.max() < _FEW_AUTHORS
    borrowed = {"general": Space.of(base, "style")} if base and general else {}
    profilers = {"style": choose_profiler(documents)} | {name: space.profiler for name, space in borrowed.items()}
    held_out = HeldOut(documents, trials, profilers, borrowed, prepare.tagger.tokeniser.lang, draw, progress)
    cases = Cases.of(trials, held_out.evidence)
    most = min(_SLOW_TRIALS_A_GROUP * len(np.unique(cases.groups)), _SLOW_TRIALS_AN_AUTHOR * (trials.authors.max() + 1))
    chosen = np.concatenate([np.flatnonzero(cases.same == answer)[:most] for answer in (True, False)])
    few = cases.only(chosen)
    progress.status(f"unmasking and compressing {len(chosen)} pairs")
    few.evidence.update(_intrinsic_evidence(trials, chosen.tolist(), settings, progress))
    progress.status("calibrating")
    pieces = _worthwhile(few)
    kept = [piece for piece in few.evidence if piece != "general" or piece in pieces]
    methods = {"default": pieces, **{piece: [piece] for piece in kept}, "all": kept}
    used = {name: cases if set(own) <= cases.evidence.keys() else few for name, own in methods.items()}
    fused = {name: fuse(used[name], own) for name, own in methods.items()}
    errors = partial(expected, fused["default"][0], used["default"], fused["default"][1])
    spaces = {name: space for name, space in held_out.spaces().items() if name in kept}
    description = {
        "preprocessing": prepare.settings,
        "settings": {"seed": settings.seed, "match": settings.match},
        "valid_for": corpus.valid_for(documents, 1000)
        | {"shortest": int(np.quantile(trials.tokens, 0.01)), "longest": int(np.quantile(trials.tokens, 0.99))},
        "trained_on": corpus.summary(documents) | {"pairs": len(cases.same)},
        "quality": {
            "method": "pairs by authors held out of the population, at the default error rates",
            "evidence": pieces,
            "whole_texts": errors(np.flatnonzero(used["default"].as_given | ~used["default"].as_given.any())),
            "by_length": list(map(errors, used["default"].bands())),
        },
        "spaces": {name: {"passage_size": space.profiler.passage_size} for name, space in spaces.items()},
        "experience": asdict(held_out.experience()),
        "methods": {name: asdict(fusion) for name, (fusion, _) in fused.items()},
    }
    files = prepare.contents() | held_out.lexicon().contents()
    for name, space in spaces.items():
        files |= space.contents(name)
    return Model.create("verify", description | {"format": 1}, files)


def _trials(
    records: list[Record], match: str | None, draw: np.random.Generator, progress: Progress
) -> tuple[list[Prepared], Trials]:
    if len({"pair" in record for record in records}) != 1:
        raise StyloError("documents and pairs are mixed" if records else "there is no input", "give one or the other")
    if "pair" in records[0]:
        documents, trials = given_trials(records, draw)
    else:
        if match and not any(match in record["text"].document.fields for record in records):
            raise StyloError(f"no document has a field '{match}' to match on")
        documents = numbered(without_leaks(corpus.gather(record["text"] for record in records), progress))
        trials = drawn_trials(documents, match, draw)
    if (authors := trials.authors.max() + 1) < FOLDS:
        raise StyloError(f"a population needs at least {FOLDS} authors, and there are {authors}", "add other writers")
    if min(trials.same.sum(), (~trials.same).sum()) < _FEWEST_OF_EACH:
        raise StyloError(
            "there are too few same-author or different-author pairs to calibrate on",
            "give several authors with two works each, or use stylo-verify --reference",
        )
    return documents, trials


def _intrinsic_evidence(
    trials: Trials, chosen: list[int], settings: VerifySettings, progress: Progress
) -> dict[str, Floats]:
    def measure(trial: int) -> dict[str, list[float]]:
        sides = [Side(trials.sides[side]) for side in trials.pairs[trial]]
        return {name: numbers(piece.figures(*sides)) for name, piece in pieces.items()}

    pieces = {name: EVIDENCE[name].load()(Setting(Model({}, {}), settings.seed)) for name in ("compression", "unmask")}
    found = defaultdict(list)
    for figures in progress.over(ordered_map(measure, chosen, settings.jobs), "unmasking", "pairs"):
        for piece, row in figures.items():
            found[piece].append(row)
    return {piece: np.array(rows) for piece, rows in found.items()}


def _worthwhile(cases: Cases) -> list[str]:
    def cost(pieces: list[str]) -> float:
        return cllr(fuse(cases, pieces)[1], cases.same, cases.weights) or 1

    pieces = ["style"]
    for piece in list(cases.evidence)[1:]:
        if cost([*pieces, piece]) < (1 - _WORTHWHILE) * cost(pieces):
            pieces.append(piece)
    return pieces
