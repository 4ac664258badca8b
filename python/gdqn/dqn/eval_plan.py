"""When to evaluate and on how many episodes, with `auto` settled by how long episodes are."""

from dataclasses import dataclass

from gdqn.dqn.config import TrainConfig
from gdqn.dqn.evaluation import Score

# Under `auto`: evaluations a run, their size in transitions, and bounds on their episodes.
EVALUATIONS = 10
PERIODIC_TRANSITIONS, FINAL_TRANSITIONS = 4_000, 16_000
FEWEST_FINAL_EPISODES, MOST_EPISODES = 30, 2_000
# Under `auto`, training gets at least this many transitions for each that evaluation takes.
TRAINING_SHARE = 3


@dataclass
class EvaluationPlan:
    config: TrainConfig
    n_agents: int
    # The mean length of the latest episodes, in steps.
    episode_length: float = 100.0

    def see(self, score: Score | None) -> None:
        if score:
            self.episode_length = score.mean_length

    def interval(self) -> int:
        """The transitions to train for before the next evaluation."""
        if isinstance(self.config.eval_freq, int):
            return self.config.eval_freq
        cost = max(self.periodic_episodes(), self.n_agents) * self.episode_length
        return max(self.config.total_timesteps // EVALUATIONS, round(TRAINING_SHARE * cost))

    def periodic_episodes(self) -> int:
        return self._episodes(self.config.n_eval_episodes, PERIODIC_TRANSITIONS, self.n_agents)

    def final_episodes(self) -> int:
        fewest = max(self.n_agents, FEWEST_FINAL_EPISODES)
        return self._episodes(self.config.n_final_episodes, FINAL_TRANSITIONS, fewest)

    def _episodes(self, setting: int | str, transitions: int, fewest: int) -> int:
        if isinstance(setting, int):
            return setting
        return max(fewest, min(round(transitions / self.episode_length), MOST_EPISODES))
