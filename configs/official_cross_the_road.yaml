# For the CrossTheRoad of godot_rl_agents_examples: stops at its tutorial's mean reward.
#   gdqn train official_cross_the_road --env-path CrossTheRoad.x86_64
total_timesteps: 20_000
stop_mean_reward: 1.5
learning_rate: 2.5e-3
final_learning_rate: 2e-4
learning_starts: 300
batch_size: 128
train_freq: 6
gamma: 0.8
n_steps: 1
td_lambda: null
double_q: true
dueling: false
weight_decay: 0
input_decay: 0
average_updates: 30
average_growth: 0
tau: 0.2
exploration_fraction: 0.05
exploration_final_eps: 0.03
net_arch: [64, 64]
device: cpu
eval_freq: 6_000
n_eval_episodes: 256
n_final_episodes: 256
