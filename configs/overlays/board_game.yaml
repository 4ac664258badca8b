# With self_play: board_game. Tactics are many rare patterns: they take a deeper network, and
# many different positions, each of which is replayed only twice.
net_arch: [256, 128, 128]
optimizer: muon
learning_rate: 3e-3
final_learning_rate: 0
batch_size: 512
train_freq: 256
target_update_interval: 64
gamma: 0.95
td_lambda: 0.7
double_q: true
max_exploration_steps: null
exploration_final_eps: 0.4
weight_decay: 0.1
input_decay: 0
full_decay_updates: null
average_growth: 0
normalize_observations: false
detect_time_limit: false
