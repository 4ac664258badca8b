"""Action keys, and the branches that they become: one per discrete key and per continuous axis."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# What `set_action` receives.
Action = dict[str, int | list[float]]


class Branch(NamedTuple):
    """One choice that an agent makes at every decision."""

    name: str
    # What the game is sent for each choice, and what people are shown.
    values: list[float] | list[int]
    labels: list[str]


@dataclass(frozen=True)
class ActionKey:
    key: str
    kind: Literal["discrete", "continuous"]
    # The number of values of a discrete key, or of axes of a continuous one.
    size: int
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in ("discrete", "continuous") or self.size < 1:
            raise ValueError(f"not an action key: {self}")

    def choice_count(self, bins: int) -> int:
        """Over all its branches. A discrete key of size 1 is a button, which is 0 or 1."""
        return max(self.size, 2) if self.kind == "discrete" else self.size * bins

    def branches(self, bins: int) -> list[Branch]:
        if self.kind == "discrete":
            values = list(range(self.choice_count(bins)))
            labels = self.names if len(self.names) == len(values) else values
            return [Branch(self.key, values, [str(label) for label in labels])]
        levels = [2 * index / (bins - 1) - 1 for index in range(bins)]
        shown = [f"{level:.3g}" for level in levels]
        if self.size == 1:
            return [Branch(self.key, levels, shown)]
        return [Branch(f"{self.key}[{axis}]", levels, shown) for axis in range(self.size)]
