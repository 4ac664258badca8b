algorithm: sb3_ppo
n_parallel: 2
n_envs: 256
total_timesteps: 500_000
eval_freq: 40_000
final_learning_rate: 0
arguments:
  learning_rate: 4e-3
  n_steps: 16
  batch_size: 1024
  n_epochs: 6
  gamma: 0.99
  gae_lambda: 0.7
  ent_coef: 0.001
  policy_kwargs: {net_arch: [64, 64], optimizer_kwargs: {fused: true, eps: 1e-5}}
