"""Train Stable-Baselines3's own DQN through godot-rl: python train_dqn.py [TIMESTEPS]

If pip installed gdqn, first run: pip install --no-deps "godot-rl<0.9"
"""

import contextlib
import sys

import torch
from godot_rl.wrappers.stable_baselines_wrapper import StableBaselinesGodotEnv
from stable_baselines3 import DQN

from gdqn import DQNWrapper, evaluate, paths
from gdqn.bridge.stock import free_ports
from gdqn.dqn.run_folder import claim_new
from gdqn.engine import cached_game

timesteps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
torch.set_num_threads(1)  # A small network is fastest on one, and the games need the rest.

# godot-rl passes the keys that it does not know, here level and arenas, to the game.
stock = StableBaselinesGodotEnv(
    str(cached_game()), n_parallel=2, port=free_ports(2), framerate=60, level="highway", arenas=128
)
# claim_new gives logs/sb3/crosstheroad_dqn, or another folder, and never loses an earlier run.
with contextlib.closing(DQNWrapper(stock)) as env, claim_new(paths.DEFAULT_RUN, print) as folder:
    model = DQN(
        "MlpPolicy",
        env,
        learning_rate=lambda remaining: 4e-3 * max(remaining, 0),
        buffer_size=300_000,
        learning_starts=2_000,
        batch_size=256,
        gamma=0.97,
        train_freq=1,  # SB3 counts steps of all 256 arenas at once.
        gradient_steps=3,
        target_update_interval=256,
        tau=0.3,
        exploration_fraction=0.05,
        exploration_final_eps=0.03,
        seed=0,
        device="cpu",
    )
    model.learn(timesteps)
    model.save(folder / "best_model")
    score = evaluate(env, lambda obs: model.predict(obs, deterministic=True)[0], episodes=2_000)

print(f"Success {score.success_rate:.1%}. Saved {folder / 'best_model.zip'}")
