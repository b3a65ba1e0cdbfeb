"""Where torch trains."""

import torch

from stylotools.core.errors import StyloError


def check_device(device: str) -> None:
    if device == "cuda" and not torch.cuda.is_available():
        raise StyloError("torch finds no CUDA device", "install a CUDA build of torch and the NVIDIA driver")
