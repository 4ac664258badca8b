"""Model files: SB3 DQN zips, written for plain `DQN.load` and read without unpickling."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch
from gymnasium import spaces
from pydantic import BaseModel
from stable_baselines3.common.save_util import save_to_zip_file
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.dqn.policies import QNetwork

from gdqn import atomic
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import Observations, observation_space
from gdqn.dqn import network
from gdqn.dqn.optimizer import FlatAdam
from gdqn.dqn.portable import portable
from gdqn.dqn.run_folder import model_file
from gdqn.errors import GdqnError

FORMAT = 1
CARD = "gdqn.json"
MAX_MEMBER_BYTES = 2**30
ACTIVATIONS = ("ReLU", "Tanh", "LeakyReLU", "ELU", "GELU", "SiLU", "Sigmoid", "Mish", "SELU")


class Card(BaseModel):
    """What a model was trained on. It is stored inside the zip, where SB3 ignores it."""

    format: int = FORMAT
    layout: Layout
    # Both are None for any game but gdqn's.
    game: str | None = None
    level: str | None = None
    rewards: dict[str, float] = {}
    # None where the game's own setting was used and is unknown.
    action_repeat: int | None = None
    # The success rate and mean reward that made this its run's best model.
    rank: tuple[float, float] | None = None


@dataclass(frozen=True)
class Model:
    path: Path
    # Takes raw observations, as `DQN.load(path).q_net` does.
    q_net: QNetwork
    gamma: float
    timesteps: int
    # None for a zip that gdqn did not train.
    card: Card | None

    @property
    def n_actions(self) -> int:
        return int(self.q_net.action_space.n)

    @property
    def action_names(self) -> list[str]:
        if self.card:
            return self.card.layout.action_names
        return [f"action {index}" for index in range(self.n_actions)]

    @property
    def observation_names(self) -> list[str]:
        if self.card:
            return self.card.layout.observation_names
        return [f"obs[{index}]" for index in range(self.q_net.features_dim)]

    def q_values(self, observations: Observations) -> np.ndarray:
        return network.q_values(self.q_net, observations)

    def greedy(self, observations: Observations) -> np.ndarray:
        """The best action per row. Of equals the first wins, as in GDScript."""
        return self.q_values(observations).argmax(axis=1)

    def check_fits(self, layout: Layout) -> None:
        if self.card:
            check_same_layout(self.card.layout, layout, str(self.path))
        elif layout.cameras or (self.q_net.features_dim, self.n_actions) != (
            layout.width,
            layout.n_actions,
        ):
            ours = f"{self.q_net.features_dim} observation values; {self.n_actions} actions"
            raise _misfit(str(self.path), ours, layout.summary())


def check_same_layout(trained: Layout, found: Layout, name: str) -> None:
    if (trained.observations, trained.actions) != (found.observations, found.actions):
        raise _misfit(name, trained.summary(), found.summary())
    for ours, theirs in (
        (trained.given_names, found.given_names),
        *((a.names, b.names) for a, b in zip(trained.action_keys, found.action_keys, strict=True)),
    ):
        for index, (was, now) in enumerate(zip(ours, theirs, strict=False)):
            if was != now:
                raise _misfit(name, f"'{was}' at index {index}", f"'{now}' there")


def write_model(
    path: Path, weights: dict[str, torch.Tensor], attributes: dict[str, Any], card: Card | None
) -> None:
    """`weights` are one stock Q-network's, and `attributes` those that `DQN.load` restores."""
    both = {f"{net}.{key}": x for net in ("q_net", "q_net_target") for key, x in weights.items()}
    # A fresh Adam, as torch would save it: the optimiser's state belongs to the checkpoint.
    adam = {"lr": attributes["learning_rate"], "betas": (0.9, 0.999), "eps": 1e-8}
    adam |= {"weight_decay": 0, "params": list(range(len(weights)))}
    params = {"policy": both, "policy.optimizer": {"state": {}, "param_groups": [adam]}}
    content = io.BytesIO()
    data = {name: portable(value) for name, value in attributes.items()}
    save_to_zip_file(content, data=data, params=params)
    if card:
        with zipfile.ZipFile(content, "a") as archive:
            archive.writestr(CARD, card.model_dump_json(indent=1))
    atomic.write_bytes(path, content.getvalue())


def load_model(source: str | Path) -> Model:
    """A zip, with or without `.zip`, or a run folder. Only weights and JSON are read."""
    path = model_file(source)
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.file_size > MAX_MEMBER_BYTES for member in archive.infolist()):
                raise GdqnError(f"{path} unpacks to over 1 GB. Give a smaller SB3 DQN model.")
            data = orjson.loads(re.sub(rb"(?<= )(-?Infinity|NaN)\b", b"null", archive.read("data")))
            card = _read_card(archive.read(CARD), path) if CARD in archive.namelist() else None
            state = torch.load(io.BytesIO(archive.read("policy.pth")), "cpu", weights_only=True)
        q_net = _rebuild(state, data, card, path)
        return Model(path, q_net, float(data["gamma"]), int(data["num_timesteps"]), card)
    except (GdqnError, OSError):
        raise
    except Exception as error:  # zipfile, torch and pydantic each fail in many ways.
        raise GdqnError(
            f"{path} is damaged, or is not an SB3 DQN model made only of weights "
            f"({type(error).__name__}). Give a zip saved by `gdqn train` or `DQN.save`."
        ) from None


def _read_card(text: bytes, path: Path) -> Card:
    if orjson.loads(text)["format"] > FORMAT:
        raise GdqnError(f"{path} was saved by a newer gdqn. Upgrade gdqn to read it.")
    return Card.model_validate_json(text)


def _rebuild(state: dict[str, Any], data: dict[str, Any], card: Card | None, path: Path) -> Any:
    """The weights give the sizes; SB3's readable notes beside its pickles give the rest."""
    weights = {key.removeprefix("q_net."): x for key, x in state.items() if key[:6] == "q_net."}
    layers = [x for key, x in weights.items() if re.fullmatch(r"q_net\.\d+\.weight", key)]
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise GdqnError(f"{path} has NaN weights, so its training diverged. Train it again.")
    options = data["policy_kwargs"]
    activation = str(options.get("activation_fn", "ReLU")).rstrip("'>").rpartition(".")[2]
    is_stock = activation in ACTIVATIONS and "features_extractor_class" not in options
    if not layers or not is_stock or not (card or len(weights) == 2 * len(layers)):
        raise GdqnError(
            f"{path} is not a DQN with SB3's own MLP, or uses its own layers, which only running "
            "its code could rebuild. Give a DQN trained with MlpPolicy or by `gdqn train`."
        )
    shape = {
        "net_arch": [len(x) for x in layers[:-1]],
        "activation_fn": getattr(torch.nn, activation),
    }
    actions: spaces.Discrete = spaces.Discrete(len(layers[-1]))
    if card:
        space = observation_space(card.layout)
        policy = network.policy_class(space)
        q_net = policy(space, actions, lambda _: 0.0, optimizer_class=FlatAdam, **shape).q_net  # type: ignore[arg-type]
    else:
        space = spaces.Box(-np.inf, np.inf, (layers[0].shape[1],), np.float32)
        q_net = QNetwork(space, actions, FlattenExtractor(space), layers[0].shape[1], **shape)
    q_net.load_state_dict(weights)
    return q_net.eval()


def _misfit(name: str, trained: str, found: str) -> GdqnError:
    return GdqnError(
        f"{name} does not fit this game. It was trained on ({trained}), and the game has "
        f"({found}). Give its own game with --env-path, or train a new model."
    )
