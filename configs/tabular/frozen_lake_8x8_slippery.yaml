# High first values do the exploring, and a shrinking alpha averages out the slips.
env: frozen_lake_8x8
slippery: true
episodes: 15_000
gamma: 0.99
alpha: 0.5
alpha_decay: 0.02
initial_q: 1.0
epsilon_end: 0.15
