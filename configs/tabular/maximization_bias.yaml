# Sutton and Barto, figure 6.5. Going right is the success, so a failure is a turn to the left.
env: maximization_bias
episodes: 300
gamma: 1.0
alpha: 0.1
alpha_decay: 0
epsilon_start: 0.1
epsilon_end: 0.1
curve: failure
window: 1
