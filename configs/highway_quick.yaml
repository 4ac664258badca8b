# Stops at the first evaluation with 99% success. highway.yaml takes longer, and ends higher.
level: highway
total_timesteps: 160_000
stop_success_rate: 0.99
learning_rate: 8e-3
train_freq: 96
gamma: 0.98
average_updates: 30
tau: 0.3
exploration_fraction: 0.06
eval_freq: 40_000
n_eval_episodes: 1_000
n_final_episodes: 1_000
