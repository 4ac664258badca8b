algorithm: sb3_dqn
n_parallel: 2
total_timesteps: 12_000
eval_freq: 3_000
final_learning_rate: 1e-4
arguments:
  learning_rate: 4e-3
  batch_size: 128
  gamma: 0.8
  train_freq: 2
  gradient_steps: 3
  tau: 0.26
  target_update_interval: 32
  learning_starts: 300
  buffer_size: 100_000
  exploration_fraction: 0.06
  exploration_final_eps: 0.03
  policy_kwargs: {net_arch: [80, 80], optimizer_kwargs: {fused: true}}
