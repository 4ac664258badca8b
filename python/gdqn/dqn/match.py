"""Matches between two players, each of which has an actor for the behaviours that it plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdqn.bridge.decisions import Ending, Games
from gdqn.dqn.actor import Actor
from gdqn.dqn.evaluation import HORIZON, Evaluation
from gdqn.dqn.lineup import Lineup, RandomOpening
from gdqn.dqn.scoresheet import Scoresheet, is_win
from gdqn.errors import GdqnError

# An episode opens with up to this many random decisions an agent, and this share of its length.
LONGEST_OPENING, OPENING_SHARE = 2, 0.3
LARGEST_TEAM = 16

Player = Mapping[str, Actor]


class Leg(NamedTuple):
    """The episodes of one player on one side, and those of its opponent on the other."""

    behavior: str
    endings: list[Ending]
    other_behavior: str
    other_endings: list[Ending]
    cost: int

    @property
    def points(self) -> float:
        """The player's mean result, where a win counts 1 and a draw a half."""
        wins, losses = (np.mean([*map(is_win, x)]) for x in (self.endings, self.other_endings))
        return float(1 + wins - losses) / 2

    def reversed(self) -> Leg:
        return Leg(self.other_behavior, self.other_endings, self.behavior, self.endings, self.cost)


@dataclass
class Referee:
    """Two behaviours are the two sides. The agents of one behaviour take sides in turn, in the
    scene's order and a team at a time."""

    games: Games
    # None until a first episode has shown what suits the game.
    opening: int | None = None
    # None until an episode with a winner has shown it.
    team_size: int | None = None

    def __post_init__(self) -> None:
        counts = self.games.agent_counts
        if len(counts) > 2:
            raise GdqnError(
                f"A match has two sides, and the game has {len(counts)} behaviours: "
                f"{', '.join(counts)}. Give each side's agents one behaviour."
            )
        if len(counts) == 1 and sum(counts.values()) % 2:
            raise GdqnError(
                f"A match needs two sides of equal size, and the game has {sum(counts.values())} "
                "agent(s). Use a scene in which agents play both sides."
            )

    def play(
        self,
        player: Player,
        opponent: Player,
        episodes: int,
        seed: int,
        horizon: int = HORIZON,
    ) -> list[Leg]:
        """A leg on each side that the two can fill. The player has about `episodes` in all."""
        sides = self._sides_for(player, opponent)
        if self.opening is None or self.team_size is None:
            self._watch({**opponent, **player}, seed, horizon)
        player, opponent = self._opened(player, seed), self._opened(opponent, seed)
        each = -(-episodes // len(sides))
        legs = []
        for side in sides:
            first, second = (opponent, player) if side else (player, opponent)
            leg = self._play_leg(first, second, each, seed + side, horizon)
            legs.append(leg.reversed() if side else leg)
        return legs

    def _sides_for(self, player: Player, opponent: Player) -> list[int]:
        names = list(self.games.agent_counts)
        roles = [(names[0], names[-1]), (names[-1], names[0])]
        sides = [n for n, (own, other) in enumerate(roles) if own in player and other in opponent]
        if not sides:
            raise GdqnError(
                f"Both agents play {', '.join(player)}. Give an opponent that plays the other side."
            )
        return sides

    def _opened(self, player: Player, seed: int) -> Player:
        return {
            name: RandomOpening(player[name], self.opening or 0, [seed, index])
            for index, name in enumerate(self.games.agent_counts)
            if name in player
        }

    def _play_leg(
        self, first: Player, second: Player, episodes: int, seed: int, horizon: int
    ) -> Leg:
        name, *others = self.games.agent_counts
        if others:
            (other,) = others
            actors = {name: first[name], other: second[other]}
            played = Evaluation(self.games, actors, episodes, seed, horizon).play()
            return Leg(name, played.endings(name), other, played.endings(other), played.cost)
        # Whole matches are counted, with the agents of both sides.
        team_size = self.team_size or 1
        episodes = 2 * team_size * -(-episodes // team_size)
        lineup = Lineup([first[name], second[name]], lambda agents: agents // team_size % 2)
        played = Evaluation(self.games, {name: lineup}, episodes, seed, horizon).play()
        by_side: tuple[list[Ending], list[Ending]] = ([], [])
        for ending in played.endings():
            by_side[ending.agent // team_size % 2].append(ending)
        return Leg(name, by_side[0], name, by_side[1], played.cost)

    def _watch(self, actors: Player, seed: int, horizon: int) -> None:
        """One episode of each agent shows how long they are, and who wins together."""
        counts = self.games.agent_counts
        n_agents = max(counts.values())
        in_order = {name: actors[name] for name in counts}
        played = Evaluation(self.games, in_order, n_agents, seed, horizon).play()
        if self.opening is None:
            self.opening = min(int(OPENING_SHARE * played.score().mean_length), LONGEST_OPENING)
        if len(counts) > 1 or n_agents == 2:
            self.team_size = 1
        else:
            winners = [ending.agent for ending in played.endings() if is_win(ending)]
            self.team_size = team_size(np.isin(np.arange(n_agents), winners))


def team_size(has_won: np.ndarray) -> int | None:
    """The most agents in a row that always share a result. None if all have the same one."""
    if has_won.all() or not has_won.any():
        return None
    for size in range(LARGEST_TEAM, 1, -1):
        if len(has_won) % (2 * size) == 0:
            teams = has_won.reshape(-1, size)
            if (teams == teams[:, :1]).all():
                return size
    return 1


def scoresheet_of(legs: Sequence[Leg]) -> Scoresheet:
    """The player's episodes in all of these legs."""
    sheet = Scoresheet({leg.behavior: [] for leg in legs})
    for leg in legs:
        sheet.counted[leg.behavior] += leg.endings
        sheet.cost += leg.cost
    return sheet
