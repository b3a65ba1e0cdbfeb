"""The student tagger: summed feature embeddings, then residual convolutions."""

import numpy as np
import torch
from torch import Tensor, nn

from stylotools.core.models import pack_array
from stylotools.runtime.graphs import GraphBuilder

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

        # As an image one pixel high, for which the runtime has its quickest convolutions.
        row = graph.op(
            "Reshape", graph.input("vectors", np.float32, ["tokens", WIDTH]), graph.integers(1, 1, -1, WIDTH)
        )
        hidden = graph.op("Transpose", row, perm=[0, 3, 1, 2])
        for index in range(LAYERS):
            filters = graph.constant(
                weights[f"layers.{index}.weight"].reshape(WIDTH, 1, 3, WIDTH).transpose(0, 3, 1, 2)
            )
            change = graph.op(
                "Conv", hidden, filters, graph.constant(weights[f"layers.{index}.bias"]), pads=[0, 1, 0, 1]
            )
            hidden = graph.op("Add", hidden, graph.op("Relu", change))
        vectors = graph.op("Reshape", graph.op("Transpose", hidden, perm=[0, 2, 3, 1]), graph.integers(-1, WIDTH))
        output = graph.constant(weights["output.weight"].T), graph.constant(weights["output.bias"])
        best = graph.op("ArgMax", graph.op("Gemm", vectors, *output), axis=1, keepdims=0)
        embeddings = pack_array(weights["embedding.weight"].astype(np.float16))
        return {"tagger.onnx": graph.finish(best, np.int64, ["tokens"]), "embeddings.npy": embeddings}
