"""Distilling a spaCy pipeline's tagger into the small CNN."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import orjson
import torch
from numpy.typing import NDArray

from stylotools.core.documents import Document, refuse_shuffled
from stylotools.core.errors import StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.runtime.progress import Progress
from stylotools.text.tagging.cnn import SETTLED, feature_rows, token_features
from stylotools.text.tagging.network import CONTEXT, WIDTH, TaggerNetwork
from stylotools.text.tagging.taggers import SpacyTagger
from stylotools.text.tokenise import Tokeniser
from stylotools.text.word_types import Strings, WordTypes

Lesson = tuple[Strings, Strings]

_SEQUENCE = 32
_BATCH = 192
_LEARNING_RATE = 0.008
_RAREST_FEATURE = 4
_HELD_OUT_SHARE = 0.02
# A word seen n times is hidden with probability K / (K + n), so that the student learns to read spelling.
_WORD_DROPOUT = 3.0
# A word is settled if the teacher gave it one tag so regularly that the student could hardly do better.
_SETTLED_USES, _SETTLED_SHARE = 30, 0.99
_NOT_ASKED = -100
_SENTENCE = re.compile(r".*?(?:[.!?]\s+|$)", re.DOTALL)


@dataclass(frozen=True)
class Teacher:
    """Tags a document for the student to learn from."""

    tagger: SpacyTagger
    seed: int = 0

    def __call__(self, record: Record) -> Lesson:
        refuse_shuffled(document := Document.parse(record), "the tagger")
        text = self._roughen(document.text or " ".join(document.tokens or ()))
        tokens, offsets = self.tagger.tokeniser(text)
        spaces = [text[offset - 1].isspace() for offset in offsets[1:].tolist()] + [True]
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
    words, tags = WordTypes(), WordTypes()
    taught = [
        (tokens.within(words).ids, given.within(tags).ids)
        for tokens, given in progress.over(lessons, "tagging with the teacher", "documents")
    ]
    if (total := sum(len(tokens) for tokens, _ in taught)) < 50 * _SEQUENCE:
        raise StyloError(f"{total} tokens are too few to train a tagger", "give it a million or more")
    order = np.random.default_rng(teacher.seed).permutation(len(taught))
    tokens, given = (np.concatenate([taught[index][layer] for index in order]) for layer in (0, 1))
    labels = sorted(tags)
    targets = np.array([labels.index(tag) for tag in tags])[given]
    split = total - int(total * _HELD_OUT_SHARE)
    features, table = _encode(words.forms, np.bincount(tokens))
    settled = _settled_tags(tokens[:split], targets[:split], (len(words), len(labels)))
    inputs = torch.from_numpy(table[tokens])

    torch.manual_seed(teacher.seed)
    network = TaggerNetwork(len(features), len(labels))
    asked = torch.from_numpy(np.where(settled[tokens] == _NOT_ASKED, targets, _NOT_ASKED))
    _fit(network.to(device), inputs[:split], asked[:split], epochs, progress)
    with torch.no_grad():
        found = network.cpu()(inputs[None, split - CONTEXT :])[0].argmax(1).numpy()
    fixed = settled[tokens[split:-CONTEXT]]
    agreement = np.mean(np.where(fixed == _NOT_ASKED, found, fixed) == targets[split:-CONTEXT])

    meta = teacher.tagger.pipeline.meta
    description = {
        "lang": meta["lang"],
        "labels": labels,
        "context": CONTEXT,
        "settings": {"width": WIDTH, "layers": CONTEXT, "epochs": epochs, "seed": teacher.seed},
        "trained_on": {
            "documents": len(taught),
            "tokens": split,
            "teacher": teacher.tagger.settings["tagger"],
            "teacher_licence": meta.get("license"),
        },
        "quality": {
            "agreement_with_teacher": round(float(agreement), 4),
            "held_out_tokens": total - split,
            "settled_share": round(float(np.mean(fixed != _NOT_ASKED)), 4),
        },
    }
    by_tag = {tag: sorted(words.forms[w] for w in np.flatnonzero(settled == at)) for at, tag in enumerate(labels)}
    files = {"features.json": orjson.dumps(features), SETTLED: orjson.dumps(by_tag)}
    return Model.create(
        "tagger", description, network.export() | files | Tokeniser.for_language(meta["lang"]).contents()
    )


def _encode(words: list[str], uses: NDArray[np.intp]) -> tuple[list[str], NDArray[np.int32]]:
    """The features common enough to learn, and every word's rows among them."""
    counts: Counter[str] = Counter()
    for word, count in zip(words, uses.tolist(), strict=True):
        counts.update(dict.fromkeys(token_features(word), count))
    features = sorted(feature for feature, count in counts.items() if count >= _RAREST_FEATURE)
    rows = {feature: row for row, feature in enumerate(features, 1)}
    return features, np.array([feature_rows(rows, word) for word in words], np.int32)


def _settled_tags(tokens: NDArray[np.int32], targets: NDArray[np.intp], shape: tuple[int, int]) -> NDArray[np.intp]:
    uses = np.bincount(np.ravel_multi_index((tokens, targets), shape), minlength=shape[0] * shape[1]).reshape(shape)
    regular = uses.max(axis=1) >= np.maximum(_SETTLED_USES, _SETTLED_SHARE * uses.sum(axis=1))
    return np.where(regular, uses.argmax(axis=1), _NOT_ASKED)


def _fit(network: TaggerNetwork, inputs: torch.Tensor, targets: torch.Tensor, epochs: int, progress: Progress) -> None:
    sequences = (len(targets) - 2 * CONTEXT) // _SEQUENCE - 1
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
            positions = batch[:, None] + torch.arange(_SEQUENCE + 2 * CONTEXT)
            features = inputs[positions]
            features[torch.rand(features.shape) < hiding[features]] = 0
            scores = network(features.to(network.output.weight.device)).flatten(0, 1)
            wanted = targets[positions[:, CONTEXT:-CONTEXT]].flatten().to(scores.device)
            loss = torch.nn.functional.cross_entropy(scores, wanted, ignore_index=_NOT_ASKED, reduction="sum") / len(
                wanted
            )
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            total += loss.item()
        progress.status(f"epoch {epoch}/{epochs}: loss {total / steps:.4f}")
