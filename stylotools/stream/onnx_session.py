"""Running a model's ONNX graph."""

import os
from typing import Any

from numpy.typing import NDArray


class Graph:
    """One thread, so that results do not depend on the machine's load and -j is the only parallelism."""

    def __init__(self, serialised: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the API's switch comes too late
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # A graph may name files that hold its weights; this leaves it none to find.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        self._session = onnxruntime.InferenceSession(
            serialised, options, providers=["CPUExecutionProvider"], enable_fallback=0
        )

    def __call__(self, **inputs: NDArray[Any]) -> NDArray[Any]:
        result: NDArray[Any] = self._session.run(None, inputs)[0]
        return result
