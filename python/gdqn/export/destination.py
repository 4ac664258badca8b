"""Telling an earlier export, which may be replaced, from a file that must not be."""

from pathlib import Path

MAX_ONNX_BYTES = 2**31
PRODUCER = "gdqn"
# An ONNX file of gdqn's has this output, or names it as its producer.
Q_VALUES = "q_values"


def is_replaceable(path: Path) -> bool:
    if not path.exists():
        return True
    if not path.is_file():
        return False
    if not path.stat().st_size:
        return True
    if path.suffix.lower() == ".onnx":
        return _is_own_onnx(path)
    with path.open("rb") as file:
        return b'"gdqn-policy"' in file.read(200)


def _is_own_onnx(path: Path) -> bool:
    import onnx
    from google.protobuf.message import DecodeError

    if path.stat().st_size > MAX_ONNX_BYTES:
        return False
    try:
        model = onnx.load_from_string(path.read_bytes())
    except DecodeError:
        return False
    has_action_names = any(entry.key == "action_names" for entry in model.metadata_props)
    outputs = [output.name for output in model.graph.output]
    return model.producer_name == PRODUCER or (has_action_names and outputs == [Q_VALUES])
