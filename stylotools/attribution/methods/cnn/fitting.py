"""Training the CNN of Hitschler et al. (2017)."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

from stylotools.attribution.methods.cnn.network import PaperNetwork
from stylotools.attribution.methods.cnn.vectors import read_vectors
from stylotools.attribution.vocabulary import Rows, Vocabulary, entry_of, segment
from stylotools.core.errors import StyloError
from stylotools.core.models import Model
from stylotools.core.records import Record
from stylotools.features import corpus
from stylotools.runtime.progress import Progress
from stylotools.text.chunk import Segments
from stylotools.text.preparation import Preparation

_Example = tuple[Rows, int]

_EMBEDDING = 300
_BATCH = 20
# The paper leaves the rest to Kim (2014): Adadelta, a norm limit on the output layer, and this range.
_RANDOM_RANGE = 0.25
_LARGEST_NORM = 3.0
# The paper sets aside 200 of its 1,894 segments.
_DEV_SEGMENTS, _DEV_SHARE = 200, 200 / 1894


@dataclass(frozen=True)
class PaperSettings:
    size: int = 1500
    epochs: int = 50
    seed: int = 0
    vectors: str | None = None
    device: str = "cpu"


def train_paper(
    documents: list[Record],
    dev: list[Record],
    prepare: Preparation,
    settings: PaperSettings,
    progress: Progress,
) -> Model:
    authors = corpus.authors_of(documents)
    if stranger := next((document for document in dev if document["author"] not in authors), None):
        raise StyloError(f"id {stranger['id']}: the --dev author '{stranger['author']}' has no training text")
    draw = np.random.default_rng(settings.seed)
    torch.manual_seed(settings.seed)
    vocabulary, embeddings, pretrained = _embed(documents, prepare, settings.vectors, draw)
    examples, held_out = (_examples(part, vocabulary, authors, settings.size) for part in (documents, dev))
    if not dev:
        examples, held_out = _set_aside(examples, draw)
    network = PaperNetwork(embeddings, len(vocabulary.tags), len(authors)).to(settings.device)
    accuracy, epoch = _fit(network, examples, held_out, settings.epochs, progress)
    lengths = [rows.shape[1] for rows, _ in examples]
    description = {
        "labels": authors,
        "preprocessing": {**prepare.settings, "chunk": {"size": settings.size}},
        "settings": {
            "arch": "paper",
            "epochs": settings.epochs,
            "seed": settings.seed,
            "pretrained_words": pretrained,
        },
        "valid_for": {"segment_tokens": [min(lengths), max(lengths)], **corpus.screen_for(documents, settings.size)},
        "trained_on": corpus.summary(documents) | {"segments": len(examples)},
        "quality": {
            "method": "the best epoch's accuracy on "
            + ("the --dev segments" if dev else "segments of the training works, which is optimistic for new works"),
            "accuracy": round(accuracy, 4),
            "segments": len(held_out),
            "epoch": epoch,
        },
    }
    files = {"model.onnx": network.cpu().export(), **vocabulary.contents()}
    return Model.create("attribute", description, files | prepare.contents())


def _embed(
    documents: list[Record], prepare: Preparation, source: str | None, draw: np.random.Generator
) -> tuple[Vocabulary, NDArray[np.float32], int]:
    tags = sorted(set(chain.from_iterable(document["pos"] for document in documents)))
    seen = set(map(entry_of, set(chain.from_iterable(document["elided"] for document in documents))))
    vectors = read_vectors(source, seen | set(prepare.elider.words)) if source else {}
    words = sorted(seen | vectors.keys() | {f"<{tag}>" for tag in tags})
    width = len(next(iter(vectors.values()))) if vectors else _EMBEDDING
    # Random rows get the variance of the real ones, so that neither kind drowns the other.
    reach = np.std(list(vectors.values())) * 3**0.5 if vectors else _RANDOM_RANGE
    embeddings = draw.uniform(-reach, reach, (len(words) + 1, width))
    embeddings[0] = 0
    for row, word in enumerate(words, 1):
        embeddings[row] = vectors.get(word, embeddings[row])
    # The file stores halves, so train on exactly what it will hold.
    return Vocabulary(words, tags), embeddings.astype(np.float16).astype(np.float32), len(vectors)


def _examples(documents: list[Record], vocabulary: Vocabulary, authors: list[str], size: int) -> list[_Example]:
    """Whole segments, as in the paper; but a document shorter than one is kept."""
    examples = []
    for document in documents:
        rows = vocabulary.rows(document)
        spans = Segments(size, keep_tail=False).spans(rows.shape[1]) or [(0, rows.shape[1])]
        examples += [(segment(rows, span), authors.index(document["author"])) for span in spans]
    return examples


def _set_aside(examples: list[_Example], draw: np.random.Generator) -> tuple[list[_Example], list[_Example]]:
    wanted = min(_DEV_SEGMENTS, max(1, round(len(examples) * _DEV_SHARE)))
    left = Counter(author for _, author in examples)
    training: list[_Example] = []
    held_out: list[_Example] = []
    for index in draw.permutation(len(examples)):
        author = examples[index][1]
        spare = len(held_out) < wanted and left[author] > 1
        left[author] -= spare
        (held_out if spare else training).append(examples[index])
    if not held_out:
        raise StyloError("every author has only one segment, so none can be set aside", "add text, or lower --size")
    return training, held_out


def _scores(network: PaperNetwork, batch: list[_Example]) -> tuple[torch.Tensor, torch.Tensor]:
    scores = network([rows for rows, _ in batch])
    return scores, torch.tensor([author for _, author in batch], device=scores.device)


@torch.no_grad()
def _evaluate(network: PaperNetwork, examples: list[_Example]) -> tuple[float, float]:
    """Accuracy, then negated loss to break ties."""
    network.eval()
    batches = [_scores(network, examples[at : at + _BATCH]) for at in range(0, len(examples), _BATCH)]
    scores, authors = (torch.cat(parts) for parts in zip(*batches, strict=True))
    loss = torch.nn.functional.cross_entropy(scores, authors)
    return (scores.argmax(dim=1) == authors).float().mean().item(), -loss.item()


def _fit(
    network: PaperNetwork, examples: list[_Example], held_out: list[_Example], epochs: int, progress: Progress
) -> tuple[float, int]:
    """Leave the network at its best epoch, and return that epoch's accuracy and number."""
    optimiser = torch.optim.Adadelta(network.parameters(), rho=0.95, eps=1e-6)
    best, best_epoch, best_weights = (-1.0, 0.0), 0, network.state_dict()
    for epoch in progress.over(range(1, epochs + 1), "training", "epochs"):
        network.train()
        order = torch.randperm(len(examples)).tolist()
        for at in range(0, len(order), _BATCH):
            loss = torch.nn.functional.cross_entropy(*_scores(network, [examples[i] for i in order[at : at + _BATCH]]))
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            with torch.no_grad():
                network.output.weight.renorm_(2, 0, _LARGEST_NORM)
        if (result := _evaluate(network, held_out)) > best:
            best, best_epoch, best_weights = result, epoch, deepcopy(network.state_dict())
        progress.status(f"epoch {epoch}/{epochs}: {result[0]:.1%} of development segments right")
    network.load_state_dict(best_weights)
    return best[0], best_epoch
