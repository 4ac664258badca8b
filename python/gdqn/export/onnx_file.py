"""A Q-network as an ONNX model: raw observations in, Q-values out, any batch size."""

import io
import warnings

import onnx
import orjson
import torch
from gymnasium import spaces

from gdqn.bridge.layout import Layout
from gdqn.dqn.model import Model
from gdqn.export.destination import PRODUCER, Q_VALUES

OPSET = 17
INPUT, OUTPUT = "obs", Q_VALUES


class _Positional(torch.nn.Module):
    """ONNX has no dictionaries, so each key of the observation is an input of its own."""

    def __init__(self, q_net: torch.nn.Module, keys: list[str] | None) -> None:
        super().__init__()
        self.q_net, self.keys = q_net, keys

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.q_net(dict(zip(self.keys, inputs, strict=True)) if self.keys else inputs[0])


def onnx_file(model: Model, layout: Layout | None = None) -> bytes:
    """`layout` is the game's, for a model that gdqn did not train and that does not carry one."""
    space = model.q_net.observation_space
    parts = dict(space) if isinstance(space, spaces.Dict) else {INPUT: space}
    keys = list(parts) if isinstance(space, spaces.Dict) else None
    inputs = {name: torch.as_tensor(part.sample()[None]) for name, part in parts.items()}
    exported = traced(_Positional(model.q_net, keys), inputs, [OUTPUT])
    if model.metadata:
        layout = model.metadata.layout
    if layout:
        about = {
            "observation_names": layout.input_names,
            "action_names": layout.action_names,
            "actions": layout.actions,
            "branches": {branch.name: branch.values for branch in layout.branches},
            "history": layout.history,
            "action_repeat": model.metadata and model.metadata.action_repeat,
        }
        texts = {key: orjson.dumps(value).decode() for key, value in about.items()}
        onnx.helper.set_model_props(exported, texts)
    return exported.SerializeToString()


def traced(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str]
) -> onnx.ModelProto:
    """`inputs` are examples, by name. The first axis of every input and output is free."""
    content = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs onnxscript and seconds more.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            content,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "batch"} for name in (*inputs, *outputs)},
            opset_version=OPSET,
            dynamo=False,
        )
    exported = onnx.load_from_string(content.getvalue())
    exported.producer_name = PRODUCER
    return exported
