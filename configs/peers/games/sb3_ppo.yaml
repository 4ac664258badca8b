algorithm: sb3_ppo
n_parallel: 2
normalize: {clip_obs: 10}
final_learning_rate: 0
rollout_steps: 1024
arguments:
  learning_rate: 1.5e-3
  batch_size: 256
  n_epochs: 5
  gamma: 0.98
  gae_lambda: 0.9
  policy_kwargs: {net_arch: [64, 64], log_std_init: -0.22, optimizer_kwargs: {fused: true, eps: 1e-5}}
