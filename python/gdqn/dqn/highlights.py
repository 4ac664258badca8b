"""The stored steps that led to a rare reward.

A few lucky episodes are lost among thousands of others, and Q-learning takes long to pick them up.
A curious run therefore treats them as demonstrations, which is called self-imitation.
"""

import numpy as np

from gdqn.dqn.replay import Replay

# A reward is rare if it is this many standard deviations above the mean.
RARITY = 5
# So many such rewards are followed back, each for at most so many decisions.
MOST_REWARDS, MOST_STEPS = 30, 200


def highlights(replay: Replay, rng: np.random.Generator) -> np.ndarray:
    """Their rows, less those whose action was a random one."""
    steps, rows = replay.steps, replay.complete_rows()
    rewards = steps.rewards[rows]
    rows = rng.permutation(rows[rewards > rewards.mean() + RARITY * rewards.std()])[:MOST_REWARDS]
    paths = [rows]
    while len(rows) and len(paths) < MOST_STEPS:
        earlier = steps.previous[rows]
        rows = earlier[(earlier != rows) & (steps.next[earlier] == rows)]
        paths.append(rows)
    found = np.concatenate(paths)
    return found[~steps.explored[found]]
