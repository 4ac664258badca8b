"""Carrying a model's weights over to a game whose inputs or actions may differ, by their names."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from gdqn.bridge.layout import FEWEST_BINS, Layout
from gdqn.bridge.spaces import FLAT_KEY, observation_space
from gdqn.dqn import network
from gdqn.dqn.action_transfer import choice_names, output_map
from gdqn.dqn.folding import Layer, Weights
from gdqn.dqn.heads import Heads
from gdqn.dqn.model import Model
from gdqn.errors import GdqnError

# A copied unit's weights differ from the original's by about this share.
COPY_NOISE = 0.1


@dataclass(frozen=True)
class Transfer:
    """`model`, as it would be for a game with this `layout`."""

    model: Model
    layout: Layout

    @functools.cached_property
    def old_layout(self) -> Layout:
        """A plain SB3 zip has no names, so it must fit as it is."""
        if self.model.metadata:
            return self.model.metadata.layout
        plain = dataclasses.replace(self.layout, history=0, joint_limit=self.model.n_actions)
        if not self.model.fits(plain):
            plain = dataclasses.replace(plain, action_bins=FEWEST_BINS)
        self.model.check_fits(plain)
        return plain

    @property
    def net_arch(self) -> list[int]:
        return self._unclipped.net_arch

    @property
    def has_joint_values(self) -> bool:
        """Whether its Q-values are more than a mean of one value for each branch."""
        sizes = self.old_layout.branch_sizes
        if len(sizes) == 1 or not self.old_layout.has_joint_outputs:
            return False
        weight = self._unclipped.layers[-1].weight
        by_branch = output_map(self.old_layout, self.old_layout, is_joint=False) @ weight
        means = by_branch[Heads(sizes, False).choices_of_joint_actions].mean(dim=1)
        return bool((means - weight).abs().max() > 1e-3 * weight.abs().max())

    def changes(self) -> dict[str, list[str]]:
        """The names that only one of the two has, by kind."""
        old, new = self.old_layout, self.layout
        old_inputs, new_inputs = _input_names(old, new), _input_names(new, old)
        old_choices, new_choices = choice_names(old, new), choice_names(new, old)
        found = {
            "New inputs": _only_in(new_inputs, old_inputs),
            "Dropped inputs": _only_in(old_inputs, new_inputs),
            "New actions": _only_in(new_choices, old_choices),
            "Dropped actions": _only_in(old_choices, new_choices),
        }
        return {kind: names for kind, names in found.items() if names}

    def weights(self, heads: Heads, net_arch: list[int]) -> Weights:
        """A new input has no say yet, and a new choice has the mean value of its branch."""
        self._check(net_arch)
        layers = list(self._unclipped.layers)
        layers[0] = self._first_layer(layers[0])
        outputs = output_map(self.old_layout, self.layout, heads.is_joint)
        layers[-1] = Layer(outputs @ layers[-1].weight, outputs @ layers[-1].bias)
        for index, width in enumerate(net_arch):
            layers[index : index + 2] = _widened(layers[index], layers[index + 1], width)
        return Weights(self._extractor(), layers)

    @functools.cached_property
    def _saved(self) -> Weights:
        return Weights.of(self.model.q_net.state_dict())

    @functools.cached_property
    def _unclipped(self) -> Weights:
        """Training finds the inputs' ranges anew."""
        bounds = self._saved.bounds()
        if bounds is None:
            return self._saved
        _, _, (weight, bias), *others = self._saved.layers
        bias = (bias.double() - weight.double() @ bounds[0].double()).float()
        return dataclasses.replace(self._saved, layers=[Layer(weight, bias), *others])

    def _check(self, net_arch: list[int]) -> None:
        path, old_arch = self.model.path, self.net_arch
        activations = list(self.model.q_net.q_net)[1::2]
        if not all(isinstance(layer, torch.nn.ReLU) for layer in activations):
            raise GdqnError(f"{path} has other activations than ReLU. Give a model with ReLU.")
        if len(net_arch) != len(old_arch) or any(np.less(net_arch, old_arch)):
            raise GdqnError(
                f"{path} has the layers {old_arch}, which can only grow wider, and net_arch is "
                f"{net_arch}. Leave net_arch out."
            )
        old, new = self.old_layout, self.layout
        shares_inputs = set(_columns(old, new)) & set(_columns(new, old))
        shares_choices = set(choice_names(old, new)) & set(choice_names(new, old))
        if not (shares_inputs and shares_choices):
            raise GdqnError(
                f"{path} shares no {'action' if shares_inputs else 'input'} with this game. It was "
                f"trained on ({old.summary()}), and the game has ({new.summary()}). Give its own "
                "game with --project or --env-path."
            )

    def _first_layer(self, first: Layer) -> Layer:
        old_names = _columns(self.old_layout, self.layout)
        new_names = _columns(self.layout, self.old_layout)
        old_columns = {name: column for column, name in enumerate(old_names)}
        with_zeros = torch.cat([first.weight, torch.zeros(len(first.bias), 1)], dim=1)
        weight = with_zeros[:, [old_columns.get(name, -1) for name in new_names]]
        bounds = self._saved.bounds()
        if bounds is None:
            return Layer(weight, first.bias)
        # A dropped input is held in the middle of its range.
        dropped = [old_columns[name] for name in _only_in(old_names, new_names)]
        middles = (bounds[0] + bounds[1]) / 2
        return Layer(weight, first.bias + first.weight[:, dropped] @ middles[dropped])

    def _extractor(self) -> dict[str, torch.Tensor]:
        """A camera that both have keeps its layers. Any other gets new ones."""
        q_net = network.make_q_net(observation_space(self.layout), 1, [])
        old = _camera_layers(self.model.q_net, self.old_layout)
        for camera, layers in _camera_layers(q_net, self.layout).items():
            for name, saved in old[camera].state_dict().items() if camera in old else ():
                # SB3 gives a lone camera 512 features, and one beside other inputs 256.
                own = layers.state_dict()[name]
                own[: len(saved)] = saved[: len(own)]
        return Weights.of(q_net.state_dict()).extractor


def _only_in(names: Sequence[str], others: Sequence[str]) -> list[str]:
    known = set(others)
    return [name for name in names if name not in known]


def _input_names(layout: Layout, other: Layout) -> list[str]:
    """Where only one of the two names its inputs, they go by position."""
    if not other.given_names:
        layout = dataclasses.replace(layout, given_names=())
    names: dict[str, None] = {}
    for name in layout.input_names:
        while name in names:
            name += "'"
        names[name] = None
    return list(names)


def _camera_layers(q_net: torch.nn.Module, layout: Layout) -> dict[str, torch.nn.Module]:
    """By a name that includes the shape of the images."""
    extractor = q_net.get_submodule("features_extractor")
    parts = getattr(extractor, "extractors", None)
    return {
        _camera_name(camera.key, layout): parts[camera.key] if parts else extractor
        for camera in layout.cameras
    }


def _camera_name(key: str, layout: Layout) -> str:
    shape = next(camera.shape for camera in layout.cameras if camera.key == key)
    return f"{key}{list(shape)} x{max(layout.history, 1)}"


def _columns(layout: Layout, other: Layout) -> list[str]:
    """A name for each input of the first layer, which takes a camera's features."""
    if not layout.cameras:
        return _input_names(layout, other)
    extractor = network.make_q_net(observation_space(layout), 1, []).features_extractor
    names: list[str] = []
    for key, part in getattr(extractor, "extractors", {layout.cameras[0].key: extractor}).items():
        if key == FLAT_KEY:
            names += _input_names(layout, other)
        else:
            names += [f"{_camera_name(key, layout)} #{n}" for n in range(part.features_dim)]
    return names


def _widened(layer: Layer, following: Layer, width: int) -> list[Layer]:
    """The new units are noisy copies of old ones, and start with no say."""
    copied = torch.arange(width - len(layer.bias)) % len(layer.bias)
    noise = 1 + COPY_NOISE * torch.randn(len(copied), layer.weight.shape[1])
    weight = torch.cat([layer.weight, layer.weight[copied] * noise])
    silent = torch.zeros(len(following.bias), len(copied))
    return [
        Layer(weight, torch.cat([layer.bias, layer.bias[copied]])),
        Layer(torch.cat([following.weight, silent], dim=1), following.bias),
    ]
