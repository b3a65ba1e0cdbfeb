"""Running a model's ONNX graph."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from stylotools.core.errors import StyloError
from stylotools.runtime import devices

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"


@contextmanager
def _runtime() -> Iterator[Any]:
    """onnxruntime reads this variable as it starts, for the life of the process. Its API's switch comes too late."""
    before = os.environ.get(_NO_TELEMETRY)
    os.environ[_NO_TELEMETRY] = "1"
    try:
        import onnxruntime

        yield onnxruntime
    finally:
        if before is None:
            os.environ.pop(_NO_TELEMETRY, None)
        else:
            os.environ[_NO_TELEMETRY] = before


def check_cuda() -> None:
    with _runtime() as onnxruntime:
        if _PROVIDERS["cuda"] not in onnxruntime.get_available_providers():
            remedy = "run pip uninstall onnxruntime, then pip install onnxruntime-gpu"
            raise StyloError("this onnxruntime has no CUDA", remedy)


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
        with _runtime() as onnxruntime:
            return self._open(onnxruntime, _PROVIDERS[self._device])

    def _open(self, onnxruntime: Any, provider: str) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it keeps a plan for each shape of input, and ours seldom repeat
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
