# Aims at Q* in every reachable state, which `gdqn truth` checks. Winning alone takes far less.
level: tiny
n_envs: 256
total_timesteps: 1_000_000
learning_rate: 3e-3
final_learning_rate: 0
buffer_size: 1_000_000
learning_starts: 5_000
batch_size: 256
train_freq: 128
gamma: 0.9
# Longer returns would count the explorer's crashes against the action before them.
n_steps: 1
double_q: true
tau: 0.1
target_update_interval: 256
exploration_fraction: 0.1
# A good player never meets most states, so the agent keeps exploring.
exploration_final_eps: 0.7
net_arch: [128, 128]
normalize_observations: true
device: cpu
eval_freq: 100_000
n_eval_episodes: 1_000
n_final_episodes: 2_000
