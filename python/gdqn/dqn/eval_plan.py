"""When to evaluate, on how many episodes, and how long to wait for one to end."""

from dataclasses import dataclass

from gdqn.dqn.config import TrainConfig
from gdqn.dqn.evaluation import HORIZON
from gdqn.dqn.history import History
from gdqn.dqn.league import LEGS_A_SNAPSHOT
from gdqn.dqn.length import FEWEST_STEPS, Length

# Under `auto`, evaluation gets this share of a run's transitions: up to this many periodic ones,
# and the final one, each with a share of its own.
EVALUATION_SHARE, EVALUATIONS = 0.1, 8
PERIODIC_SHARE, FINAL_SHARE = 0.0075, 0.03
FEWEST_FINAL_EPISODES, MOST_EPISODES = 30, 2_000
# Self-play takes up to this many snapshots, and spends this share of training on their matches.
SNAPSHOTS, MATCH_SHARE, MOST_MATCH_EPISODES = 16, 0.2, 1_000
# An evaluation waits at least this many decisions for an episode's end, and only this many in a
# game with no endings.
SHORT_HORIZON = 1_000
# So many transitions take seconds, and are not worth cutting an episode short for.
CHEAP_WAIT = 40_000
# Where steps pay more than endings, the final evaluation stops waiting after this share of the
# run, though never within this many decisions.
CUT_SHARE, SHORTEST_CUT = 0.07, 100


@dataclass(frozen=True)
class EvaluationPlan:
    """Without `minutes`, all of it follows from counts, so a config repeats its run."""

    config: TrainConfig
    # Those of each behaviour.
    agent_counts: list[int]
    history: History
    length: Length

    def is_due(self, since: int, has_seen_ending: bool) -> bool:
        """Whether to evaluate now, having trained from timestep `since`."""
        config, history = self.config, self.history
        trained = history.timesteps - max(since, history.first_timestep + config.learning_starts)
        if isinstance(config.eval_freq, int):
            return trained >= config.eval_freq
        # An evaluation resets the game, so training must first get to see an episode end.
        if not (has_seen_ending or history.is_endless):
            return False
        steps, cost = self.length.expected_steps(), self._periodic_cost()
        if config.self_play:
            return trained >= max(steps / SNAPSHOTS, cost / MATCH_SHARE)
        if trained < max(steps / EVALUATIONS, cost / EVALUATION_SHARE):
            return False
        return config.stop_rule.has_target or self._fits_share(steps, more=cost)

    def can_afford_comparison(self) -> bool:
        """Whether the last model can be scored against the best, before the final evaluation."""
        return self._fits_share(self._budgeted_steps())

    def closing_cost(self, has_rival: bool) -> float:
        """The transitions of the final evaluation, and of the comparison that may come before."""
        return (
            self._cost(self.final_episodes(), self.final_horizon())
            + has_rival * self._periodic_cost()
        )

    def periodic_episodes(self) -> int:
        most = MOST_MATCH_EPISODES if self.config.self_play else MOST_EPISODES
        return self._episodes(self.config.n_eval_episodes, PERIODIC_SHARE, 1, most)

    def final_episodes(self) -> int:
        fewest = 1 if self.history.is_endless else FEWEST_FINAL_EPISODES
        return self._episodes(self.config.n_final_episodes, FINAL_SHARE, fewest, MOST_EPISODES)

    def periodic_horizon(self) -> int:
        if not self.history.longest_episode:
            return self.whole_horizon()
        return max(SHORT_HORIZON, 2 * self.history.longest_episode)

    def final_horizon(self) -> int:
        config, history = self.config, self.history
        has_company = len(self.agent_counts) > 1 or history.is_contest or config.self_play
        if config.n_final_episodes != "auto" or has_company or not history.is_paid_on_the_way:
            return self.whole_horizon()
        affordable = round(CUT_SHARE * self._budgeted_steps() / sum(self.agent_counts))
        return min(max(affordable, SHORTEST_CUT), self.whole_horizon())

    def whole_horizon(self) -> int:
        """An agent that has learned to survive may never end an episode."""
        history = self.history
        if history.is_endless:
            return SHORT_HORIZON
        horizon = HORIZON
        if self.config.n_final_episodes == "auto":
            transitions = max(FINAL_SHARE * self.length.expected_steps(), CHEAP_WAIT)
            horizon = min(round(transitions / sum(self.agent_counts)), HORIZON)
        return max(horizon, SHORT_HORIZON, 2 * history.longest_episode)

    def _fits_share(self, training_steps: float, more: float = 0) -> bool:
        """Whether the past and the closing evaluations, and `more` transitions, keep to it."""
        needed = self.history.evaluation_steps + more + self.closing_cost(has_rival=True)
        return needed <= EVALUATION_SHARE * (training_steps + needed)

    def _budgeted_steps(self) -> float:
        """A very short run may evaluate as much as the shortest that has no budget."""
        return max(self.length.expected_steps(), FEWEST_STEPS)

    def _periodic_cost(self) -> float:
        matches = len(self.agent_counts) if len(self.agent_counts) > 1 else 0
        matches = matches or 2 * self.history.is_contest
        matches = LEGS_A_SNAPSHOT - 1 if self.config.self_play else matches
        return (1 + matches) * self._cost(self.periodic_episodes(), self.periodic_horizon())

    def _cost(self, episodes: int, horizon: int) -> float:
        """All agents play on until the slowest has finished."""
        history, n_agents = self.history, sum(self.agent_counts)
        if history.is_endless:
            return n_agents * horizon
        each = -(-episodes // max(min(self.agent_counts), 1))
        outlives_all = history.running_episode > history.longest_episode
        slowest = horizon if outlives_all else max(history.long_episode, history.running_episode)
        if history.is_paid_on_the_way:  # With no random action to end it, a life gets longer.
            slowest = max(slowest, 2 * history.longest_episode)
        return n_agents * ((each - 1) * history.episode_length + min(slowest, horizon))

    def _episodes(self, setting: int | str, share: float, fewest: int, most: int) -> int:
        if isinstance(setting, int):
            return setting
        transitions = share * self.length.expected_steps() / len(self.agent_counts)
        wanted = min(round(transitions / self.history.episode_length), most)
        return max(wanted, fewest, *self.agent_counts)
