"""Following one agent through an episode, a decision at a time."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np
from rich.console import RenderableType

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.spaces import Observations, take
from gdqn.dqn.actor import Actor
from gdqn.dqn.rollout import Rollout
from gdqn.inspector import survey, terminal
from gdqn.inspector.episodes import value_after
from gdqn.inspector.inputs import flat_inputs, stacked
from gdqn.inspector.subject import Subject
from gdqn.scoring.score import outcome_of

# Given the greedy choice on each branch and the mask, returns the choices to take.
Chooser = Callable[[np.ndarray, np.ndarray | None], np.ndarray]


class Quit(Exception):
    """Ends the walk. A chooser raises it to stop before the episode does."""


class Walk:
    """Follows the first agent of a behaviour to decide, for `steps` decisions or to its ending."""

    def __init__(
        self,
        subjects: Sequence[Subject],
        steps: int | None,
        show: Callable[[RenderableType], None],
        choose: Chooser = lambda greedy, _mask: greedy,
    ) -> None:
        self.observations: list[Observations] = []
        self.masks: list[np.ndarray] = []
        self._subjects, self._steps, self._show, self._choose = subjects, steps, show, choose
        self._player = subjects[0]
        self._agent: int | None = None
        self._total_reward = 0.0

    def play(self, fleet: Fleet, actors: Mapping[str, Actor], name: str) -> None:
        self._fleet, self._behavior = fleet, name
        follower = Actor(self._player.heads, self._values, self._player.layout)
        rollout = Rollout(fleet, {**actors, name: follower}, fleet.options.seed)
        with suppress(Quit):
            while True:
                self._stop_at_ending(rollout.play_round()[name].endings)

    def _values(self, decisions: Decisions) -> np.ndarray:
        self._stop_at_ending(decisions.endings)
        values = self._player.q_values(decisions.observations, decisions.masks)
        if self._agent is None:
            self._agent = decisions.agents.item(0)
        for row in np.flatnonzero(decisions.agents == self._agent):
            if self.observations:
                self._show_result(decisions.rewards[row], values[row].max())
                if len(self.observations) == self._steps:
                    raise Quit
                self._show("")
            mask = None if decisions.masks is None else decisions.masks[row]
            choices = self._decide(take(decisions.observations, row), mask)
            values[row] = self._player.heads.preferring(choices[None])
        return values

    def _decide(self, observation: Observations, mask: np.ndarray | None) -> np.ndarray:
        player, step = self._player, len(self.observations)
        seen, masks = stacked([observation]), None if mask is None else mask[None]
        q = np.concatenate([x.q_values(seen, masks) for x in self._subjects])
        title, *parts = terminal.decision(f"Step {step + 1}", flat_inputs(seen)[0], q, player)
        greedy = player.heads.best(q[:1])[0]
        assert self._agent is not None
        if board := survey.text_board(self._fleet, self._behavior, self._agent, greedy):
            parts = [terminal.board_text(board), "", *parts]
        self.observations.append(observation)
        self.masks += [] if mask is None else [mask]
        for part in (title, *parts, ""):
            self._show(part)
        choices = self._choose(greedy, mask)
        self._taken = player.heads.outputs(choices[None])[0]
        self._taken_value = float(player.outputs(seen)[0, self._taken].mean())
        self._best_value = float(q[0].max())
        return choices

    def _stop_at_ending(self, endings: list[Ending]) -> None:
        for ending in endings:
            if ending.agent == self._agent:
                length, total = len(self.observations), self._total_reward + ending.reward
                next_value = value_after(ending, self._player, length, self._best_value)
                words = f" The episode ends: {outcome_of(ending.info)}, total reward {total:.3f}."
                self._show_result(ending.reward, next_value, words)
                raise Quit

    def _show_result(self, reward: float, next_value: float, more: str = "") -> None:
        assert self._player.model
        self._total_reward += reward
        td_error = reward + self._player.model.gamma * next_value - self._taken_value
        action = self._player.name_of(self._taken)
        text = f"Took {action}: reward {reward:.3f}, TD error {td_error:+.3f}.{more}"
        self._show(terminal.plain(text))
