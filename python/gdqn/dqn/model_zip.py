"""Model files: SB3 DQN zips, written for plain `DQN.load` and read without unpickling."""

import base64
import io
import pickletools
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch
from gymnasium import spaces
from stable_baselines3.common.save_util import save_to_zip_file
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.dqn.policies import QNetwork

from gdqn.dqn import migration, network
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.folding import Layer, Weights
from gdqn.dqn.metadata import FORMAT, Metadata
from gdqn.dqn.model import Model
from gdqn.dqn.portable import portable
from gdqn.errors import GdqnError

METADATA = "gdqn.json"
MAX_MEMBER_BYTES = 2**30
ACTIVATIONS = ("ReLU", "Tanh", "LeakyReLU", "ELU", "GELU", "SiLU", "Sigmoid", "Mish", "SELU")
# The settings that SB3's DQN shares, and that a saved model hands back to it.
SB3_KEYS = (
    *("learning_rate", "buffer_size", "learning_starts", "batch_size", "tau", "gamma"),
    *("gradient_steps", "target_update_interval", "max_grad_norm", "exploration_fraction"),
    *("exploration_initial_eps", "exploration_final_eps"),
)


def zipped(model: Model, config: LearnerConfig, epsilon: float = 0.0) -> bytes:
    q_net, weights = model.q_net, Weights.of(model.q_net.state_dict())
    actions: spaces.Space = q_net.action_space
    policy = network.policy_class(q_net.observation_space)
    if not model.heads.is_joint:
        actions, policy = spaces.MultiDiscrete(list(model.heads.sizes)), network.BranchPolicy
    attributes = config.model_dump(include=set(SB3_KEYS)) | {
        "gamma": model.gamma,
        "policy_class": policy,
        "policy_kwargs": {"net_arch": weights.net_arch},
        "observation_space": portable(q_net.observation_space),
        "action_space": portable(actions),
        "num_timesteps": model.timesteps,
        "exploration_rate": epsilon,
        "n_envs": 1,
        "verbose": 0,
    }
    state = weights.state_dict()
    both = {f"{net}.{key}": x for net in ("q_net", "q_net_target") for key, x in state.items()}
    # A fresh Adam, as torch would save it: the optimiser's state belongs to the checkpoint.
    adam = {"lr": config.learning_rate, "betas": (0.9, 0.999), "eps": 1e-8}
    adam |= {"weight_decay": 0, "params": list(range(len(state)))}
    params = {"policy": both, "policy.optimizer": {"state": {}, "param_groups": [adam]}}
    content = io.BytesIO()
    save_to_zip_file(content, data=attributes, params=params)
    if model.metadata:
        with zipfile.ZipFile(content, "a") as archive:
            archive.writestr(METADATA, model.metadata.model_dump_json(indent=1))
    return content.getvalue()


def read_zip(path: Path) -> Model:
    """Only weights and JSON are read."""
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.file_size > MAX_MEMBER_BYTES for member in archive.infolist()):
                raise GdqnError(f"{path} unpacks to over 1 GB. Give a smaller SB3 DQN model.")
            data = orjson.loads(re.sub(rb"(?<= )(-?Infinity|NaN)\b", b"null", archive.read("data")))
            metadata = (
                _read_metadata(archive.read(METADATA), path)
                if METADATA in archive.namelist()
                else None
            )
            state = torch.load(io.BytesIO(archive.read("policy.pth")), "cpu", weights_only=True)
        own = {key.removeprefix("q_net."): x for key, x in state.items() if key[:6] == "q_net."}
        if not all(tensor.isfinite().all() for tensor in own.values()):
            raise GdqnError(f"{path} has NaN weights, so its training diverged. Train it again.")
        weights = Weights.of(own)
        gamma, timesteps = _number(data["gamma"]), int(_number(data["num_timesteps"]))
        if metadata is None:
            return Model(path, _plain_q_net(weights, data, path), gamma, timesteps, None)
        if metadata.format == 1:
            metadata, weights = migration.model_from_format_1(metadata, weights, path)
        return Model.of(path, weights, gamma, timesteps, metadata)
    except GdqnError, OSError:
        raise
    except Exception as error:  # zipfile, torch and pydantic each fail in many ways.
        raise GdqnError(
            f"{path} is damaged, or is not an SB3 DQN model made only of weights "
            f"({type(error).__name__}). Give a zip saved by `gdqn train` or `DQN.save`."
        ) from None


def _read_metadata(text: bytes, path: Path) -> Metadata:
    if orjson.loads(text)["format"] > FORMAT:
        raise GdqnError(f"{path} was saved by a newer gdqn. Upgrade gdqn to read it.")
    return Metadata.model_validate_json(text)


def _number(saved: Any) -> float:
    """SB3 pickles a NumPy number. Its bytes are read out of the pickle, which is not run."""
    if not isinstance(saved, dict):
        return float(saved)
    kind = re.findall(r"'numpy\.((?:float|u?int)\d+)'", saved[":type:"])[0]
    parts = pickletools.genops(base64.b64decode(saved[":serialized:"]))
    raw = next(value for _, value, _ in parts if isinstance(value, bytes))
    return float(np.frombuffer(raw, kind)[0])


def _plain_q_net(weights: Weights, data: dict[str, Any], path: Path) -> QNetwork:
    """The weights give the sizes; SB3's readable notes beside its pickles give the rest."""
    options = data["policy_kwargs"]
    activation = str(options.get("activation_fn", "ReLU")).rstrip("'>").rpartition(".")[2]
    is_stock = activation in ACTIVATIONS and "features_extractor_class" not in options
    if not weights.layers or weights.extractor or not is_stock:
        raise GdqnError(
            f"{path} is not a DQN with SB3's own MLP, or uses its own layers, which only running "
            "its code could rebuild. Give a DQN trained with MlpPolicy or by `gdqn train`."
        )
    first = weights.layers[0]
    if _is_image(data["observation_space"]) and options.get("normalize_images", True):
        weights.layers[0] = Layer(first.weight / 255, first.bias)
    width = first.weight.shape[1]
    space = spaces.Box(-np.inf, np.inf, (width,), np.float32)
    actions: spaces.Discrete = spaces.Discrete(len(weights.layers[-1].bias))
    layers = (weights.net_arch, getattr(torch.nn, activation))
    q_net = QNetwork(space, actions, FlattenExtractor(space), width, *layers)
    q_net.load_state_dict(weights.state_dict())
    return q_net.eval()


def _is_image(space: dict[str, Any]) -> bool:
    """By SB3's rule, under which it divides the values by 255."""
    if space.get("dtype") != "uint8" or len(space["_shape"]) != 3:
        return False
    # The bounds are arrays as NumPy prints them. Gymnasium 1.4 leaves their short forms empty.
    lows, highs = (set(re.findall(r"\d+", space[bound])) for bound in ("low", "high"))
    return lows == {"0"} and highs == {"255"}
