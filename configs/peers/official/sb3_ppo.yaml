algorithm: sb3_ppo
n_parallel: 2
total_timesteps: 48_000
eval_freq: 8_000
arguments:
  learning_rate: 2.8e-3
  n_steps: 48
  batch_size: 384
  n_epochs: 8
  gamma: 0.92
  gae_lambda: 0.75
  ent_coef: 0.005
  clip_range: 0.13
  policy_kwargs: {net_arch: [80, 80], optimizer_kwargs: {fused: true, eps: 1e-5}}
