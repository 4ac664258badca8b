"""A trained model for an engine: policy files, ONNX, the addon, and playing inside Godot."""
