# A cautious start for a Gymnasium environment that has no file of its own here.
episodes: 5_000
gamma: 0.99
alpha: 0.3
alpha_decay: 0.005
epsilon_decay: 0.001
curve: reward
