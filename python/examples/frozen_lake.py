"""Q-learning on FrozenLake, start to finish. Needs only NumPy and Gymnasium."""

import gymnasium as gym
import numpy as np

EPISODES = 10_000
alpha = 0.8  # how far each value moves toward its target
gamma = 0.95  # how much a reward is worth one step earlier

env = gym.make("FrozenLake-v1", is_slippery=False)
env.reset(seed=0)
rng = np.random.default_rng(0)
q = np.zeros((16, 4))  # [state, action]: the discounted reward that we expect to follow


def choose_action(state: int, epsilon: float) -> int:
    if rng.random() < epsilon:
        return int(rng.integers(4))
    # Break ties at random. Plain argmax would answer an empty table with "left" for ever.
    best = np.flatnonzero(q[state] == q[state].max())
    return int(rng.choice(best))


def play_episode(epsilon: float, learning: bool) -> bool:
    """Whether the episode reached the goal."""
    state, _ = env.reset()
    while True:
        action = choose_action(state, epsilon)
        next_state, reward, terminal, truncated, _ = env.step(action)
        if learning:
            # Nothing follows a hole or the goal. After a time limit, the future still counts.
            next_value = 0.0 if terminal else q[next_state].max()
            td_target = float(reward) + gamma * next_value
            td_error = td_target - q[state, action]
            q[state, action] += alpha * td_error
        if terminal or truncated:
            return reward == 1
        state = next_state


for episode in range(EPISODES):
    play_episode(epsilon=max(0.05, 1.0 - 0.005 * episode), learning=True)

successes = [play_episode(epsilon=0.0, learning=False) for _ in range(1_000)]
print("Q-table (left, down, right, up):", q.round(4), sep="\n")
for state, letter in enumerate("SFFFFHFHFFFHHFFG"):
    arrow = "<v>^"[q[state].argmax()] if q[state].any() else "?"
    print(letter if letter in "HG" else arrow, end="\n" if state % 4 == 3 else " ")
print(f"Greedy success: {np.mean(successes):.0%}")
