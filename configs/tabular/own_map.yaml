# The defaults under --map. High first values make the agent search the whole lake, so it needs
# no luck to find a distant goal, and next to no random actions, which would drown it on the way.
env: frozen_lake
map: [SFFFH, HHFFF, FFFHF, FHFFF, FFHFG]
episodes: 20_000
gamma: 0.99
alpha: 1.0
initial_q: 1.0
epsilon_end: 0.0
