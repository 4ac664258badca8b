# `arguments` and `total_timesteps` are RL Baselines3 Zoo's, from its hyperparams/dqn.yml.
env: Acrobot-v1
total_timesteps: 100_000
eval_freq: 10_000
n_eval_episodes: 10
n_final_episodes: 100
threads: {gdqn: 1, sb3_dqn: 1}
arguments:
  learning_rate: 6.3e-4
  batch_size: 128
  buffer_size: 50_000
  learning_starts: 0
  gamma: 0.99
  target_update_interval: 250
  train_freq: 4
  # The Zoo writes -1: as many as `train_freq`.
  gradient_steps: 4
  exploration_fraction: 0.12
  exploration_final_eps: 0.1
  net_arch: [256, 256]
