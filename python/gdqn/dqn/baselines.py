"""Actors that have learned nothing, to compare a model with."""

from collections.abc import Callable

import numpy as np

from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import to_choices
from gdqn.dqn.actor import Actor
from gdqn.dqn.heads import Heads
from gdqn.errors import GdqnError, suggest


def at_random(layout: Layout, seed: list[int]) -> Actor:
    heads = Heads(layout.branch_sizes, is_joint=False)
    noise = noise_by_agent(sum(heads.sizes), seed)
    return Actor(heads, lambda decisions: noise(decisions.agents))


def noise_by_agent(size: int, seed: list[int]) -> Callable[[np.ndarray], np.ndarray]:
    """Each agent has a generator of its own, so it does not matter which game answers first."""
    generators: dict[int, np.random.Generator] = {}

    def noise(agents: np.ndarray) -> np.ndarray:
        for agent in set(agents.tolist()) - set(generators):
            generators[agent] = np.random.default_rng([*seed, agent])
        return np.array([generators[agent].random(size) for agent in agents.tolist()])

    return noise


def always(layout: Layout, action: str) -> Actor:
    """Where a mask forbids a choice of `action`, it takes that branch's first legal one."""
    heads = Heads(layout.branch_sizes, is_joint=False)
    values = heads.preferring(named_choices(layout, action)[None])
    return Actor(heads, lambda decisions: values.repeat(len(decisions.agents), axis=0))


def named_choices(layout: Layout, action: str, others: np.ndarray | None = None) -> np.ndarray:
    """A choice per branch, from the name or number of one of a saved network's outputs.

    Where that is one branch's choice, the other branches get `others`, or their middle choice.
    """
    names = [name.lower() for name in layout.action_names]
    outputs = {label: output for output, name in enumerate(names) for label in (str(output), name)}
    if action.lower() not in outputs:
        raise GdqnError(f"The game has no action '{action}'. {suggest(action.lower(), names)}")
    output, sizes = outputs[action.lower()], layout.branch_sizes
    if layout.has_joint_outputs:
        return np.asarray(to_choices(np.array([output]), sizes)[0])
    choices = (np.array(sizes) - 1) // 2 if others is None else others.copy()
    branch = int(np.searchsorted(np.cumsum(sizes), output, side="right"))
    choices[branch] = output - sum(sizes[:branch])
    return choices
