"""Running a model's ONNX graph."""

import os
from typing import Any

from numpy.typing import NDArray

from stylotools.core.errors import StyloError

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
    """One thread, so that results do not depend on the machine's load and -j is the only parallelism."""

    def __init__(self, serialised: bytes, device: str = "cpu") -> None:
        onnxruntime = _runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # A graph may name files that hold its weights; this leaves it none to find.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        try:
            self._session = onnxruntime.InferenceSession(
                serialised, options, providers=[_PROVIDERS[device]], enable_fallback=0
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise StyloError(f"the model's graph cannot be loaded ({error})", "train the model again") from None
        if _PROVIDERS[device] not in self._session.get_providers():  # onnxruntime would only warn
            raise StyloError("onnxruntime cannot use a GPU here", "install onnxruntime-gpu, CUDA, cuDNN and the driver")

    def outputs(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, inputs))

    def __call__(self, **inputs: NDArray[Any]) -> NDArray[Any]:
        return self.outputs(**inputs)[0]
