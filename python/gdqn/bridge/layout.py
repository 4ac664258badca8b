"""What a behaviour observes and does, and how that maps to a Q-network's inputs and outputs.

Keys are sorted everywhere: plugin versions differ in the order in which they send them.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from gdqn.bridge.actions import Action, ActionKey, Branch

# Up to this many combinations of choices, a saved network has an output for each.
MAX_JOINT_ACTIONS = 1024
# Under `action_bins: auto`, an axis gets the finest steps that leave this many joint actions.
FEWEST_BINS, FINER_BINS, MAX_FINE_ACTIONS = 3, (9, 5), 256
MASK_KEY = "action_mask"


@dataclass(frozen=True)
class ObservationKey:
    key: str
    kind: Literal["box", "discrete", "camera"]
    # A discrete key has the shape of its one-hot form.
    shape: tuple[int, ...]

    def __post_init__(self) -> None:
        if self.kind not in ("box", "discrete", "camera") or min(self.shape) < 1:
            raise ValueError(f"not an observation key: {self}")

    @property
    def width(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Layout:
    observations: tuple[ObservationKey, ...]
    action_keys: tuple[ActionKey, ...]
    action_bins: int = FEWEST_BINS
    # The game's own name for each flat input; empty when it gives none.
    given_names: tuple[str, ...] = ()
    # Whether the agents have get_action_mask().
    sends_mask: bool = False
    # The network takes this many observations, each with the action that led to it.
    history: int = 0
    # The action keys as the game lists them.
    declared_order: tuple[str, ...] = field(default=(), compare=False)
    joint_limit: int = field(default=MAX_JOINT_ACTIONS, compare=False)

    @cached_property
    def flat_keys(self) -> list[ObservationKey]:
        return [part for part in self.observations if part.kind != "camera"]

    @cached_property
    def cameras(self) -> list[ObservationKey]:
        return [part for part in self.observations if part.kind == "camera"]

    @cached_property
    def width(self) -> int:
        """The number of flat values in one observation."""
        return sum(part.width for part in self.flat_keys)

    @property
    def input_width(self) -> int:
        """The number of flat values that the network takes."""
        if not self.history:
            return self.width
        return self.history * (self.width + sum(self.branch_sizes))

    @cached_property
    def observation_names(self) -> list[str]:
        if len(self.given_names) == self.width:
            return list(self.given_names)
        return [
            f"{part.key}={index}" if part.kind == "discrete" else f"{part.key}[{index}]"
            for part in self.flat_keys
            for index in range(part.width)
        ]

    @cached_property
    def input_names(self) -> list[str]:
        """`x@t-1` is what `x` was one decision ago."""
        if not self.history:
            return self.observation_names
        names = []
        for age in range(self.history):
            names += [f"{name}@t-{age}" if age else name for name in self.observation_names]
            names += [f"{name}@t-{age + 1}" for name in self.choice_names]
        return names

    @cached_property
    def branches(self) -> list[Branch]:
        return [branch for part in self.action_keys for branch in part.branches(self.action_bins)]

    @cached_property
    def branch_sizes(self) -> tuple[int, ...]:
        return tuple(len(branch.values) for branch in self.branches)

    @property
    def n_actions(self) -> int:
        """The number of joint actions."""
        return math.prod(self.branch_sizes)

    @property
    def has_joint_outputs(self) -> bool:
        return self.n_actions <= self.joint_limit or len(self.branches) == 1

    @cached_property
    def choice_names(self) -> list[str]:
        return [f"{branch.name}={label}" for branch in self.branches for label in branch.labels]

    @cached_property
    def action_names(self) -> list[str]:
        """A name for each output of a saved network."""
        if not self.has_joint_outputs:
            return self.choice_names
        return [self.describe(choices) for choices in self._joint_choices()]

    @cached_property
    def actions(self) -> list[Action]:
        """What `set_action` receives for each output, if the outputs are joint actions."""
        if not self.has_joint_outputs:
            return []
        return [self.action(choices) for choices in self._joint_choices()]

    def action(self, choices: Sequence[int]) -> Action:
        """What `set_action` receives for a choice on each branch."""
        values = (branch.values[n] for branch, n in zip(self.branches, choices, strict=True))
        action: Action = {}
        for part in self.action_keys:
            if part.kind == "discrete":
                action[part.key] = int(next(values))
            else:
                action[part.key] = list(itertools.islice(values, part.size))
        return action

    def describe(self, choices: Sequence[int]) -> str:
        """Such as `jump=yes steer=-1,0`. A lone key's own names need no key before them."""
        labels = (branch.labels[n] for branch, n in zip(self.branches, choices, strict=True))
        first = self.action_keys[0]
        if len(self.branches) == 1 and list(first.names) == self.branches[0].labels:
            return next(labels)
        words = []
        for part in self.action_keys:
            count = 1 if part.kind == "discrete" else part.size
            words.append(f"{part.key}={','.join(itertools.islice(labels, count))}")
        return " ".join(words)

    @cached_property
    def discrete_choices(self) -> np.ndarray:
        """For each choice of each branch, whether it is a discrete key's, which a mask covers."""
        is_discrete = [part.kind == "discrete" for part in self.action_keys]
        counts = [part.choice_count(self.action_bins) for part in self.action_keys]
        return np.repeat(is_discrete, counts)

    @cached_property
    def axis_choices(self) -> list[slice]:
        """For each continuous axis, where its choices are among those of all branches."""
        starts = np.flatnonzero(~self.discrete_choices)[:: self.action_bins]
        return [slice(start, start + self.action_bins) for start in starts.tolist()]

    @cached_property
    def mask_inputs(self) -> slice | None:
        """Where the key `action_mask` is among the flat values."""
        start = 0
        for part in self.flat_keys:
            if part.key == MASK_KEY:
                return slice(start, start + part.width)
            start += part.width
        return None

    @property
    def has_mask(self) -> bool:
        return self.sends_mask or self.mask_inputs is not None

    def summary(self) -> str:
        observed = ", ".join(f"{part.key}{list(part.shape)}" for part in self.observations)
        done = ", ".join(f"{part.key}[{part.size} {part.kind}]" for part in self.action_keys)
        count = f"{self.n_actions} actions"
        if not self.has_joint_outputs:
            count = f"{len(self.branches)} action branches"
        return f"observations {observed}; {count} from {done}"

    def _joint_choices(self) -> Iterator[tuple[int, ...]]:
        return itertools.product(*map(range, self.branch_sizes))


def finest_bins(layouts: Iterable[Layout]) -> int:
    """One number for all of a game's behaviours."""
    continuous = [layout for layout in layouts if layout.axis_choices]
    if not continuous:
        return FEWEST_BINS
    for bins in FINER_BINS:
        if all(replace(x, action_bins=bins).n_actions <= MAX_FINE_ACTIONS for x in continuous):
            return bins
    return FEWEST_BINS
