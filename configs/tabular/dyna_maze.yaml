# Sutton and Barto, figure 8.2.
env: dyna_maze
algo: dyna_q
planning_steps: 50
episodes: 50
gamma: 0.95
alpha: 0.1
alpha_decay: 0
epsilon_start: 0.1
epsilon_end: 0.1
curve: steps
window: 1
