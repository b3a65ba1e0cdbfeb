"""The student tagger: summed feature embeddings, then two convolutions of width three."""

import numpy as np
import torch
from torch import Tensor, nn

from stylotools.core.models import pack_array
from stylotools.runtime.graphs import GraphBuilder

WIDTH = 64
CONTEXT = 2


def _triples(rows: Tensor) -> Tensor:
    """A width-3 convolution is then one matrix product, which CPUs do faster than Conv1d."""
    return torch.cat([rows[:, :-2], rows[:, 1:-1], rows[:, 2:]], dim=2)


class TaggerNetwork(nn.Module):
    def __init__(self, features: int, tags: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(features + 1, WIDTH, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.05)
        self.first, self.second = nn.Linear(3 * WIDTH, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, tags)

    def forward(self, features: Tensor) -> Tensor:
        """Scores for all but the CONTEXT tokens at each end, from rows shaped (sequences, tokens, features)."""
        vectors = self.embedding(features.flatten(0, 1)).unflatten(0, features.shape[:2])
        hidden = torch.relu(self.first(_triples(vectors)))
        scores: Tensor = self.output(vectors[:, CONTEXT:-CONTEXT] + torch.relu(self.second(_triples(hidden))))
        return scores

    def export(self) -> dict[str, bytes]:
        """The first convolution is worked out for each distinct word, and the second for the tokens asked about."""
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        g = GraphBuilder()
        vectors = g.input("vectors", np.float32, ["types", WIDTH])
        tokens, asked = g.input("tokens", np.int64, ["tokens"]), g.input("asked", np.int64, ["asked"])
        terms = []
        for place, part in enumerate(np.split(weights["first.weight"].T, 3)):
            bias = [] if place else [g.constant(weights["first.bias"])]
            table = g.op("Gemm", vectors, g.constant(part), *bias)
            terms.append(g.op("Gather", table, g.rows(tokens, place, 2 - place)))
        hidden = g.op("Relu", g.op("Add", g.op("Add", *terms[:2]), terms[2]))
        around = g.op("Add", g.op("Unsqueeze", asked, g.integers(1)), g.integers(0, 1, 2))
        triples = g.op("Flatten", g.op("Gather", hidden, around))
        second, output = (
            (g.constant(weights[f"{name}.weight"].T), g.constant(weights[f"{name}.bias"]))
            for name in ("second", "output")
        )
        own = g.op("Gather", vectors, g.take(tokens, g.op("Add", asked, g.integers(CONTEXT))))
        scores = g.op("Gemm", g.op("Add", own, g.op("Relu", g.op("Gemm", triples, *second))), *output)
        best = g.op("ArgMax", scores, axis=1, keepdims=0)
        embeddings = pack_array(weights["embedding.weight"].astype(np.float16))
        return {"tagger.onnx": g.finish(best, np.int64, ["asked"]), "embeddings.npy": embeddings}
