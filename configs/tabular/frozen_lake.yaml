# The classic recipe for the 4x4 lake that is not slippery.
env: frozen_lake
episodes: 10_000
gamma: 0.95
alpha: 0.8
epsilon_start: 1.0
epsilon_end: 0.05
epsilon_decay: 0.005
