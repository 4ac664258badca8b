# With self_play: board_game. Tactics take a larger network, and many different positions.
net_arch: [256, 128, 128]
exploration_final_eps: 0.4
td_lambda: 0.7
train_freq: 128
target_update_interval: 64
weight_decay: 0.1
input_decay: 0
detect_time_limit: false
