# `arguments` and `total_timesteps` are RL Baselines3 Zoo's, from its hyperparams/dqn.yml.
env: CartPole-v1
total_timesteps: 50_000
eval_freq: 5_000
n_eval_episodes: 10
n_final_episodes: 100
threads: {gdqn: 1, sb3_dqn: 1}
arguments:
  learning_rate: 2.3e-3
  batch_size: 64
  buffer_size: 100_000
  learning_starts: 1_000
  gamma: 0.99
  target_update_interval: 10
  train_freq: 256
  gradient_steps: 128
  exploration_fraction: 0.16
  exploration_final_eps: 0.04
  net_arch: [256, 256]
