algorithm: sb3_ppo
n_parallel: 2
n_envs: 160
total_timesteps: 240_000
eval_freq: 40_000
final_learning_rate: 0
arguments:
  learning_rate: 5.6e-3
  n_steps: 16
  batch_size: 768
  n_epochs: 7
  gamma: 0.989
  gae_lambda: 0.76
  ent_coef: 0.001
  clip_range: 0.17
  policy_kwargs: {net_arch: [80, 80], optimizer_kwargs: {fused: true, eps: 1e-5}}
