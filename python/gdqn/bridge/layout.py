"""What a game observes and does, and how that maps to a Q-network's inputs and outputs.

Keys are sorted everywhere: plugin versions differ in the order in which they send them.
"""

import itertools
import math
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from gdqn.errors import GdqnError

MAX_JOINT_ACTIONS = 1024
MAX_INPUTS = 100_000

Action = dict[str, int | list[float]]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class ObservationKey(_Frozen):
    key: str
    kind: Literal["box", "discrete", "camera"]
    # A discrete key has the shape of its one-hot form.
    shape: tuple[PositiveInt, ...]

    @property
    def width(self) -> int:
        return math.prod(self.shape)


class ActionKey(_Frozen):
    key: str
    kind: Literal["discrete", "continuous"]
    # The number of values of a discrete key, or of axes of a continuous one.
    size: PositiveInt
    names: tuple[str, ...] = ()

    def count(self, bins: int) -> int:
        return self.size if self.kind == "discrete" else bins ** min(self.size, 64)

    def choices(self, bins: int) -> list[tuple[str, int | list[float]]]:
        """Each value that this key can take, with a readable name."""
        if self.kind == "discrete":
            named = len(self.names) == self.size
            return [(self.names[n] if named else f"{self.key}={n}", n) for n in range(self.size)]
        levels = [2 * n / (bins - 1) - 1 for n in range(bins)]
        return [
            (f"{self.key}={','.join(f'{axis:.3g}' for axis in axes)}", list(axes))
            for axes in itertools.product(levels, repeat=self.size)
        ]


class Layout(_Frozen):
    observations: tuple[ObservationKey, ...]
    action_keys: tuple[ActionKey, ...]
    action_bins: int = 3
    # The game's own name for each flat input; empty when it gives none.
    given_names: tuple[str, ...] = ()

    @cached_property
    def flat_keys(self) -> list[ObservationKey]:
        return [part for part in self.observations if part.kind != "camera"]

    @cached_property
    def cameras(self) -> list[ObservationKey]:
        return [part for part in self.observations if part.kind == "camera"]

    @cached_property
    def width(self) -> int:
        """The number of flat inputs."""
        return sum(part.width for part in self.flat_keys)

    @cached_property
    def observation_names(self) -> list[str]:
        if len(self.given_names) == self.width:
            return list(self.given_names)
        return [
            f"{part.key}={index}" if part.kind == "discrete" else f"{part.key}[{index}]"
            for part in self.flat_keys
            for index in range(part.width)
        ]

    @property
    def n_actions(self) -> int:
        return math.prod(part.count(self.action_bins) for part in self.action_keys)

    @cached_property
    def action_names(self) -> list[str]:
        return [" ".join(name for name, _ in joint) for joint in self._joint_choices()]

    @cached_property
    def actions(self) -> list[Action]:
        """What `set_action` receives for each of the network's outputs."""
        return [
            {part.key: value for part, (_, value) in zip(self.action_keys, joint, strict=True)}
            for joint in self._joint_choices()
        ]

    def _joint_choices(self) -> "itertools.product[tuple[tuple[str, int | list[float]], ...]]":
        return itertools.product(*(part.choices(self.action_bins) for part in self.action_keys))

    def summary(self) -> str:
        observed = ", ".join(f"{part.key}{list(part.shape)}" for part in self.observations)
        done = ", ".join(f"{part.key}[{part.size} {part.kind}]" for part in self.action_keys)
        return f"observations {observed}; {self.n_actions} actions from {done}"


def read_layout(env_info: dict[str, Any], action_bins: int) -> Layout:
    """The layout that a game declares in its env_info message."""
    try:
        declared = [
            Layout(
                observations=tuple(_observation_key(*item) for item in sorted(observed.items())),
                action_keys=tuple(_action_key(*item) for item in sorted(actions.items())),
                action_bins=action_bins,
                given_names=env_info.get("gdqn", {}).get("observation_names", ()),
            )
            for observed, actions in zip(
                _per_agent(env_info["observation_space"]),
                _per_agent(env_info["action_space"]),
                strict=True,
            )
        ]
        layout = declared[0]
    except (ValidationError, LookupError, TypeError, AttributeError, ValueError):
        spaces = {key: env_info.get(key) for key in ("observation_space", "action_space")}
        raise GdqnError(
            f"The game declares spaces that gdqn cannot read: {spaces!s:.400}. In get_obs_space() "
            "each key needs a size and a space (box or discrete), and in get_action_space() a "
            "size and an action_type (discrete or continuous)."
        ) from None
    for other in declared:
        if other != layout:
            raise GdqnError(
                f"The game's agents differ: ({layout.summary()}) and ({other.summary()}). "
                "One network drives them all, so set only one kind of agent to training."
            )
    _check_size(layout)
    return layout


def _check_size(layout: Layout) -> None:
    if not layout.observations or not layout.action_keys:
        raise GdqnError(
            "The game's agent declares no observations or no actions. "
            "Fill in its get_obs() and get_action_space()."
        )
    if layout.width > MAX_INPUTS:
        raise GdqnError(
            f"The game sends {layout.width:,} observation values; the limit is {MAX_INPUTS:,}. "
            "Observe less, or send images under a key that contains '2d'."
        )
    if layout.n_actions > MAX_JOINT_ACTIONS:
        has_bins = any(part.kind == "continuous" for part in layout.action_keys)
        fewer_bins = "Lower action_bins (--set action_bins=2), or remove" if has_bins else "Remove"
        raise GdqnError(
            f"The game has too many joint actions ({layout.summary()}); the limit is "
            f"{MAX_JOINT_ACTIONS:,}. {fewer_bins} or merge keys in get_action_space()."
        )


def _per_agent(space: Any) -> list[dict[str, Any]]:
    """Old plugins send one space for all agents, and new ones a list."""
    return space if isinstance(space, list) else [space]


def _observation_key(key: str, space: dict[str, Any]) -> ObservationKey:
    shape = space["size"] if isinstance(space["size"], list) else [space["size"]]
    # In godot-rl, "2d" in a key marks a hex-encoded image.
    if "2d" in key and len(shape) == 3:
        channels_first = shape if shape[0] <= shape[2] else [shape[2], *shape[:2]]
        return ObservationKey(key=key, kind="camera", shape=tuple(channels_first))
    return ObservationKey(key=key, kind=space["space"], shape=tuple(shape))


def _action_key(key: str, space: dict[str, Any]) -> ActionKey:
    names = space.get("names", ())
    return ActionKey(key=key, kind=space["action_type"], size=space["size"], names=names)
