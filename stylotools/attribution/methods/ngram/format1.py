"""Format 1 held the default model's tables as the constants of an ONNX graph."""

from dataclasses import replace

import numpy as np
import onnx

from stylotools.core.models import Model, pack_array


def with_arrays(model: Model) -> Model:
    """The model with the files of format 2. Row 0 of the graph's tables stood for any unknown n-gram."""
    graph = onnx.load_from_string(model.files["model.onnx"]).graph
    held = (each for each in graph.initializer if each.data_location != onnx.TensorProto.EXTERNAL)
    tables = {each.name: onnx.numpy_helper.to_array(each) for each in held if each.dims}
    _, *views, _ = (table for table in tables.values() if table.dtype == np.int32)
    _, scales, _, steps = (table for table in tables.values() if table.dtype == np.float32)
    (lookup,) = (node for node in graph.node if node.op_type == "LabelEncoder")
    arrays = {
        "keys.npy": np.array(onnx.helper.get_node_attr_value(lookup, "keys_int64s"), np.uint64),
        "views.npy": np.array(views),
        "scales.npy": scales[1:],
        "weights.npy": tables["weights"][1:],
        "steps.npy": steps[1:],
    }
    kept = {name: data for name, data in model.files.items() if name != "model.onnx"}
    return replace(model, files=kept | {name: pack_array(array) for name, array in arrays.items()})
