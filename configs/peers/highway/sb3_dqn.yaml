algorithm: sb3_dqn
n_parallel: 2
n_envs: 256
total_timesteps: 200_000
eval_freq: 40_000
final_learning_rate: 0
arguments:
  learning_rate: 4e-3
  batch_size: 448
  gamma: 0.98
  train_freq: 1
  gradient_steps: 3
  tau: 0.45
  target_update_interval: 256
  learning_starts: 2_000
  buffer_size: 300_000
  exploration_fraction: 0.05
  exploration_final_eps: 0.01
  policy_kwargs: {net_arch: [64, 64], optimizer_kwargs: {fused: true}}
