level: rush_hour
n_envs: 256
total_timesteps: 4_000_000
learning_rate: 2e-3
final_learning_rate: 0
buffer_size: 500_000
learning_starts: 2_000
batch_size: 256
train_freq: 128
gamma: 0.997
# An agent in a hurry lets itself be boxed in, so here waiting costs little.
rewards: {step: -0.001}
n_steps: 3
double_q: true
average_updates: 300
huber_delta: 10
tau: 0.1
target_update_interval: 256
exploration_fraction: 0.02
exploration_final_eps: 0.015
net_arch: [128, 128]
device: cpu
eval_freq: 1_000_000
n_eval_episodes: 3_000
n_final_episodes: 2_000
