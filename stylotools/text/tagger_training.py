"""Distilling a spaCy pipeline's tagger into the small CNN."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import orjson
import torch
from numpy.typing import NDArray

from stylotools.core.errors import StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record, check_document
from stylotools.runtime.progress import Progress
from stylotools.text.tagger_network import LAYERS, WIDTH, TaggerNetwork
from stylotools.text.taggers import SpacyTagger, feature_rows, token_features

Lesson = tuple[list[str], list[str]]

_SEQUENCE = 32
_BATCH = 192
_LEARNING_RATE = 0.008
_RAREST_FEATURE = 4
_HELD_OUT_SHARE = 0.02
# A word seen n times is hidden with probability K / (K + n), so that the student learns to read spelling.
_WORD_DROPOUT = 3.0
_SENTENCE = re.compile(r".*?(?:[.!?]\s+|$)", re.DOTALL)


@dataclass(frozen=True)
class Teacher:
    """Tags a document for the student to learn from."""

    tagger: SpacyTagger
    seed: int = 0

    def __call__(self, record: Record) -> Lesson:
        text = check_document(record).get("text") or " ".join(record.get("tokens", ()))
        text = self._roughen(text)
        tokens, offsets = self.tagger.tokeniser(text)
        spaces = [text[offset - 1].isspace() for offset in offsets[1:]] + [True]
        return tokens, self.tagger(tokens, spaces)

    def _roughen(self, text: str) -> str:
        """Books are too tidy to teach the careless capitals and missing stops of mail and the web."""
        draw = random.Random(zlib.crc32(text.encode(), self.seed))
        styles: list[Callable[[str], str]] = [
            str,
            str.lower,
            str.upper,
            lambda sentence: sentence.rstrip().removesuffix(".") + " ",
        ]
        return "".join(draw.choices(styles, [86, 8, 1, 5])[0](sentence) for sentence in _SENTENCE.findall(text))


def train_tagger(
    lessons: Iterable[Lesson], teacher: Teacher, epochs: int, progress: Progress, device: str = "cpu"
) -> Model:
    taught = list(progress.over(lessons, "tagging with the teacher", "documents"))
    tokens = list(chain.from_iterable(tokens for tokens, _ in taught))
    if len(tokens) < 50 * _SEQUENCE:
        raise StyloError(f"{len(tokens)} tokens are too few to train a tagger", "give it a million or more")
    labels = sorted(set(chain.from_iterable(tags for _, tags in taught)))
    label_index = {label: index for index, label in enumerate(labels)}
    targets = torch.tensor([label_index[tag] for _, tags in taught for tag in tags])
    features, inputs = _encode(tokens)
    split = len(tokens) - int(len(tokens) * _HELD_OUT_SHARE)

    torch.manual_seed(teacher.seed)
    network = TaggerNetwork(len(features), len(labels))
    _fit(network.to(device), torch.from_numpy(inputs[:split]), targets[:split], epochs, progress)
    network.cpu()
    with torch.no_grad():
        agreement = (network(torch.from_numpy(inputs[None, split:]))[0].argmax(1) == targets[split:]).float().mean()

    meta = teacher.tagger.pipeline.meta
    description = {
        "lang": meta["lang"],
        "labels": labels,
        "context": LAYERS,
        "settings": {"width": WIDTH, "layers": LAYERS, "epochs": epochs, "seed": teacher.seed},
        "trained_on": {
            "documents": len(taught),
            "tokens": split,
            "teacher": teacher.tagger.settings["tagger"],
            "teacher_licence": meta.get("license"),
        },
        "quality": {
            "agreement_with_teacher": round(float(agreement), 4),
            "held_out_tokens": len(tokens) - split,
        },
    }
    return Model.create("tagger", description, {**network.export(), "features.json": orjson.dumps(features)})


def _encode(tokens: list[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The features common enough to learn, and every token's rows among them."""
    types = Counter(tokens)
    counts: Counter[str] = Counter()
    for token, count in types.items():
        counts.update(dict.fromkeys(token_features(token), count))
    features = sorted(feature for feature, count in counts.items() if count >= _RAREST_FEATURE)
    rows = {feature: row for row, feature in enumerate(features, 1)}
    table = np.array([feature_rows(rows, token) for token in types], np.int32)
    type_index = {token: index for index, token in enumerate(types)}
    return features, table[[type_index[token] for token in tokens]]


def _fit(network: TaggerNetwork, inputs: torch.Tensor, targets: torch.Tensor, epochs: int, progress: Progress) -> None:
    sequences = len(targets) // _SEQUENCE - 1
    steps = -(-sequences // _BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=epochs * steps + 2, pct_start=0.1, anneal_strategy="linear"
    )
    hiding = _WORD_DROPOUT / (_WORD_DROPOUT + torch.bincount(inputs.flatten()))
    for epoch in range(1, epochs + 1):
        starts = torch.randperm(sequences) * _SEQUENCE + torch.randint(_SEQUENCE, ())
        total = 0.0
        for batch in progress.over(starts.split(_BATCH), f"epoch {epoch}", "batches"):  # type: ignore[no-untyped-call]
            positions = batch[:, None] + torch.arange(_SEQUENCE)
            features = inputs[positions]
            features[torch.rand(features.shape) < hiding[features]] = 0
            scores = network(features.to(network.output.weight.device)).flatten(0, 1)
            loss = torch.nn.functional.cross_entropy(scores, targets[positions].flatten().to(scores.device))
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            total += loss.item()
        progress.status(f"epoch {epoch}/{epochs}: loss {total / steps:.4f}")
