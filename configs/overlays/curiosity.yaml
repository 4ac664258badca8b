# With curiosity, on another game than ours. What is novel keeps changing and the reward comes late,
# so the networks must follow quickly, and forget what no longer holds.
learning_rate: 3e-3
gamma: 0.97
td_lambda: 0.9
double_q: true
weight_decay: 0.3
full_decay_updates: null
coarse_fraction: 0.17
average_growth: 0
max_exploration_steps: null
exploration_final_eps: 0.05
