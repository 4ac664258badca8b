"""A policy as the ONNX model that Godot RL Agents' Sync node runs: observations in, actions out."""

import torch

from gdqn.bridge.layout import Layout
from gdqn.dqn.heads import Heads
from gdqn.dqn.model import Model
from gdqn.errors import GdqnError
from gdqn.export.onnx_file import traced

# A Sync node may be set to draw from the softmax of the scores. This lead makes the draw certain.
CHOSEN_SCORE = 30.0
MASKED = -1e30
_USE_ADDON = "Export it with --format godot, and play it with a GdqnPolicyPlayer"


class _SyncPolicy(torch.nn.Module):
    """The best output of each head picks a row of `table`, and those rows add up to the action."""

    def __init__(self, model: Model, layout: Layout) -> None:
        super().__init__()
        self.q_net, self.layout = model.q_net, layout
        self.heads = Heads(layout.branch_sizes, is_joint=model.heads.is_joint)
        # [output, choice]: the choices that each output stands for.
        choices = torch.eye(sum(layout.branch_sizes))
        if self.heads.is_joint:
            choices = choices[torch.as_tensor(self.heads.choices_of_joint_actions)].sum(dim=1)
        self.table = choices @ _sync_columns(layout)
        self.masked_by = choices[:, layout.discrete_choices].T

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        *observed, state = inputs
        flat = torch.cat(observed, dim=1)
        q = self.q_net(flat)
        if self.layout.mask_inputs:
            is_illegal = (flat[:, self.layout.mask_inputs] == 0).float()
            q = q + MASKED * (is_illegal @ self.masked_by)
        heads = zip(q.split(list(self.heads.sizes), dim=1), self.heads.starts.tolist(), strict=True)
        rows = [self.table[values.argmax(dim=1) + start] for values, start in heads]
        return torch.stack(rows).sum(dim=0), state + 0


def godot_rl_onnx(model: Model, game: Layout | None = None) -> bytes:
    """`game` is its layout now, which a plain SB3 zip needs, and which has the keys' order."""
    layout = _checked_layout(model, game)
    inputs = {part.key: torch.zeros(1, part.width) for part in layout.observations}
    inputs["state_ins"] = torch.zeros(1)
    exported = traced(_SyncPolicy(model, layout), inputs, ["output", "state_outs"])
    # The Sync node reads this size to learn whether a standard deviation follows each axis.
    output_shape = exported.graph.output[0].type.tensor_type.shape
    output_shape.dim[1].dim_value = _sync_columns(layout).shape[1]
    return exported.SerializeToString()


def _sync_columns(layout: Layout) -> torch.Tensor:
    """[choice, column]: what each choice of each branch adds to the Sync node's output."""
    keys = {part.key: part for part in layout.action_keys}
    order = layout.declared_order or list(keys)
    has_discrete = any(part.kind == "discrete" for part in layout.action_keys)
    blocks, starts, width = {}, {}, 0
    for key in order:
        part = keys[key]
        if part.kind == "discrete":
            blocks[key] = CHOSEN_SCORE * torch.eye(part.size)
        else:
            axes = part.branches(layout.action_bins)
            blocks[key] = torch.block_diag(*(torch.tensor(axis.values)[:, None] for axis in axes))
        # Beside a discrete key, the Sync node skips a standard deviation for each axis.
        is_padded = part.kind == "continuous" and has_discrete and key != order[-1]
        starts[key] = width
        width += 2 * part.size if is_padded else part.size
    padding = {key: (starts[key], width - starts[key] - keys[key].size) for key in keys}
    return torch.cat([torch.nn.functional.pad(blocks[key], padding[key]) for key in keys])


def _checked_layout(model: Model, game: Layout | None) -> Layout:
    own = model.metadata.layout if model.metadata else None
    layout = game or own
    if layout is None or (len(layout.action_keys) > 1 and not layout.declared_order):
        raise GdqnError(
            f"{model.path} does not say in what order its game declares its actions. Give that "
            "game with --env-path."
        )
    obstacles = {
        "has a history": own and own.history,
        "uses get_action_mask()": layout.sends_mask,
        "observes a camera or a discrete value": any(x.kind != "box" for x in layout.observations),
        "has a discrete key of size 1": any(
            part.kind == "discrete" and part.size == 1 for part in layout.action_keys
        ),
    }
    for obstacle, applies in obstacles.items():
        if applies:
            remedy = "Export it with --format onnx" if layout.cameras else _USE_ADDON
            raise GdqnError(f"{model.path} {obstacle}, which a Sync node cannot play. {remedy}.")
    return layout
