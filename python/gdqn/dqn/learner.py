"""SB3's DQN with Double DQN, n-step returns, and updates that run while the game steps."""

import copy
import dataclasses
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.type_aliases import GymEnv, MaybeCallback

from gdqn import interrupts
from gdqn.bridge.spaces import Observations
from gdqn.dqn import network, scaling
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.loss import dqn_loss
from gdqn.dqn.model import Card, write_model
from gdqn.dqn.optimizer import FlatAdam, flatten
from gdqn.dqn.pace import Pace
from gdqn.dqn.replay import Batch, Replay
from gdqn.dqn.rollout import Step, rollout
from gdqn.errors import GdqnError
from gdqn.settings import validated

# The settings that SB3's DQN shares, and that a saved model hands back to it.
SB3_KEYS = (
    *("learning_rate", "buffer_size", "learning_starts", "batch_size", "tau", "gamma"),
    *("gradient_steps", "target_update_interval", "max_grad_norm", "exploration_fraction"),
    *("exploration_initial_eps", "exploration_final_eps"),
)


class Learner(DQN):
    """Learns on any VecEnv with discrete actions. `settings` are the fields of `LearnerConfig`."""

    # What `save` writes is a plain DQN.
    load = DQN.load  # type: ignore[assignment]

    def __init__(self, env: GymEnv, seed: int = 0, **settings: Any) -> None:
        self.config = config = validated(LearnerConfig, settings)
        super().__init__(
            network.policy_class(env.observation_space),
            env,
            policy_kwargs={"net_arch": config.net_arch, "optimizer_class": FlatAdam},
            seed=seed,
            device=_usable(config.device),
            _init_setup_model=False,
            **config.model_dump(include=set(SB3_KEYS)),
        )
        self.replay = Replay(
            config.buffer_size, self.observation_space, self.n_envs, config.gamma, config.n_steps
        )
        self.replay_buffer = self.replay  # type: ignore[assignment]
        with warnings.catch_warnings():  # Here the target interval may be below the agent count.
            warnings.filterwarnings("ignore", "The number of environments used is greater")
            self._setup_model()
        self.optimizer: FlatAdam = self.policy.optimizer  # type: ignore[assignment]
        self.optimizer.attach()
        self._target_weights = flatten(self.q_net_target.parameters())
        # The network that is scored and saved. Each update jolts `q_net`, and where two actions
        # are close that flips the policy. A running average of its weights does not jolt.
        self.average_net = copy.deepcopy(self.q_net)
        self._average_weights = flatten(self.average_net.parameters())
        self.scaling = None
        if config.normalize_observations and (width := scaling.flat_width(self.observation_space)):
            self.scaling = scaling.Scaling(width).to(self.device)
            for net in (self.q_net, self.q_net_target, self.average_net):
                self.scaling.attach(net.features_extractor)
        self.rng = np.random.default_rng(seed)
        self.pace = Pace(config)
        # How far epsilon has come along its schedule, from 0 to 1.
        self._explored = 0.0
        self.card: Card | None = _card_of(self.env)
        # The loss, Q-values and TD errors of the latest update.
        self.latest: tuple[torch.Tensor, ...] = ()

    def learn(  # type: ignore[override]
        self, total_timesteps: int, callback: MaybeCallback = None, **options: Any
    ) -> Self:
        """As in SB3, callbacks included."""
        options.setdefault("tb_log_name", "DQN")
        options.pop("log_interval", None)
        total, callback = self._setup_learn(total_timesteps, callback, **options)
        self.pace.skip_to(self.num_timesteps)
        callback.on_training_start(locals(), globals())
        for step in self.experience(total):
            dones = np.isin(np.arange(self.n_envs), step.ended)
            self._update_info_buffer(step.infos, dones)
            callback.update_locals(step._asdict() | {"dones": dones})
            if not callback.on_step():
                break
        callback.on_training_end()
        return self

    def experience(self, total_timesteps: int) -> Iterator[Step]:
        """Resets the environment, then acts and learns. The schedules end at `total_timesteps`."""
        assert self.env
        self.replay.cut()
        self._follow_schedules(total_timesteps)
        for step in rollout(self.env, self._explore, self._catch_up):
            with interrupts.held():
                self.replay.add(step)
                self.num_timesteps += self.n_envs
            self._follow_schedules(total_timesteps)
            yield step
            if self.num_timesteps >= total_timesteps:
                return

    def greedy(self, observations: Observations) -> np.ndarray:
        return network.q_values(self.average_net, observations, self.device).argmax(axis=1)

    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        for indices in self.rng.integers(self.replay.count, size=(gradient_steps, batch_size)):
            self.update(self.replay.get(indices))

    def update(self, batch: Batch) -> None:
        """One step of gradient descent on the TD error."""
        tensors = Batch(*(network.as_tensors(field, self.device) for field in batch))
        double_q, huber_delta = self.config.double_q, self.config.huber_delta
        self.latest = dqn_loss(self.q_net, self.q_net_target, tensors, double_q, huber_delta)
        self.optimizer.descend(self.latest[0], self.max_grad_norm)
        self._n_updates += 1
        # Early on the average is shorter, so that it forgets the random start.
        share = max(1 / self.config.average_updates, 4 / (self._n_updates + 3))
        self._average_weights.lerp_(self.optimizer.weights, share)

    def check_finite(self) -> None:
        if not self.optimizer.weights.isfinite().all():
            raise GdqnError("Training diverged. Lower learning_rate, or make the rewards smaller.")

    def save(self, path: str | Path, *_unused: Any, **_options: Any) -> None:  # type: ignore[override]
        """Writes a zip that plain `DQN.load` reads, without gdqn."""
        self.check_finite()
        kept = ("policy_class", "observation_space", "action_space", "num_timesteps", "verbose")
        attributes = {name: getattr(self, name) for name in (*SB3_KEYS, *kept, "exploration_rate")}
        attributes |= {"n_envs": 1, "policy_kwargs": {"net_arch": self.config.net_arch}}
        file = Path(path) if str(path).endswith(".zip") else Path(f"{path}.zip")
        write_model(file, scaling.folded(self.average_net, self.scaling), attributes, self.card)

    def state(self) -> dict[str, Any]:
        """All that `restore` needs to carry on, but the replay buffer."""
        return {
            "policy": self.policy.state_dict(),
            "average": self._average_weights,
            "optimizer": self.optimizer.state_dict(),
            "rng": self.rng.bit_generator.state,
            "pace": dataclasses.asdict(self.pace.clock),
            "explored": self._explored,
            "timesteps": self.num_timesteps,
            "updates": self._n_updates,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.policy.load_state_dict(state["policy"])
        self._average_weights.copy_(state["average"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.rng.bit_generator.state = state["rng"]
        self.pace.clock = dataclasses.replace(self.pace.clock, **state["pace"])
        self._explored = state["explored"]
        self.num_timesteps, self._n_updates = state["timesteps"], state["updates"]

    def _explore(self, observations: Observations) -> np.ndarray:
        """Epsilon-greedy, with a coin for each agent. SB3 tosses one coin for all of them."""
        actions = self.rng.integers(self.action_space.n, size=self.n_envs)  # type: ignore[attr-defined]
        if not self._n_updates:
            return actions
        explores = self.rng.random(self.n_envs) < self.exploration_rate
        best = network.q_values(self.q_net, observations, self.device).argmax(axis=1)
        return np.where(explores, actions, best)

    def _catch_up(self) -> None:
        """Makes the updates that the transitions so far have earned."""
        for target_updates in self.pace.due(self.num_timesteps if self.replay.count else 0):
            if self.scaling and not self._n_updates:
                self.scaling.fit(self.replay.observations())
            if target_updates:
                share = 1 - (1 - self.tau) ** target_updates
                self._target_weights.lerp_(self.optimizer.weights, share)
            self.train(self.gradient_steps, self.batch_size)

    def _follow_schedules(self, total_timesteps: int) -> None:
        done = min(self.num_timesteps / total_timesteps, 1.0)
        config = self.config
        # A run that is resumed with more steps does not go back to exploring.
        explored = done / config.exploration_fraction if config.exploration_fraction else 1.0
        self._explored = min(max(self._explored, explored), 1.0)
        first, last = config.exploration_initial_eps, config.exploration_final_eps
        self.exploration_rate = first + (last - first) * self._explored
        first = config.learning_rate
        last = first if config.final_learning_rate is None else config.final_learning_rate
        self.optimizer.learning_rate = first + (last - first) * done


def _card_of(env: Any) -> Card | None:
    fleet = getattr(env, "fleet", None)
    if fleet is None:
        return None
    game, options = fleet.games[0], fleet.options
    return Card(
        layout=game.layout,
        game=game.about.get("game"),
        level=game.about.get("level"),
        rewards=options.rewards.model_dump(exclude_none=True),
        action_repeat=game.about.get("action_repeat", options.action_repeat),
    )


def _usable(device: str) -> str:
    try:
        if device != "auto":
            torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError):
        raise GdqnError(f"PyTorch cannot use device '{device}' here. Set device=cpu.") from None
    return device
