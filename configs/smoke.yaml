# A run of a few seconds, to check that everything works. It does not make a good agent.
n_envs: 16
n_parallel: 1
total_timesteps: 4_000
learning_starts: 500
eval_freq: 2_000
n_eval_episodes: 16
n_final_episodes: 16
