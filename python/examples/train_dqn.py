"""Train Stable-Baselines3's own DQN on CrossTheRoad: python train_dqn.py [TIMESTEPS]"""

import sys

from stable_baselines3 import DQN

from gdqn import GodotVecEnv, evaluate, paths
from gdqn.dqn.run_folder import claim_new

timesteps = int(sys.argv[1]) if len(sys.argv) > 1 else 300_000

# claim_new gives logs/sb3/crosstheroad_dqn, or another folder, and never loses an earlier run.
with GodotVecEnv(level="highway", n_envs=16) as env, claim_new(paths.DEFAULT_RUN, print) as folder:
    model = DQN("MlpPolicy", env, learning_rate=1e-3, batch_size=128, gamma=0.95, train_freq=2)
    model.learn(timesteps)
    model.save(folder / "best_model")
    score = evaluate(env, lambda obs: model.predict(obs, deterministic=True)[0], episodes=200)

print(f"Success {score.success_rate:.1%}. Saved {folder / 'best_model.zip'}")
