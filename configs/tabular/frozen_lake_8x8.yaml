# A random walk seldom crosses this lake. High first values send the agent to what it has not tried.
env: frozen_lake_8x8
episodes: 5_000
gamma: 0.95
alpha: 0.8
initial_q: 1.0
