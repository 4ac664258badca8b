# The defaults under --map with --slippery.
env: frozen_lake
map: [SFFFF, FFFFF, FFFHF, FHFFF, FFHFG]
slippery: true
episodes: 15_000
gamma: 0.99
alpha: 0.5
alpha_decay: 0.01
initial_q: 1.0
epsilon_end: 0.05
