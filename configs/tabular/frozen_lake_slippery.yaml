# Slips make each target noisy, so alpha has to shrink for the values to settle.
env: frozen_lake
slippery: true
episodes: 15_000
gamma: 0.99
alpha: 0.5
alpha_decay: 0.01
epsilon_end: 0.2
epsilon_decay: 0.0005
