from types import SimpleNamespace

import numpy as np
import pytest

from gdqn.bench.peer_process import evaluate
from gdqn.bench.peers import PEERS, read_peer
from gdqn.bench.races import same_work
from gdqn.dqn.config import resolve

MODEL = SimpleNamespace(get_vec_normalize_env=lambda: None, predict=lambda *_, **__: (None, None))


class Clockwork:
    """Agent 0 loses at every step. Agent 1 wins at every tenth. A step is worth 1."""

    num_envs = 2

    def reset(self):
        self.steps = 0

    def step(self, _actions):
        self.steps += 1
        dones = np.array([True, self.steps % 10 == 0])
        return None, np.ones(2), dones, [{"is_success": False}, {"is_success": True}]


class Stock(Clockwork):
    """Reports the reset as an ending, and then an episode that began unseen."""

    def step(self, actions):
        observations, rewards, dones, infos = super().step(actions)
        rewards[0] = 1 if self.steps > 2 else -100
        return observations, rewards, dones | (self.steps == 1), infos


@pytest.mark.parametrize("game", [Clockwork(), Stock()])
def test_a_peer_is_scored_on_a_quota_of_whole_episodes(game):
    job = {"episodes": 4, "our_game": type(game) is Clockwork}
    assert evaluate(MODEL, game, job, {}) == {"success_rate": 0.5, "mean_reward": 5.5}


@pytest.mark.parametrize(("mark", "steps"), [(0.99, 160), (0.5, 5000)])
def test_only_a_clear_miss_is_cut_short(mark, steps):
    game = Clockwork()
    evaluate(MODEL, game, {"episodes": 1000, "our_game": True}, {"success_rate": mark})
    assert game.steps == steps


@pytest.mark.parametrize(
    ("n_envs", "train_freq", "expected"), [(256, 128, (1, 2)), (64, 256, (4, 1)), (96, 64, (2, 3))]
)
def test_sb3_gets_the_same_updates_per_transition(n_envs, train_freq, expected):
    config = resolve({"n_envs": n_envs, "train_freq": train_freq, "gradient_steps": 1})
    peer = same_work(config, read_peer("highway", "sb3_dqn"))
    assert (peer.arguments["train_freq"], peer.arguments["gradient_steps"]) == expected
    assert (peer.n_envs, peer.arguments["batch_size"]) == (n_envs, config.batch_size)
    assert peer.arguments["policy_kwargs"]["net_arch"] == config.net_arch


@pytest.mark.parametrize("game", ["official", "highway"])
def test_every_shipped_peer_is_valid(game):
    found = {read_peer(game, path.stem).algorithm for path in (PEERS / game).glob("*.yaml")}
    assert found == {"sb3_dqn", "sb3_ppo", "sbx_dqn"}
