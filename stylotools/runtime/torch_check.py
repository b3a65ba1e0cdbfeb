"""Whether torch can train here, found out before the corpus is read."""

from importlib.util import find_spec

from stylotools.core.errors import StyloError
from stylotools.runtime.parallel import ordered_map


def _finds_cuda(_: None) -> bool:
    import torch

    return torch.cuda.is_available()


def require_torch(device: str) -> None:
    if find_spec("torch") is None:
        raise StyloError("this training needs torch", 'run pip install ".[train]" in the stylotools checkout')
    # Asking starts CUDA's driver, so a worker asks, and this process can still fork.
    if device == "cuda" and not all(list(ordered_map(_finds_cuda, [None], jobs=2))):
        raise StyloError("torch finds no CUDA device", "install a CUDA build of torch and the NVIDIA driver")
