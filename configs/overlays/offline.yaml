# With --offline. No step is played, so the steps only set the number of updates: 20,000.
total_timesteps: 320_000
train_freq: 16
learning_starts: 0
buffer_size: 1
target_update_interval: 16
tau: 0.02
final_learning_rate: 0
# The data never grows, and no step corrects a value that is too high.
full_decay_updates: null
double_q: true
