algorithm: sb3_ppo
n_parallel: 2
total_timesteps: 64_000
eval_freq: 8_000
arguments:
  learning_rate: 2e-3
  n_steps: 64
  batch_size: 256
  n_epochs: 8
  gamma: 0.9
  gae_lambda: 0.8
  ent_coef: 0.005
  policy_kwargs: {net_arch: [64, 64], optimizer_kwargs: {fused: true, eps: 1e-5}}
