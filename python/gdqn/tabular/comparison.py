"""Learning curves, and several recipes side by side over many seeds."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdqn.errors import GdqnError, suggest
from gdqn.settings import canonical, parse_overrides
from gdqn.tabular.agents import AGENTS
from gdqn.tabular.config import SB3_NAMES, Config
from gdqn.tabular.exact import Score, exact_score
from gdqn.tabular.problems import Problem
from gdqn.tabular.recipe import Recipe
from gdqn.tabular.training import Training, sampled_score, train

LAST_EPISODES = 50
SAMPLED_EPISODES = 100  # to score a seed where there is no exact answer
CURVE_LABELS = {
    "success": "success (%)",
    "failure": "failure (%)",
    "reward": "reward per episode",
    "steps": "steps per episode",
}


@dataclass(frozen=True, eq=False)
class Trial:
    """One recipe. Each field has a row per seed."""

    curves: np.ndarray
    late: np.ndarray  # the curve's measure over the last episodes, exploring included
    greedy: list[Score]


def measure(training: Training, curve: str) -> np.ndarray:
    """The figure that `curve` names, for each episode."""
    if curve == "reward":
        return training.rewards
    if curve == "steps":
        return training.lengths
    successes = np.nan_to_num(training.successes)
    return 100 * (successes if curve == "success" else 1 - successes)


def window_means(values: np.ndarray, window: int) -> np.ndarray:
    """The mean of each full window."""
    count = len(values) // window
    return np.asarray(values[: count * window].reshape(count, window).mean(axis=1))


def variants(typed: str, load: Callable[[dict[str, Any]], Config]) -> dict[str, Config]:
    """The recipes that `sarsa,dyna_q`, `alpha=0.1,0.5` or `all` stands for, by name."""
    key, _, choices = typed.rpartition("=")
    key = SB3_NAMES.get(canonical(key), canonical(key)) or "algo"
    keys = [name for name in Recipe.model_fields if name not in ("seed", "episodes")]
    if key not in keys:
        raise GdqnError(f"--compare cannot vary '{key}'. {suggest(key, keys)}")
    values = list(AGENTS) if canonical(choices) == "all" else re.split("[,;]", choices)
    recipes = [load(parse_overrides([f"{key}={value}"])) for value in values]
    prefix = "" if key == "algo" else f"{key}="
    return {f"{prefix}{getattr(recipe, key)}": recipe for recipe in recipes}


def run_trial(problem: Problem, config: Config, seeds: int) -> Trial:
    """Trains with `config.seed` and the seeds that follow it."""
    curves, late, greedy = [], [], []
    for seed in range(config.seed, config.seed + seeds):
        training = train(problem.world, config.model_copy(update={"seed": seed}))
        values, policy = measure(training, config.curve), training.q.argmax(axis=1)
        curves.append(window_means(values, config.episodes_per_point))
        late.append(values[-LAST_EPISODES:].mean())
        if problem.mdp:
            greedy.append(exact_score(problem.mdp, policy))
        else:
            greedy.append(sampled_score(problem.world, policy, SAMPLED_EPISODES, seed))
    return Trial(np.array(curves), np.array(late), greedy)
