"""The learner: batches in, weights out. It knows no game."""

import copy
import dataclasses
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch.nn import functional

from gdqn.bridge.spaces import FLAT_KEY, Observations
from gdqn.dqn import decay, dueling, network
from gdqn.dqn.axes import FineSteps
from gdqn.dqn.config import LearnerConfig
from gdqn.dqn.folding import MAX_CLIPPED_INPUTS, Weights
from gdqn.dqn.heads import Heads
from gdqn.dqn.loss import ExtraLoss, dqn_loss, next_value, td_target
from gdqn.dqn.muon import FlatMuon
from gdqn.dqn.optimizer import FlatAdam, flatten
from gdqn.dqn.replay import Batch
from gdqn.dqn.scaling import Scaling
from gdqn.dqn.value_scale import ValueScale
from gdqn.errors import GdqnError

# Inputs are clipped to this until their own range is known.
FIRST_BOUND = 10.0
# To allow for a new scale, no weight is multiplied by more than this.
MAX_MAGNIFICATION = 4.0
# From this many updates on, a network has learned too much to be disturbed by a new input scale.
MATURE_UPDATES = 5_000
# Times the learning rate, the pull that keeps a rarely tried fine step near its neighbours.
FINE_DECAY = 5.0


class QLearner:
    """Its networks take standard inputs and give standard values. `weights` undoes both."""

    def __init__(
        self, space: spaces.Space, heads: Heads, config: LearnerConfig, axes: Sequence[slice] = ()
    ) -> None:
        """`axes` are the outputs of each continuous axis."""
        self.heads, self._config = heads, config
        self.is_heavy = network.is_heavy(space, config.net_arch, config.batch_size)
        self.device = network.usable_device(config.device, self.is_heavy)
        width, n_outputs = network.flat_width(space), sum(heads.sizes) + config.dueling
        network.check_memory([width, *config.net_arch, n_outputs], config.batch_size)
        online = network.make_q_net(space, n_outputs, config.net_arch).to(self.device)
        if config.dueling:
            dueling.start_level(*online.q_net[-1].parameters())
        # `acting` is fixed at `start_acting`. `average` is scored and saved: each update moves
        # the policy a little at random, and a running average evens that out.
        self._nets = {"online": online}
        self._nets |= {name: copy.deepcopy(online) for name in ("target", "average", "acting")}
        self._vectors = {name: flatten(net.parameters()) for name, net in self._nets.items()}
        self._layers: dict[str, list[tuple[Any, Any]]] = {
            name: [(layer.weight, layer.bias) for layer in list(net.q_net)[::2]]
            for name, net in self._nets.items()
        }
        optimizer = FlatMuon if config.optimizer == "muon" else FlatAdam
        self.optimizer = optimizer(
            online.parameters(), self._vectors["online"], config.learning_rate
        )
        self._flat_columns = network.flat_columns(online)
        self.fine_steps = FineSteps(axes, self._layers["online"][-1])
        # Whether continuous axes are held to their coarse steps.
        self.is_coarse = False
        self._is_flat = bool(width) and not isinstance(space, spaces.Dict)
        self._can_clip = self._is_flat and width <= MAX_CLIPPED_INPUTS
        self.scaling: Scaling | None = None
        if config.normalize_observations and width:
            bound = FIRST_BOUND if self._can_clip else torch.inf
            self.scaling = Scaling.neutral(width, bound).to(self.device)
        self.value_scale = ValueScale()
        # Whether the weights were learned under other scales, which the next fit must allow for.
        self._is_adopted = False
        self._mature_at = MATURE_UPDATES
        self.updates = 0
        # The loss, Q-values and TD errors of the latest update, in standard units.
        self.latest: tuple[torch.Tensor, ...] = ()

    @property
    def has_learned(self) -> bool:
        return self.updates > 0 or self._is_adopted

    @property
    def is_finite(self) -> bool:
        return bool(self._vectors["online"].isfinite().all())

    def check_finite(self) -> None:
        if not self.is_finite:
            raise GdqnError("Training diverged. Lower learning_rate.")

    def update(self, batch: Batch) -> None:
        """One step of gradient descent on the TD error."""
        self.fit(batch.observations, batch.choices, self.td_targets(batch)[0])

    def td_targets(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """In standard units, with the values of the next states behind them."""
        tensor, masks = partial(torch.as_tensor, device=self.device), batch.next_masks
        standard = batch._replace(
            returns=tensor(self.value_scale.standard_returns(batch.returns, batch.discounts)),
            discounts=tensor(batch.discounts),
            next_observations=self.inputs(batch.next_observations),
            next_masks=None if masks is None else tensor(self.heads.split(self.heads.legal(masks))),
        )
        q_net, target_net = partial(self._by_head, "online"), partial(self._by_head, "target")
        following = next_value(q_net, target_net, standard, self._config.double_q)
        return td_target(standard, following), following

    def fit(
        self,
        observations: Observations,
        choices: np.ndarray,
        targets: torch.Tensor,
        extra_loss: ExtraLoss | None = None,
    ) -> None:
        """One step of gradient descent. With an `extra_loss`, the last rows may have no target."""
        config, count = self._config, len(targets)
        q_values = self._by_head("online", self.inputs(observations))
        picks = torch.as_tensor(self.heads.picks(choices), device=self.device)
        losses = [extra_loss(q_values, picks)] if extra_loss else []
        if count < len(picks):
            q_values, picks = q_values[:count], picks[:count]
        if count:
            self.latest = dqn_loss(q_values, picks, targets, config.huber_delta)
            losses.append(self.latest[0])
        self.optimizer.step(sum(losses[1:], losses[0]), config.max_grad_norm)
        self._regularize()
        self.updates += 1
        span = config.average_updates + config.average_growth * self.updates
        # Early on the average is shorter, so that it forgets the random start.
        share = max(1 / span, 4 / (self.updates + 3))
        self._vectors["average"].lerp_(self._vectors["online"], share)

    def move_target(self, share: float) -> None:
        self._vectors["target"].lerp_(self._vectors["online"], share)

    def start_acting(self) -> None:
        self._vectors["acting"].copy_(self._vectors["online"])

    def values(self, observations: Observations) -> np.ndarray:
        """[row, output]. They rank each head's choices as its Q-values do."""
        with torch.no_grad():
            outputs = self._outputs("acting", self.inputs(observations)).cpu().numpy()
        return outputs[:, : sum(self.heads.sizes)]

    def fit_inputs(self, fitted: Scaling) -> None:
        assert self.scaling
        old, new = self.scaling, (fitted if self._can_clip else fitted.unclipped()).to(self.device)
        if self._is_adopted:
            new = new.remembering(old)
        elif self.updates:
            new = old.following(new.remembering(old))
        # With these, the first layer computes just what it did before.
        ratio = torch.where(new.scale > 0, old.scale / new.scale, 0)
        shift = (new.centre - old.centre) * old.scale
        if not self._is_adopted:
            # Weights that grow with their input would undo the scaling. That is worth it only for
            # a mature network and a moderate change. An input that wakes starts with no say.
            is_mature = self.updates >= self._mature_at
            is_kept = (ratio == 0) | ((ratio <= MAX_MAGNIFICATION) & is_mature)
            ratio, shift = torch.where(is_kept, ratio, 1), torch.where(is_kept, shift, 0)
        if self.has_learned:
            self._rewire_inputs(ratio, shift)
        self.scaling = new

    def fit_values(self, fitted: ValueScale) -> None:
        """The outputs are rescaled too, so that no Q-value changes in the game's units."""
        old = self.value_scale
        if not old.has_drifted_to(fitted):
            return
        self.value_scale = fitted
        ratio, shift = old.spread / fitted.spread, (old.mean - fitted.mean) / fitted.spread
        if not self._is_adopted:
            if not (old.is_known and self.updates):
                return
            if ratio > MAX_MAGNIFICATION:
                ratio, shift = MAX_MAGNIFICATION, 0.0
        with torch.no_grad():
            for *_, (weight, bias) in self._layers.values():
                weight.mul_(ratio)
                bias.mul_(ratio).add_(shift)

    def finish_fit(self) -> None:
        self._is_adopted = False

    def weights(self, joint_outputs: bool) -> Weights:
        """The average, as a stock network that takes and gives the game's own units."""
        self.check_finite()
        average = self._nets["average"]
        weights = Weights.of(average.state_dict()).with_value_scale(self.value_scale)
        if self._config.dueling:
            weights = dueling.folded(weights, self.heads)
        if self.scaling:
            weights = weights.with_scaling(self.scaling, self._flat_columns)
        return weights.with_joint_outputs(self.heads) if joint_outputs else weights

    def adopt(self, weights: Weights) -> None:
        """Learns on from what `weights` once returned, for the same heads."""
        if self.scaling:
            self.scaling = Scaling.neutral(len(self.scaling.low), torch.inf)
            if bounds := weights.bounds():
                self.scaling = Scaling(*bounds, centre=bounds[0], scale=self.scaling.scale)
                weights = dataclasses.replace(weights, layers=weights.layers[2:])
            self.scaling = self.scaling.to(self.device)
        if self._config.dueling:
            weights = dueling.unfolded(weights, self.heads)
        self.value_scale, self._is_adopted, self._mature_at = ValueScale(), True, 0
        for net in self._nets.values():
            net.load_state_dict(weights.state_dict())

    def state(self) -> dict[str, Any]:
        return {
            "net_arch": self._config.net_arch,
            "dueling": self._config.dueling,
            "joint_actions": self.heads.is_joint,
            "networks": {name: self._vectors[name] for name in ("online", "target", "average")},
            "optimizer": self.optimizer.state_dict(),
            "scaling": self.scaling and vars(self.scaling),
            "value_scale": vars(self.value_scale),
            "is_adopted": self._is_adopted,
            "updates": self.updates,
        }

    def restore(self, state: dict[str, Any]) -> None:
        for name, vector in state["networks"].items():
            self._vectors[name].copy_(vector)
        self.optimizer.load_state_dict(state["optimizer"])
        if state["scaling"]:
            copies = {name: tensor.clone() for name, tensor in state["scaling"].items()}
            self.scaling = Scaling(**copies).to(self.device)
        self.value_scale = ValueScale(**state["value_scale"])
        self._is_adopted, self.updates = state["is_adopted"], state["updates"]

    def inputs(self, observations: Observations) -> Observations:
        """As the networks take them."""
        inputs = network.as_tensors(observations, self.device)
        if self._is_flat:
            return self.scaling(inputs.float()) if self.scaling else inputs.float()
        if self.scaling:
            inputs[FLAT_KEY] = self.scaling(inputs[FLAT_KEY].float())
        return inputs

    def _outputs(self, name: str, inputs: Observations) -> torch.Tensor:
        if not self._is_flat:
            return self._nets[name](inputs)
        # The same as the network's own call, whose dispatch costs as much as a small layer.
        *hidden, last = self._layers[name]
        for weight, bias in hidden:
            inputs = functional.linear(inputs, weight, bias).relu_()
        return functional.linear(inputs, *last)

    def _by_head(self, name: str, inputs: Observations) -> torch.Tensor:
        outputs = self._outputs(name, inputs)
        if self._config.dueling:
            return dueling.dueling_q(outputs, self.heads)
        return self.heads.split(outputs)

    def _regularize(self) -> None:
        config, rate = self._config, self.optimizer.learning_rate
        pull = rate * decay.strength(self.updates, config.full_decay_updates)
        if config.weight_decay:
            decay.shrink_all(self._vectors["online"], pull * config.weight_decay)
        if config.input_decay:
            first_layer = self._layers["online"][0][0].detach()
            decay.shrink_inputs(first_layer[:, self._flat_columns], pull * config.input_decay)
        if config.coarse_fraction:
            self.fine_steps.pull_to_lines(1 if self.is_coarse else min(rate * FINE_DECAY, 1))

    def _rewire_inputs(self, ratio: torch.Tensor, shift: torch.Tensor) -> None:
        """Each old standard input is now the new one times `ratio`, plus `shift`."""
        with torch.no_grad():
            for (weight, bias), *_ in self._layers.values():
                columns = weight[:, self._flat_columns]
                bias.add_(columns @ shift)
                columns.mul_(ratio)
