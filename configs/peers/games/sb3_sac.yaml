algorithm: sb3_sac
n_parallel: 2
normalize: {clip_obs: 10}
final_learning_rate: 1e-4
rollout_steps: 64
arguments:
  learning_rate: 2e-3
  buffer_size: 300_000
  learning_starts: 1_000
  batch_size: 256
  gradient_steps: 4
  gamma: 0.95
  tau: 0.015
  ent_coef: auto_0.02
  policy_kwargs: {net_arch: [128, 128], optimizer_kwargs: {fused: true}}
