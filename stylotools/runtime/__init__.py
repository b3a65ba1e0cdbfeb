"""The ordered parallel map, resuming, atomic output, Dask and ONNX sessions."""
