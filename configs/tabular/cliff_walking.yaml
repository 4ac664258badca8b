# Sutton and Barto, example 6.6.
env: cliff_walking
episodes: 500
gamma: 1.0
alpha: 0.5
alpha_decay: 0
epsilon_start: 0.1
epsilon_end: 0.1
curve: reward
window: 10
