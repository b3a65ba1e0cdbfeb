"""Running a model's ONNX graph."""

import os
import sys
from contextlib import redirect_stdout
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from stylotools.core.errors import StyloError
from stylotools.runtime import devices

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


def _runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the API's switch comes too late
    import onnxruntime

    return onnxruntime


def check_cuda() -> None:
    if _PROVIDERS["cuda"] not in _runtime().get_available_providers():
        raise StyloError(
            "this onnxruntime has no CUDA", "run pip uninstall onnxruntime, then pip install onnxruntime-gpu"
        )


class Graph:
    """One thread, so that results do not depend on the machine's load and -j is the only parallelism.

    The session opens on first use, and so in the worker that needs it.
    """

    def __init__(self, serialised: bytes, device: str = "cpu") -> None:
        self._serialised, self._device = serialised, device

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self._serialised, self._device)

    @cached_property
    def _session(self) -> Any:
        onnxruntime, provider = _runtime(), _PROVIDERS[self._device]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # A graph may name files that hold its weights; this leaves it none to find.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        settings = {}
        if self._device == "cuda":
            check_cuda()
            devices.note_cuda_started()
            with redirect_stdout(sys.stderr):  # it prints what it cannot load
                onnxruntime.preload_dlls()  # pip puts CUDA's libraries where the loader does not look
            settings["use_tf32"] = "0"  # TF32 keeps three digits, and results must agree with a CPU's
        try:
            session = onnxruntime.InferenceSession(
                self._serialised, options, providers=[(provider, settings)], enable_fallback=0
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise StyloError(f"the model's graph cannot be loaded ({error})", "train the model again") from None
        if provider not in session.get_providers():  # onnxruntime would only warn
            raise StyloError("onnxruntime cannot use a GPU here", "install onnxruntime-gpu, CUDA, cuDNN and the driver")
        return session

    def __call__(self, **inputs: NDArray[Any]) -> NDArray[Any]:
        first: NDArray[Any] = self._session.run(None, inputs)[0]
        return first
