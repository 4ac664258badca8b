algorithm: sbx_dqn
n_parallel: 2
total_timesteps: 16_000
eval_freq: 4_000
final_learning_rate: 1e-4
arguments:
  learning_rate: 4e-3
  batch_size: 128
  gamma: 0.86
  train_freq: 8
  gradient_steps: 12
  n_steps: 2
  tau: 0.28
  target_update_interval: 32
  learning_starts: 500
  buffer_size: 100_000
  exploration_fraction: 0.09
  exploration_final_eps: 0.02
  policy_kwargs: {net_arch: [80, 80]}
