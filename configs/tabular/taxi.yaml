# Nothing in a ride is left to chance, so each target can be taken in full.
env: taxi
episodes: 20_000
gamma: 0.99
alpha: 1.0
epsilon_end: 0.1
curve: reward
