"""When to evaluate, on how many episodes, and how long to wait for one to end."""

from dataclasses import dataclass

from gdqn.dqn.config import TrainConfig
from gdqn.dqn.evaluation import HORIZON
from gdqn.dqn.history import History

# Under `auto`: evaluations a run, their size in transitions, and bounds on their episodes.
EVALUATIONS = 10
PERIODIC_TRANSITIONS, FINAL_TRANSITIONS = 4_000, 16_000
FEWEST_FINAL_EPISODES, MOST_EPISODES = 30, 2_000
# Under `auto`, training gets at least this many transitions for each that evaluation takes.
TRAINING_SHARE = 3
# The decisions that a periodic evaluation waits for, at least, and in a game with no endings.
SHORT_HORIZON, ENDLESS_HORIZON = 2_000, 1_000


@dataclass(frozen=True)
class EvaluationPlan:
    """All of it follows from counts, never from the clock, so a config repeats its run."""

    config: TrainConfig
    n_agents: int
    history: History

    def interval(self) -> int:
        """The transitions to train for before the next evaluation."""
        if isinstance(self.config.eval_freq, int):
            return self.config.eval_freq
        cost = max(self.periodic_episodes(), self.n_agents) * self.history.episode_length
        return max(self.config.total_timesteps // EVALUATIONS, round(TRAINING_SHARE * cost))

    def may_interrupt(self, has_seen_ending: bool, longest_running: int) -> bool:
        """An evaluation resets the game, so training must first get to see an episode end."""
        is_fixed = isinstance(self.config.eval_freq, int)
        return is_fixed or has_seen_ending or self.history.is_endless or longest_running > HORIZON

    def periodic_episodes(self) -> int:
        return self._episodes(self.config.n_eval_episodes, PERIODIC_TRANSITIONS, self.n_agents)

    def final_episodes(self) -> int:
        fewest = max(self.n_agents, FEWEST_FINAL_EPISODES)
        return self._episodes(self.config.n_final_episodes, FINAL_TRANSITIONS, fewest)

    def periodic_horizon(self) -> int:
        if not self.history.longest_episode:
            return self.final_horizon()
        return max(SHORT_HORIZON, 2 * self.history.longest_episode)

    def final_horizon(self) -> int:
        if self.history.is_endless:
            return ENDLESS_HORIZON
        return max(HORIZON, 2 * self.history.longest_episode)

    def _episodes(self, setting: int | str, transitions: int, fewest: int) -> int:
        if isinstance(setting, int):
            return setting
        return max(fewest, min(round(transitions / self.history.episode_length), MOST_EPISODES))
