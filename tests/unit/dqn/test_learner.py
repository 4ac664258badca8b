import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from stable_baselines3.common.vec_env import DummyVecEnv

from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.evaluation import evaluate
from gdqn.dqn.learner import Learner
from gdqn.dqn.loss import dqn_loss, td_target
from gdqn.dqn.model import load_model
from gdqn.dqn.pace import Pace
from gdqn.dqn.replay import Batch
from gdqn.errors import GdqnError


class Corridor(gym.Env):
    """Step right three times for a reward of 1. The position is observed as 500 + 40 a cell."""

    observation_space = gym.spaces.Box(-np.inf, np.inf, (1,), np.float32)
    action_space = gym.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.cell = 0
        return np.array([500], np.float32), {}

    def step(self, action):
        self.cell = max(self.cell + (1 if action else -1), 0)
        won = self.cell == 3
        return np.array([500 + 40 * self.cell], np.float32), float(won), won, False, {}


def corridors(count):
    return DummyVecEnv([lambda: gym.wrappers.RecordEpisodeStatistics(Corridor())] * count)


def test_the_td_target_by_hand():
    def table(*row):
        return lambda _observations: torch.tensor([row])

    batch = Batch(None, torch.tensor([0]), torch.tensor([1.0]), torch.tensor([0.9]), None)
    assert td_target(table(2.0, 0.0), table(3.0, 5.0), batch, False) == pytest.approx(5.5)
    assert td_target(table(2.0, 0.0), table(3.0, 5.0), batch, True) == pytest.approx(3.7)
    loss, q, td_error = dqn_loss(table(2.0, 0.0), table(3.0, 5.0), batch, False)
    assert (q + 0.5 * td_error, loss) == pytest.approx((3.75, 3.0))
    assert dqn_loss(table(2.0, 0.0), table(3.0, 5.0), batch, False, 4)[0] == 3.5**2 / 2


@pytest.mark.parametrize("max_grad_norm", [10, 0.01])
def test_without_the_extensions_updates_equal_sb3s(max_grad_norm):
    settings = {"learning_rate": 0.01, "gamma": 0.9, "max_grad_norm": max_grad_norm, "seed": 3}
    ours = Learner(gym.make("CartPole-v1"), buffer_size=10, **settings)
    theirs = DQN("MlpPolicy", gym.make("CartPole-v1"), buffer_size=10, **settings)
    theirs.set_logger(Logger(None, []))
    before = ours.optimizer.weights.clone()
    for _ in range(3):
        seen, following, rewards = torch.randn(32, 4), torch.randn(32, 4), 3 * torch.randn(32, 1)
        actions, dones = torch.randint(2, (32, 1)), torch.randint(2, (32, 1)).float()
        samples = ReplayBufferSamples(seen, actions, following, dones, rewards)
        theirs.replay_buffer.sample = lambda *_, samples=samples, **__: samples
        theirs.train(1, 32)
        ours.update(Batch(seen, actions[:, 0], rewards[:, 0], 0.9 * (1 - dones[:, 0]), following))
        torch.testing.assert_close(ours.policy.state_dict(), theirs.policy.state_dict())
    assert (ours.optimizer.weights - before).abs().max() > 0.01


def test_it_learns_exact_values_from_unscaled_observations(tmp_path):
    learner = Learner(
        corridors(8),
        gamma=0.5,
        learning_rate=0.005,
        final_learning_rate=0,
        target_update_interval=100,
        exploration_final_eps=0.5,
        normalize_observations=True,
        double_q=True,
    )
    learner.learn(3000, CheckpointCallback(375, tmp_path, "q"))
    cells = torch.tensor([[500.0], [540.0], [580.0]])
    exact = torch.tensor([[0.125, 0.25], [0.125, 0.5], [0.25, 1.0]])
    path = tmp_path / "q_3000_steps.zip"
    for q_net in (learner.q_net, DQN.load(path).q_net, load_model(path).q_net):
        torch.testing.assert_close(q_net(cells), exact, atol=0.02, rtol=0)
        torch.testing.assert_close(q_net(cells), learner.q_net(cells), atol=1e-4, rtol=0)
    assert evaluate(corridors(3), learner.greedy, 10).mean_length == 3


@pytest.mark.parametrize("agents", [1, 7, 500])
def test_intervals_count_transitions_whatever_the_agent_count(agents):
    pace = Pace(LearnerConfig(learning_starts=100, train_freq=4, target_update_interval=10))
    due = [count for steps in range(0, 3501, agents) for count in pace.due(steps)]
    assert (len(due), sum(due)) == (850, 340)


@pytest.mark.parametrize(("transition_seconds", "train_freq"), [(1e-6, 32), (1e-4, 10), (0.1, 4)])
def test_a_slower_game_is_replayed_more(monkeypatch, transition_seconds, train_freq):
    now = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    pace = Pace(LearnerConfig(batch_size=128, train_freq="auto"))
    for steps in range(0, 2000, 10):
        for _ in pace.due(steps):
            now[0] += 1e-3
        now[0] += 10 * transition_seconds
    assert pace.train_freq == train_freq


def test_each_agent_explores_by_itself():
    learner = Learner(corridors(200), exploration_initial_eps=0.5, exploration_final_eps=0.5)
    *_, step = learner.experience(1200)
    assert 0.15 < np.mean(step.actions != learner.greedy(step.observations)) < 0.35


def test_the_saved_model_is_a_running_average(tmp_path):
    learner = Learner(corridors(1), average_updates=2, learning_rate=0.1)
    learner.learn(200)
    before = torch.nn.utils.parameters_to_vector(learner.average_net.parameters())
    learner.train(1, 32)
    learner.save(tmp_path / "model")
    saved = torch.nn.utils.parameters_to_vector(load_model(tmp_path / "model").q_net.parameters())
    torch.testing.assert_close(saved, (before + learner.optimizer.weights) / 2)
    assert not torch.allclose(saved, learner.optimizer.weights)


def test_diverged_weights_are_never_saved(tmp_path):
    learner = Learner(corridors(1))
    learner.optimizer.weights[0] = np.nan
    with pytest.raises(GdqnError, match="diverged"):
        learner.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_missing_device_is_named():
    with pytest.raises(GdqnError, match="device 'cuda:99'"):
        Learner(corridors(1), device="cuda:99")
