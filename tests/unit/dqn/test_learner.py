from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback, EvalCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from stable_baselines3.common.vec_env import VecNormalize

from corridor import corridors
from gdqn import GdqnError, Learner, evaluate, load_model
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.pace import Pace
from gdqn.dqn.replay import Batch


@pytest.mark.parametrize("max_grad_norm", [10, 0.01])
def test_without_the_extensions_updates_equal_sb3s(max_grad_norm):
    settings = {"learning_rate": 0.01, "gamma": 0.9, "max_grad_norm": max_grad_norm, "seed": 3}
    ours = Learner(gym.make("CartPole-v1"), buffer_size=10, **settings)
    theirs = DQN("MlpPolicy", gym.make("CartPole-v1"), buffer_size=10, **settings)
    theirs.set_logger(Logger(None, []))
    before = ours.policy.parameters_to_vector()
    for _ in range(3):
        seen, following, rewards = torch.randn(32, 4), torch.randn(32, 4), 3 * torch.randn(32, 1)
        actions, dones = torch.randint(2, (32, 1)), torch.randint(2, (32, 1)).float()
        samples = ReplayBufferSamples(seen, actions, following, dones, rewards)
        theirs.replay_buffer.sample = lambda *_, samples=samples, **__: samples
        theirs.train(1, 32)
        parts = (seen, actions, rewards[:, 0], 0.9 * (1 - dones[:, 0]), following)
        ours.trainee.learner.update(Batch(*(part.numpy() for part in parts)))
        ours.train(0)
        torch.testing.assert_close(ours.q_net.state_dict(), theirs.q_net.state_dict())
    assert np.abs(ours.policy.parameters_to_vector() - before).max() > 0.01


def test_it_learns_exact_values_from_unscaled_observations(tmp_path):
    learner = Learner(
        corridors(8),
        gamma=0.5,
        learning_rate=0.005,
        final_learning_rate=0,
        target_update_interval=100,
        exploration_final_eps=0.5,
        normalize_observations=True,
        normalize_rewards=True,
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


def test_each_agent_explores_by_itself():
    learner = Learner(corridors(200), exploration_initial_eps=0.5, exploration_final_eps=0.5)
    learner.learn(1000)
    seen, watcher = learner._last_obs, Watcher()
    greedy = learner.greedy(seen)
    learner.learn(200, watcher, reset_num_timesteps=False)
    assert 0.15 < np.mean(watcher.locals["actions"] != greedy) < 0.35


def test_the_saved_model_is_a_running_average(tmp_path):
    learner = Learner(corridors(1), average_updates=2, learning_rate=0.1).learn(200)
    before = torch.nn.utils.parameters_to_vector(learner.average_net.parameters())
    learner.train(1, 32)
    learner.save(tmp_path / "model")
    saved = torch.nn.utils.parameters_to_vector(load_model(tmp_path / "model").q_net.parameters())
    latest = learner.trainee.learner.optimizer.weights
    torch.testing.assert_close(saved, (before + latest) / 2)
    assert not torch.allclose(saved, latest)


def test_diverged_weights_are_never_saved(tmp_path):
    learner = Learner(corridors(1))
    learner.trainee.learner.optimizer.weights[0] = np.nan
    with pytest.raises(GdqnError, match="diverged"):
        learner.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


class Watcher(BaseCallback):
    def __init__(self):
        super().__init__()
        self.events, self.epsilons = [], []

    def _on_step(self):
        self.epsilons.append(self.model.exploration_rate)
        return True

    def _on_rollout_start(self):
        self.events.append("start")

    def _on_rollout_end(self):
        self.events.append("end")


EXTENSIONS = {"average_updates": 50, "learning_rate": 0.01, "buffer_size": 2000}
SCALED = EXTENSIONS | {"normalize_observations": True, "normalize_rewards": True}
STATES = np.random.default_rng(0).normal(0, 0.1, (500, 4)).astype(np.float32)


def q_of(model):
    return model.q_net(torch.from_numpy(STATES)).detach()


def test_the_network_that_predicts_is_the_one_that_is_saved(tmp_path):
    learner = Learner(gym.make("CartPole-v1"), **EXTENSIONS)
    scorer = EvalCallback(learner.env, eval_freq=600, best_model_save_path=tmp_path, verbose=0)
    learner.learn(600, scorer)
    learner.save(tmp_path / "last")
    predicted = learner.predict(STATES, deterministic=True)[0]
    assert (DQN.load(tmp_path / "last").predict(STATES, deterministic=True)[0] == predicted).all()
    assert (learner.greedy(STATES) == predicted).all()
    assert DQN.load(tmp_path / "best_model").num_timesteps == 600


def test_a_second_learn_explores_again_unless_it_carries_on():
    learner, watcher = Learner(corridors(1), exploration_fraction=0.5), Watcher()
    learner.learn(200).learn(200, watcher)
    assert (watcher.epsilons[0], watcher.epsilons[-1]) == pytest.approx((1, 0.05))
    assert watcher.events == ["start", "end"] * 50
    learner.learn(20, watcher, reset_num_timesteps=False)
    assert max(watcher.epsilons[200:]) == pytest.approx(0.05)
    assert learner.num_timesteps == 220


@pytest.mark.parametrize("settings", [EXTENSIONS, SCALED], ids=["plain", "scaled"])
def test_parameters_can_be_set_and_learning_carries_on_from_them(tmp_path, settings):
    teacher = Learner(gym.make("CartPole-v1"), **settings).learn(600)
    teacher.save(tmp_path / "teacher")
    for source in (teacher.get_parameters(), str(tmp_path / "teacher.zip")):
        pupil = Learner(gym.make("CartPole-v1"), seed=1, **settings | {"learning_rate": 1e-9})
        pupil.set_parameters(source)
        torch.testing.assert_close(q_of(pupil), q_of(teacher))
        pupil.learn(600)
        assert pupil._n_updates > 100
        near_start = np.abs(STATES).max(axis=1) < 0.1
        torch.testing.assert_close(
            q_of(pupil)[near_start], q_of(teacher)[near_start], atol=1e-3, rtol=1e-3
        )


def test_the_replay_buffer_can_be_saved_loaded_and_sampled(tmp_path):
    first, second = Learner(corridors(2)).learn(200), Learner(corridors(2))
    first.save_replay_buffer(tmp_path / "buffer")
    second.load_replay_buffer(tmp_path / "buffer")
    assert second.replay_buffer.size() == first.replay_buffer.size() == 100
    samples = second.replay_buffer.sample(500)
    assert samples.rewards.shape == (500, 1) and samples.rewards.any()
    assert torch.equal(samples.rewards, samples.dones)
    second.train(1, 32)
    assert second._n_updates == 1


def test_a_scaling_that_the_saved_model_would_lack_is_refused():
    with pytest.raises(GdqnError, match="lack VecNormalize's scaling"):
        Learner(VecNormalize(corridors(1)))


def test_a_network_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=4e9))
    with pytest.raises(GdqnError, match="Make net_arch or batch_size smaller"):
        Learner(corridors(1), net_arch=[4096] * 16)


def test_a_missing_device_is_named():
    with pytest.raises(GdqnError, match="device 'cuda:99'"):
        Learner(corridors(1), device="cuda:99")
