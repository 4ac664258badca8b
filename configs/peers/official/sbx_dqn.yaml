algorithm: sbx_dqn
n_parallel: 2
total_timesteps: 32_000
eval_freq: 4_000
final_learning_rate: 1e-4
arguments:
  learning_rate: 3e-3
  batch_size: 128
  gamma: 0.9
  train_freq: 8
  gradient_steps: 8
  n_steps: 3
  tau: 0.2
  target_update_interval: 32
  learning_starts: 500
  buffer_size: 100_000
  exploration_fraction: 0.075
  exploration_final_eps: 0.02
  policy_kwargs: {net_arch: [64, 64]}
