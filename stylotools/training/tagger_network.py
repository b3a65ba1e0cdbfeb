"""The student tagger: summed feature embeddings, then residual convolutions."""

import numpy as np
import torch
from torch import Tensor, nn

from stylotools.stream.models import pack_array
from stylotools.training.graphs import GraphBuilder

WIDTH = 64
LAYERS = 3


class TaggerNetwork(nn.Module):
    def __init__(self, features: int, tags: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(features + 1, WIDTH, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.05)
        # A width-3 convolution as one matrix product, which CPUs do faster than Conv1d.
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(LAYERS))
        self.output = nn.Linear(WIDTH, tags)

    def forward(self, features: Tensor) -> Tensor:
        """Scores per tag, from feature rows shaped (sequences, tokens, features)."""
        hidden = self.embedding(features.flatten(0, 1)).unflatten(0, features.shape[:2])
        for layer in self.layers:
            padded = nn.functional.pad(hidden, (0, 0, 1, 1))
            hidden = hidden + torch.relu(layer(torch.cat([padded[:, :-2], hidden, padded[:, 2:]], dim=2)))
        scores: Tensor = self.output(hidden)
        return scores

    def export(self) -> dict[str, bytes]:
        """The graph reads summed embeddings, which the tagger works out once for each distinct word."""
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        graph = GraphBuilder()

        def dense(source: str, name: str) -> str:
            matrix, bias = weights[f"{name}.weight"].T, weights[f"{name}.bias"]
            return graph.op("Gemm", source, graph.constant(matrix), graph.constant(bias))

        hidden = graph.input("vectors", np.float32, ["tokens", WIDTH])
        for index in range(LAYERS):
            padded = graph.op("Pad", hidden, graph.integers(1, 0, 1, 0))
            windows = graph.op("Concat", graph.rows(padded, 0, 2), hidden, graph.rows(padded, 2, 0), axis=1)
            hidden = graph.op("Add", hidden, graph.op("Relu", dense(windows, f"layers.{index}")))
        best = graph.op("ArgMax", dense(hidden, "output"), axis=1, keepdims=0)
        embeddings = pack_array(weights["embedding.weight"].astype(np.float16))
        return {"tagger.onnx": graph.finish(best, np.int64, ["tokens"]), "embeddings.npy": embeddings}
