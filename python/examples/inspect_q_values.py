"""Print a trained agent's Q-values for a live observation. Run `gdqn train` first."""

import torch
from stable_baselines3 import DQN

from gdqn import GodotVecEnv

with GodotVecEnv(level="highway", n_envs=1) as env:
    # DQN.load unpickles, so give it only your own files. `gdqn inspect` is safe with any.
    model = DQN.load("logs/sb3/crosstheroad_dqn/best_model", env=env)
    obs_tensor, _ = model.policy.obs_to_tensor(env.reset())

with torch.no_grad():
    q_values = model.q_net(obs_tensor)

print(q_values)
for name, value in zip(env.layout.action_names, q_values[0].tolist(), strict=True):
    print(f"{name:>6} {value:9.5f}")
print("greedy:", env.layout.action_names[q_values.argmax()])
