"""Reading the model zips and checkpoints of format 1 as those of today."""

import contextlib
import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gdqn.bridge.declaration import SHARED
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import each, joined, take, to_choices
from gdqn.dqn.folding import Weights
from gdqn.dqn.metadata import FORMAT, Metadata
from gdqn.dqn.replay import GOES_ON, NONE
from gdqn.dqn.run_folder import CONFIG
from gdqn.dqn.value_scale import ValueScale
from gdqn.errors import GdqnError
from gdqn.settings import read_values


def model_from_format_1(
    metadata: Metadata, weights: Weights, path: Path
) -> tuple[Metadata, Weights]:
    return _upgraded_metadata(metadata, path), weights.with_outputs(_old_outputs(metadata.layout))


def checkpoint_from_format_1(content: dict[str, Any], path: Path) -> dict[str, Any]:
    metadata = _upgraded_metadata(Metadata.model_validate_json(content["card"]), path)
    old, history = content["learner"], content["history"]
    arrays = {
        name: each(torch.Tensor.numpy, array) for name, array in content["replay"]["arrays"].items()
    }
    # A transition of one step that went on has gamma itself as its discount.
    gamma = _settings_beside(path).get("gamma", float(arrays["discounts"].max(initial=0)))
    state = {
        "card": metadata.model_dump_json(),
        "learner": _learner(old, metadata.layout),
        "replay": _replay(
            arrays, content["replay"]["position"], history["n_agents"], metadata.layout
        ),
        "gamma": gamma,
        "rng": old["rng"],
        "pace": [old["pace"]["trained_at"], old["pace"]["target_at"]],
        "explored": old["explored"],
        "has_refined": True,
        "timesteps": old["timesteps"],
    }
    return {"behaviors": {SHARED: state}, "history": history | {"timesteps": old["timesteps"]}}


def _upgraded_metadata(metadata: Metadata, path: Path) -> Metadata:
    """It did not name its game's binary and arguments, but its run's config does."""
    layout = dataclasses.replace(metadata.layout, joint_limit=metadata.layout.n_actions)
    settings = _settings_beside(path)
    game = {"env_path": settings.get("env_path"), "game_args": settings.get("game_args") or []}
    return Metadata.model_validate(dict(metadata) | game | {"format": FORMAT, "layout": layout})


def _settings_beside(path: Path) -> dict[str, Any]:
    with contextlib.suppress(GdqnError):
        return read_values(path.with_name(CONFIG))
    return {}


def _old_sizes(layout: Layout) -> tuple[int, ...]:
    """A button had one choice, in which it was not pressed."""
    return tuple(
        part.size if part.kind == "discrete" else layout.action_bins
        for part in layout.action_keys
        for _ in part.branches(layout.action_bins)
    )


def _old_outputs(layout: Layout) -> torch.Tensor:
    """For each joint action, its output then. A press gets the value of none, and loses the tie."""
    choices = to_choices(np.arange(layout.n_actions), layout.branch_sizes)
    return torch.tensor(np.ravel_multi_index(tuple(choices.T), _old_sizes(layout), mode="clip"))


def _learner(old: dict[str, Any], layout: Layout) -> dict[str, Any]:
    def network(prefix: str) -> dict[str, torch.Tensor]:
        items = old["policy"].items()
        return {key.removeprefix(prefix): x for key, x in items if key.startswith(prefix)}

    def vector(prefix: str) -> torch.Tensor:
        own = [x for key, x in network(prefix).items() if key.endswith((".weight", ".bias"))]
        return torch.cat([tensor.flatten() for tensor in own])

    online = Weights.of(network("q_net."))
    last, outputs = online.layers[-1].weight, _old_outputs(layout)

    def with_buttons(flat: torch.Tensor) -> torch.Tensor:
        sizes = [len(flat) - last.numel() - len(last), last.numel(), len(last)]
        body, weight, bias = flat.split(sizes)
        return torch.cat([body, weight.view(last.shape)[outputs].flatten(), bias[outputs]])

    networks = {"online": vector("q_net."), "target": vector("q_net_target.")}
    networks["average"] = old["average"]
    moments = {name: with_buttons(old["optimizer"][name]) for name in ("mean", "square")}
    return {
        "net_arch": online.net_arch,
        "joint_actions": True,
        "dueling": False,
        "networks": {name: with_buttons(flat) for name, flat in networks.items()},
        "optimizer": old["optimizer"] | moments,
        "scaling": _scaling({key.rpartition(".")[2]: x for key, x in online.extractor.items()}),
        "value_scale": vars(ValueScale()),
        "is_adopted": old["updates"] > 0,
        "updates": old["updates"],
    }


def _scaling(parts: dict[str, torch.Tensor]) -> dict[str, torch.Tensor] | None:
    if "scale" not in parts:
        return None
    scale, endless = parts["scale"], torch.full_like(parts["scale"], math.inf)
    return {"low": -endless, "high": endless, "centre": -parts["shift"] / scale, "scale": scale}


def _replay(old: dict[str, Any], position: int, n_agents: int, layout: Layout) -> dict[str, Any]:
    """Each transition held its n-step return and a next observation of its own. That observation
    is nearly always a later transition's; the rest become rows where nobody decides."""
    count = len(old["actions"])
    order = np.roll(np.arange(count), -position)
    next_indices = (old["landings"][order] - position) % max(count, 1)
    frames, discounts = take(old["observations"], order), old["discounts"][order]

    following = np.minimum(np.arange(count) + n_agents, count - 1)
    is_stored = np.arange(count) + n_agents < count
    pairs = each(
        lambda ours, theirs: (ours[following] == theirs[order]).all(
            axis=tuple(range(1, ours.ndim))
        ),
        frames,
        old["next_observations"],
    )
    for is_same in pairs.values() if isinstance(pairs, dict) else [pairs]:
        is_stored &= is_same
    lacking = np.unique(next_indices[(discounts > 0) & ~is_stored[next_indices]])
    following[lacking] = count + np.arange(len(lacking))
    next_rows = np.where(discounts > 0, following[next_indices], np.arange(count))

    def padded(array: np.ndarray, fill: int = 0) -> np.ndarray:
        return np.concatenate([array, np.full((len(lacking), *array.shape[1:]), fill, array.dtype)])

    total = count + len(lacking)
    steps = {
        "frames": joined([frames, take(old["next_observations"], order[lacking])]),
        "masks": np.zeros((total, 0), bool),
        "choices": padded(to_choices(old["actions"][order], _old_sizes(layout)).astype(np.int32)),
        "rewards": padded(old["returns"][order]),
        "discounts": padded(discounts),
        "next": padded(next_rows.astype(np.int32), NONE),
        "previous": np.arange(total, dtype=np.int32),
        "explored": np.ones(total, bool),
        "ages": np.zeros(total, np.int32),
        "endings": np.full(total, GOES_ON, np.int8),
    }
    return {"steps": steps, "position": total, "has_marked_limits": False}
