# With --from or --demos the agent can play from the start, and random actions would waste that.
exploration_initial_eps: 0.1
coarse_fraction: 0
