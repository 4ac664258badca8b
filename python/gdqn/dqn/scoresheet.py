"""The episodes that count in a score, by behaviour."""

from dataclasses import asdict
from typing import Any

from gdqn.bridge.decisions import Ending
from gdqn.errors import GdqnError
from gdqn.scoring.score import Score


class Scoresheet:
    def __init__(self, counted: dict[str, list[Ending]]) -> None:
        self.counted = counted
        # The decisions that playing them has taken.
        self.cost = 0

    def endings(self, name: str | None = None) -> list[Ending]:
        """Those of one behaviour, or of all."""
        lists = [self.counted[name]] if name else self.counted.values()
        endings = [ending for own in lists for ending in own]
        if not endings:
            raise GdqnError(
                f"No agent{f' of {name!r}' if name else ''} played an episode. Check that the game "
                "spawns one, and that it is asked for decisions."
            )
        return endings

    def score(self, name: str | None = None) -> Score:
        return Score.of([ending.info for ending in self.endings(name)])

    def scores(self) -> dict[str, Score]:
        return {name: self.score(name) for name in self.counted}

    def summary(self, name: str | None = None) -> dict[str, Any]:
        """The keys of `gdqn eval --json`: of one behaviour or of all together, and of each."""
        values = asdict(self.score(name))
        if len(self.counted) > 1:
            values["behaviors"] = {key: asdict(score) for key, score in self.scores().items()}
        return values


def is_win(ending: Ending) -> bool:
    """A success, or in a game that sends none, an episode that earned more than it lost."""
    earned = ending.info["episode"]["r"] if "episode" in ending.info else ending.reward
    return bool(ending.info.get("is_success", earned > 0))
