"""`gdqn.Learner`: gdqn's learner with the interface of SB3's DQN."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import DQN
from stable_baselines3.common.save_util import load_from_pkl
from stable_baselines3.common.type_aliases import GymEnv, MaybeCallback
from stable_baselines3.common.vec_env import VecEnv, unwrap_vec_normalize

from gdqn import atomic
from gdqn.bridge.decisions import Decisions
from gdqn.bridge.masks import masks_among
from gdqn.bridge.spaces import Observations, each, observation_space, to_joint
from gdqn.bridge.vec_steps import as_actions, as_decisions, branch_sizes_of
from gdqn.dqn import network
from gdqn.dqn.actor import Actor
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.folding import Weights
from gdqn.dqn.heads import Heads
from gdqn.dqn.metadata import Metadata, metadata_of
from gdqn.dqn.model import Model
from gdqn.dqn.model_zip import SB3_KEYS, zipped
from gdqn.dqn.replay_view import ReplayView
from gdqn.dqn.trainee import Trainee
from gdqn.errors import GdqnError
from gdqn.settings import validated


class Learner(DQN):
    """Learns on any VecEnv with discrete actions. `settings` are the fields of `LearnerConfig`.

    SB3's own loop collects the steps and calls the callbacks. `policy` always holds what the
    trainee has learned, so `predict`, `q_net`, `get_parameters` and `save` agree.
    """

    # What `save` writes is a plain DQN.
    load = DQN.load  # type: ignore[assignment]
    env: VecEnv

    def __init__(self, env: GymEnv, seed: int = 0, **settings: Any) -> None:
        self.config = config = validated(LearnerConfig, settings)
        if not isinstance(env.action_space, spaces.Discrete):
            raise GdqnError(
                f"SB3's DQN takes one Discrete action, and these are {env.action_space}. For a "
                "Godot game with that many actions, use `gdqn train`."
            )
        is_heavy = network.is_heavy(env.observation_space, config.net_arch, config.batch_size)
        super().__init__(
            network.policy_class(env.observation_space),
            env,
            seed=seed,
            device=network.usable_device(config.device, is_heavy),
            _init_setup_model=False,
            **config.model_dump(include=set(SB3_KEYS)),
        )
        self.metadata = _checked_metadata(self.env)
        self.set_random_seed(seed)
        heads = Heads(branch_sizes_of(self.env), is_joint=True)
        self._layout = layout = getattr(self.env, "layout", None)
        self.trainee = Trainee(self.observation_space, heads, self.n_envs, config, seed, layout)
        self.policy_kwargs = {"net_arch": self.trainee.learner.weights(True).net_arch}
        view = ReplayView(self.trainee.replay, self.n_envs, heads.branch_sizes, self.device)
        self.replay_buffer = view  # type: ignore[assignment]
        # SB3 counts steps of all agents at once.
        self.train_freq = max(config.update_interval // self.n_envs, 1)
        with warnings.catch_warnings():  # Here the target interval may be below the agent count.
            warnings.filterwarnings("ignore", "The number of environments used is greater")
            self._setup_model()
        self.average_net = self.q_net
        self._publish()
        # The decisions that the game waits for. None after a reset.
        self._decisions: Decisions | None = None

    def learn(
        self,
        total_timesteps: int,
        callback: MaybeCallback = None,
        log_interval: int = 4,
        tb_log_name: str = "DQN",
        reset_num_timesteps: bool = True,
        progress_bar: bool = False,
    ) -> Self:
        self._adopt_changed_weights()
        if reset_num_timesteps or self._last_obs is None:
            self._decisions = None
            self.trainee.replay.cut()
        if reset_num_timesteps:
            self.trainee.timesteps = 0
            self.trainee.start_again()
        options = (reset_num_timesteps, tb_log_name, progress_bar)
        total_timesteps, callback = self._setup_learn(total_timesteps, callback, *options)
        self._update_current_progress_remaining(self.num_timesteps, total_timesteps)
        callback.on_training_start(locals(), globals())
        while self.num_timesteps < total_timesteps:
            buffer: Any = self.replay_buffer
            steps: Any = self.train_freq
            rollout = self.collect_rollouts(
                self.env, callback, steps, buffer, None, 0, log_interval
            )
            if not rollout.continue_training:
                self._last_obs = None  # The game has made a step that was not stored.
                break
            self._adopt_changed_weights()
            if list(self.trainee.updates()):
                self._publish()
        callback.on_training_end()
        return self

    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        self._adopt_changed_weights()
        for _ in range(gradient_steps):
            self.trainee.update(batch_size)
        self._publish()

    def greedy(self, observations: Observations, masks: np.ndarray | None = None) -> np.ndarray:
        if masks is None and self._layout:
            masks = masks_among(observations, self._layout)
        heads = self.trainee.learner.heads
        choices = heads.best(self._model().q_values(observations), masks)
        return to_joint(choices, heads.branch_sizes)

    def greedy_actor(self, branch_sizes: tuple[int, ...]) -> Actor:
        return self._model().greedy_actor(branch_sizes)

    def predict(self, observation: Any, *more: Any, **options: Any) -> Any:
        """As SB3's, but it never gives an action that the key `action_mask` forbids."""
        actions, state = super().predict(observation, *more, **options)
        layout = self._layout
        if layout is None or layout.mask_inputs is None:
            return actions, state
        batch = each(lambda part: part.cpu().numpy(), self.policy.obs_to_tensor(observation)[0])
        heads, masks = self.trainee.learner.heads, masks_among(batch, layout)
        assert masks is not None
        chosen = actions.reshape(-1)
        is_legal = heads.legal(masks)[np.arange(len(masks)), chosen]
        legal = np.where(is_legal, chosen, self.greedy(batch, masks))
        return legal.reshape(actions.shape), state

    def save(
        self,
        path: str | Path | io.BufferedIOBase,
        exclude: Iterable[str] | None = None,
        include: Iterable[str] | None = None,
    ) -> None:
        """Writes a zip that plain `DQN.load` reads, without gdqn."""
        self.trainee.learner.check_finite()
        content = zipped(self._model(), self.config, self.exploration_rate)
        if isinstance(path, str | Path):
            is_named = str(path).endswith(".zip")
            atomic.write_bytes(Path(path if is_named else f"{path}.zip"), content)
        else:
            path.write(content)

    def load_replay_buffer(self, path: Any, truncate_last_traj: bool = True) -> None:
        saved = load_from_pkl(path, self.verbose)
        if not isinstance(saved, ReplayView):
            raise GdqnError("That replay buffer is not a gdqn.Learner's. Give one that is.")
        self.trainee.replay.restore(saved.replay.state())

    def _sample_action(self, *_unused: Any, **_more: Any) -> tuple[np.ndarray, np.ndarray]:
        trainee = self.trainee
        trainee.start_rounds(1, min(1 - self._current_progress_remaining, 1.0))
        self.exploration_rate = trainee.epsilon
        if self._decisions is None:
            nothing = np.zeros(self.n_envs, bool)
            self._decisions = self._as_decisions(self._last_obs, nothing, nothing, [])
        trainee.explorer.act(self._decisions)
        trainee.store(self._decisions, self.num_timesteps - trainee.timesteps)
        actions = as_actions(self._decisions.choices, self.env)
        return actions, actions

    def _store_transition(self, _buffer: Any, _actions: Any, *step: Any) -> None:
        """The trainee stores this step later, together with the next choice."""
        self._last_obs = step[0]
        self._decisions = self._as_decisions(*step)

    def _on_step(self) -> None:
        self.logger.record("rollout/exploration_rate", self.exploration_rate)

    def _as_decisions(self, *step: Any) -> Decisions:
        return as_decisions(step, getattr(self.env, "masks", None))

    def _model(self) -> Model:
        return Model(Path("the learner"), self.q_net, self.gamma, self.num_timesteps, self.metadata)

    def _publish(self) -> None:
        """Copies what the trainee has learned into SB3's networks."""
        learner = self.trainee.learner
        state = learner.weights(joint_outputs=True).state_dict()
        self._published = [state[name].to(self.device) for name in self.q_net.state_dict()]
        with torch.no_grad():
            for net in (self.q_net, self.q_net_target):
                for parameter, value in zip(net.parameters(), self._published, strict=True):
                    parameter.copy_(value)
        self._n_updates = learner.updates

    def _adopt_changed_weights(self) -> None:
        """The user may have changed SB3's network, as `set_parameters` does. Learn on from that."""
        if not all(map(torch.equal, self.q_net.parameters(), self._published, strict=True)):
            self.trainee.learner.adopt(Weights.of(self.q_net.state_dict()))
            self.trainee.review_soon()
            self._publish()


def _checked_metadata(env: VecEnv) -> Metadata | None:
    """A saved model must play as it trained, so no wrapper may change what it sees."""
    if unwrap_vec_normalize(env):
        raise GdqnError(
            "A saved model would lack VecNormalize's scaling. Leave it out, and pass "
            "normalize_observations=True and normalize_rewards=True."
        )
    layout = getattr(env, "layout", None)
    if layout is None:
        return None
    if env.observation_space != observation_space(layout):
        raise GdqnError(
            "A wrapper changes the game's observations, and a saved model would lack it. Leave it "
            "out; for a stack of frames, use `gdqn train --set history=N`."
        )
    fleet = getattr(env, "fleet", None)
    return metadata_of(fleet, next(iter(fleet.behaviors)), layout) if fleet else None
