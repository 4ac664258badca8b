algorithm: sbx_dqn
n_parallel: 2
n_envs: 256
total_timesteps: 240_000
eval_freq: 40_000
final_learning_rate: 0
arguments:
  learning_rate: 6e-3
  batch_size: 512
  gamma: 0.95
  train_freq: 1
  gradient_steps: 3
  n_steps: 3
  tau: 0.5
  target_update_interval: 256
  learning_starts: 2_000
  buffer_size: 300_000
  exploration_fraction: 0.05
  exploration_final_eps: 0.01
  policy_kwargs: {net_arch: [64, 64]}
