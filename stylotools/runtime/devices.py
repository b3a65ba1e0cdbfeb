"""CUDA does not survive a fork: a worker cannot use it if its parent ever has."""

import sys
import threading

DEVICES = ("cpu", "cuda")
_started_by_onnxruntime = threading.Event()


def note_cuda_started() -> None:
    _started_by_onnxruntime.set()


def cuda_has_started() -> bool:
    torch = sys.modules.get("torch")
    return _started_by_onnxruntime.is_set() or bool(torch and torch.cuda.is_initialized())
