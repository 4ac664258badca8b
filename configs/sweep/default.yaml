# The search space of `gdqn sweep`: a list gives choices; `low` and `high` give a range.
learning_rate: {low: 3e-4, high: 1e-2, log: true}
batch_size: [128, 256, 512]
gamma: [0.9, 0.95, 0.97, 0.99]
n_steps: {low: 1, high: 5}
tau: {low: 0.02, high: 0.5, log: true}
exploration_fraction: {low: 0.02, high: 0.4, log: true}
exploration_final_eps: {low: 0.002, high: 0.05, log: true}
net_arch: [[64, 64], [128, 64], [128, 128]]
