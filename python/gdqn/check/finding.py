"""One thing that is, or may be, wrong with a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Level = Literal["fault", "warning"]
LISTED_NAMES = 6


@dataclass(frozen=True)
class Finding:
    # docs/check.md lists the codes.
    code: str
    # A fault is shown by the play so far. A warning could also have a harmless cause.
    level: Level
    message: str
    remedy: str
    # None in a game with one behaviour, and for what concerns the whole game.
    behavior: str | None = None

    def __str__(self) -> str:
        whose = f" in '{self.behavior}'" if self.behavior else ""
        return f"{self.level.capitalize()}{whose}: {self.message}\n  {self.remedy}"


def fault_if(is_certain: bool) -> Level:
    return "fault" if is_certain else "warning"


def listed(names: Sequence[str]) -> str:
    more = len(names) - LISTED_NAMES
    return ", ".join(names[:LISTED_NAMES]) + (f" and {more:,} more" if more > 0 else "")
