algorithm: sbx_dqn
n_parallel: 2
n_envs: 256
total_timesteps: 120_000
eval_freq: 20_000
final_learning_rate: 0
arguments:
  learning_rate: 6.5e-3
  batch_size: 704
  gamma: 0.965
  train_freq: 1
  gradient_steps: 5
  n_steps: 2
  tau: 0.55
  target_update_interval: 256
  learning_starts: 2_000
  buffer_size: 300_000
  exploration_fraction: 0.033
  exploration_final_eps: 0.014
  policy_kwargs: {net_arch: [80, 80]}
