"""The settings of one training run."""

from typing import Annotated, Literal

from pydantic import Field

from gdqn.settings import Settings, Spelling

Algorithm = Literal["q_learning", "sarsa", "monte_carlo", "double_q", "dyna_q"]


class Recipe(Settings):
    """The defaults solve the 4x4 FrozenLake that is not slippery."""

    algo: Annotated[Algorithm, Spelling] = "q_learning"
    episodes: int = Field(10_000, ge=1, le=10_000_000)
    seed: int = Field(0, ge=0, lt=2**32)
    gamma: float = Field(0.95, ge=0, le=1)
    alpha: float = Field(0.8, gt=0, le=1)
    alpha_decay: float = Field(0.0, ge=0, le=1)  # 0 keeps alpha constant
    epsilon_start: float = Field(1.0, ge=0, le=1)
    epsilon_end: float = Field(0.05, ge=0, le=1)
    epsilon_decay: float = Field(0.005, ge=0, le=1)  # per episode
    epsilon_schedule: Annotated[Literal["linear", "exponential"], Spelling] = "linear"
    initial_q: float = Field(0.0, ge=-1e9, le=1e9)  # a high value draws the agent to the untried
    planning_steps: int = Field(5, ge=0, le=10_000)  # Dyna-Q only

    def epsilon(self, episode: int) -> float:
        """The chance of a random action in an episode, counted from 0."""
        if self.epsilon_schedule == "linear":
            epsilon = self.epsilon_start - self.epsilon_decay * episode
        else:
            epsilon = self.epsilon_start * (1 - self.epsilon_decay) ** episode
        return max(epsilon, self.epsilon_end)
