"""Scoring policies without bias."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from gdqn.bridge.decisions import Decisions, Ending, Games
from gdqn.bridge.declaration import SHARED
from gdqn.bridge.spaces import Observations
from gdqn.bridge.vec_steps import VecEnvGames, branch_sizes_of, checked_choices
from gdqn.dqn.actor import Actor
from gdqn.dqn.heads import Heads
from gdqn.dqn.rollout import Rollout
from gdqn.dqn.scoresheet import Scoresheet, is_win
from gdqn.errors import GdqnError
from gdqn.scoring.quota import Quota
from gdqn.scoring.score import Score

# How many decisions to wait for an episode's end: 22 minutes of play at the usual action repeat.
HORIZON = 10_000
# Fewer episodes than this say too little to end an evaluation early.
MIN_FIRST_ROUND = 16
# After this many rounds without a decision from any agent that is waited for, none will come.
MAX_IDLE_ROUNDS = 20_000
# In a contest, each win comes with a loss. One loser may face this many winners.
FEWEST_WINS, MOST_WINNERS = 4, 3

Policy = Callable[[Observations], np.ndarray]


class Evaluation(Scoresheet):
    """Plays `episodes` episodes of each behaviour."""

    def __init__(
        self,
        games: Games,
        actors: Mapping[str, Actor],
        episodes: int,
        seed: int | None = None,
        horizon: int = HORIZON,
    ) -> None:
        if episodes < 1:
            raise GdqnError(f"A score needs at least one episode, not {episodes}. Ask for more.")
        self._games, self._rollout = games, Rollout(games, actors, seed)
        horizon = max(horizon, games.max_episode_steps or 0)
        self._quotas = {name: Quota(episodes, games.agent_counts[name], horizon) for name in actors}
        super().__init__({name: quota.counted for name, quota in self._quotas.items()})
        self._wins = 0
        self._has_lone_win = False

    @property
    def is_contest(self) -> bool:
        """Whether the agents seem to play against each other."""
        return self._wins >= FEWEST_WINS and not self._has_lone_win

    def rounds(self) -> Iterator[dict[str, Decisions]]:
        """Plays to the end. Only the endings that are scored have `counts` on."""
        idle_rounds = 0
        while idle_rounds < MAX_IDLE_ROUNDS and not all(x.is_met for x in self._quotas.values()):
            reply = self._rollout.play_round()
            self._look_for_contest([ending for part in reply.values() for ending in part.endings])
            idle_rounds += 1
            for name, quota in self._quotas.items():
                self.cost += len(reply[name].agents)
                if quota.see(reply[name], self._rollout.episodes[name]):
                    idle_rounds = 0
                if self._games.can_rest:
                    self._rollout.resting[name] = quota.finished_agents()
            yield reply

    def play(self, is_enough: Callable[[Score], bool] | None = None) -> Evaluation:
        """`is_enough` sees the score of every agent's first episode, and may settle for it."""
        (name, quota), *others = self._quotas.items()
        n_agents = self._games.agent_counts[name]
        may_stop = is_enough is not None and not others and n_agents >= MIN_FIRST_ROUND
        firsts: dict[int, Ending] = {}
        for reply in self.rounds():
            if not (may_stop and is_enough):
                continue
            for ending in reply[name].endings:
                if ending.counts:
                    firsts.setdefault(ending.agent, ending)
            may_stop = len(firsts) < n_agents
            if not may_stop and is_enough(Score.of([x.info for x in firsts.values()])):
                quota.counted[:] = firsts.values()
                break
        return self

    def _look_for_contest(self, endings: list[Ending]) -> None:
        if self._has_lone_win:
            return
        wins = sum(map(is_win, endings))
        self._wins += wins
        self._has_lone_win = wins > MOST_WINNERS * (len(endings) - wins)


def evaluate(env: VecEnv, policy: Policy, episodes: int, seed: int | None = None) -> Score:
    """Scores a function from a batch of observations to actions."""
    actor = _actor_for(policy, env)
    return Evaluation(VecEnvGames(env), {SHARED: actor}, episodes, seed).play().score()


def _actor_for(policy: Any, env: VecEnv) -> Actor:
    sizes = branch_sizes_of(env)
    owner = getattr(policy, "__self__", None)
    metadata, layout = getattr(owner, "metadata", None), getattr(env, "layout", None)
    if (
        metadata
        and layout
        and layout.axis_choices
        and metadata.layout.action_bins != layout.action_bins
    ):
        bins = metadata.layout.action_bins
        raise GdqnError(
            f"The model has {bins} steps an axis. Open the game with action_bins={bins}."
        )
    if hasattr(owner, "greedy_actor") and policy == getattr(owner, "greedy", None):
        return owner.greedy_actor(sizes)  # type: ignore[union-attr]
    heads = Heads(sizes, is_joint=False)
    return Actor(heads, lambda x: heads.preferring(checked_choices(policy(x.observations), env)))
