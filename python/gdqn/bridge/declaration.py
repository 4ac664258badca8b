"""Reading what a game declares in its env_info message: its behaviours, and its profile."""

import itertools
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from gdqn.bridge.actions import ActionKey
from gdqn.bridge.layout import MASK_KEY, Layout, ObservationKey
from gdqn.errors import GdqnError

# The behaviour of agents that name none, as in Godot RL Agents.
SHARED = "shared_policy"
MAX_INPUTS = 100_000
MAX_CHOICES = 10_000


@dataclass(frozen=True)
class Behavior:
    """The agents of one game process that share a policy."""

    # What the game calls it. Agents of one name with different spaces are several behaviours.
    declared_name: str
    layout: Layout
    # The places of its first agents in the protocol's lists.
    positions: list[int]
    on_demand: bool = False


@dataclass(frozen=True)
class Profile:
    """What a game with gdqn's trainer link says of itself. A stock game says nothing."""

    link_version: int = 0
    name: str | None = None
    level: str | None = None
    # The names of what a trainer may set.
    parameters: list[str] = field(default_factory=list)
    # What its addon can do that an earlier one could not.
    abilities: list[str] = field(default_factory=list)
    # The optional methods of its agents that the inspector can call.
    views: list[str] = field(default_factory=list)
    independent_agents: bool = False
    action_repeat: int | None = None
    godot: str | None = None
    # How many copies of a scene its GdqnCopies nodes run.
    copies: int = 0


def read_profile(env_info: dict[str, Any]) -> Profile:
    about = env_info.get("gdqn", {})
    # Version 1 of the link declared no parameters: a game that named its level took these.
    implied = ["level", "rewards", "arenas"] if "level" in about else []
    return Profile(
        link_version=int(about.get("version", 0)),
        name=about.get("game"),
        level=about.get("level"),
        parameters=list(about.get("parameters", implied)),
        abilities=list(about.get("abilities", [])),
        views=list(about.get("views", ["list_states"] if implied else [])),
        independent_agents=bool(about.get("independent_agents")),
        action_repeat=about.get("action_repeat"),
        godot=about.get("godot"),
        copies=int(about.get("copies", 0)),
    )


def read_behaviors(env_info: dict[str, Any], action_bins: int) -> dict[str, Behavior]:
    """By a name that is unique, in the order of their first agents."""
    n_agents = env_info.get("n_agents")
    if not isinstance(n_agents, int | float) or n_agents < 1:
        raise GdqnError("The game has no agent in training mode. Add an AIController.")
    if "behaviors" in env_info.get("gdqn", {}):
        found = _listed_behaviors(env_info["gdqn"]["behaviors"], action_bins)
    else:
        found = _grouped_agents(env_info, int(n_agents), action_bins)
    named: dict[str, Behavior] = {}
    for behavior in found:
        taken = [name.casefold() for name in named]
        named[_unused_name(behavior.declared_name, taken)] = behavior
    return named


def read_layout(declared: dict[str, Any], action_bins: int) -> Layout:
    """`declared` has one agent's observation_space and action_space."""
    observed, actions = declared.get("observation_space"), declared.get("action_space")
    try:
        if not isinstance(observed, dict) or not isinstance(actions, dict):
            raise TypeError
        layout = Layout(
            observations=tuple(_observation_key(key, observed[key]) for key in sorted(observed)),
            action_keys=tuple(_action_key(key, actions[key]) for key in sorted(actions)),
            action_bins=action_bins,
            given_names=tuple(map(str, declared.get("observation_names", ()))),
            sends_mask=bool(declared.get("has_mask")),
            declared_order=tuple(actions),
        )
    except LookupError, TypeError, AttributeError, ValueError:
        spaces = {"observation_space": observed, "action_space": actions}
        raise GdqnError(
            f"The game declares spaces that gdqn cannot read: {spaces!s:.400}. In get_obs_space() "
            "each key needs a size and a space (box or discrete), and in get_action_space() a "
            "size and an action_type (discrete or continuous)."
        ) from None
    _check_sizes(layout)
    return layout


def _listed_behaviors(listed: list[dict[str, Any]], action_bins: int) -> list[Behavior]:
    positions = itertools.count()
    return [
        Behavior(
            declared["name"],
            read_layout(declared, action_bins),
            list(itertools.islice(positions, int(declared["n_agents"]))),
            declared["on_demand"],
        )
        for declared in listed
    ]


def _grouped_agents(env_info: dict[str, Any], n_agents: int, action_bins: int) -> list[Behavior]:
    def per_agent(key: str, default: Any = None) -> list[Any]:
        """Old plugins send one value for all agents, and new ones a list."""
        value = env_info.get(key) or default
        if isinstance(value, list) and len(value) == n_agents:
            return value
        return [value[0] if isinstance(value, list) else value] * n_agents

    input_names = env_info.get("gdqn", {}).get("observation_names", ())
    agents = zip(
        per_agent("agent_policy_names", SHARED),
        per_agent("observation_space"),
        per_agent("action_space"),
        strict=True,
    )
    groups: dict[tuple[str, Layout], list[int]] = {}
    for position, (name, observed, actions) in enumerate(agents):
        declared = {"observation_space": observed, "action_space": actions}
        layout = read_layout(declared | {"observation_names": input_names}, action_bins)
        groups.setdefault((str(name or SHARED), layout), []).append(position)
    return [Behavior(name, layout, positions) for (name, layout), positions in groups.items()]


def _unused_name(name: str, taken: Container[str]) -> str:
    """`name`, else `name_2`, and so on. Names become folders, so letter case is ignored."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _check_sizes(layout: Layout) -> None:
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
    choices = sum(part.choice_count(layout.action_bins) for part in layout.action_keys)
    if choices > MAX_CHOICES:
        raise GdqnError(
            f"The game's action keys and axes have {choices:,} choices in all; the limit is "
            f"{MAX_CHOICES:,}. Lower action_bins, or the sizes in get_action_space()."
        )
    if mask := layout.mask_inputs:
        sent, needed = mask.stop - mask.start, layout.discrete_choices.sum()
        if sent != needed:
            raise GdqnError(
                f"The observation '{MASK_KEY}' has {sent} values, and the discrete action keys "
                f"have {needed} choices. Send 1 or 0 for each, keys in sorted order, or rename it."
            )


def _observation_key(key: str, space: dict[str, Any]) -> ObservationKey:
    size = space["size"]
    lengths = size if isinstance(size, list) else [size]
    shape = [int(length) for length in lengths]
    # In godot-rl, "2d" in a key marks a hex-encoded image.
    if "2d" in key and len(shape) == 3:
        channels_first = shape if shape[0] <= shape[2] else [shape[2], *shape[:2]]
        return ObservationKey(key, "camera", tuple(channels_first))
    return ObservationKey(key, space["space"], tuple(shape))


def _action_key(key: str, space: dict[str, Any]) -> ActionKey:
    names = tuple(map(str, space.get("names", ())))
    return ActionKey(key, space["action_type"], int(space["size"]), names)
