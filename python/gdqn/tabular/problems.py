"""From an environment's name to something that an agent can learn."""

from dataclasses import dataclass, replace
from typing import Any

import gymnasium as gym
from gymnasium.envs.toy_text.frozen_lake import MAPS

from gdqn.errors import GdqnError, suggest
from gdqn.tabular import textbook
from gdqn.tabular.config import NAMED, Config
from gdqn.tabular.gym_world import GymWorld
from gdqn.tabular.maps import MOVES
from gdqn.tabular.mdp import Mdp
from gdqn.tabular.world import MdpWorld, World

DEFAULT_TIME_LIMIT = 1_000  # steps, for an environment that sets none
CLIFF_MAP = ["F" * 12] * 3 + ["S" + "C" * 10 + "G"]


@dataclass(frozen=True)
class Problem:
    title: str
    world: World
    actions: list[str]
    map: list[str] | None = None

    @property
    def mdp(self) -> Mdp | None:
        """The full rules, where they are known. Exact answers need them."""
        return self.world.mdp if isinstance(self.world, MdpWorld) else None


def make_problem(config: Config) -> Problem:
    if config.is_lake:
        return _frozen_lake(config)
    match config.env:
        case "taxi":
            actions = ["south", "north", "east", "west", "pick up", "drop off"]
            return Problem("Taxi", _listed(_toy_text(_newest("Taxi")), config), actions)
        case "cliff_walking":
            world = _listed(_toy_text(_newest("CliffWalking")), config)
            return Problem("CliffWalking", world, ["up", "right", "down", "left"], CLIFF_MAP)
        case "dyna_maze":
            world = _listed(textbook.dyna_maze(), config)
            return Problem("Dyna maze", world, list(MOVES), textbook.MAZE)
        case "maximization_bias":
            world = _listed(textbook.maximization_bias(), config)
            return Problem("Maximization bias", world, textbook.BIAS_ACTIONS)
        case "cart_pole":
            env = _make("CartPole-v1", max_episode_steps=config.time_limit)
            pole = GymWorld(env, config, _time_limit(env), lasting_wins=True)
            return Problem("CartPole", pole, ["left", "right"])
    return _other(config)


def _frozen_lake(config: Config) -> Problem:
    rows = config.map or MAPS["8x8" if config.env == "frozen_lake_8x8" else "4x4"]
    cells, height, width = "".join(rows), len(rows), len(rows[0])
    env = _make(
        "FrozenLake-v1",
        desc=[list(row) for row in rows],
        is_slippery=config.slippery,
        # Gymnasium's 100 steps for 4x4 and 200 for 8x8, and enough for any winding path.
        max_episode_steps=max(100, 25 * max(height, width), 2 * len(cells)),
    )
    goals = frozenset(state for state, letter in enumerate(cells) if letter == "G")
    title = f"FrozenLake {height}x{width}, {'slippery' if config.slippery else 'not slippery'}"
    return Problem(title, _listed(_transition_table(env, goals), config), list(MOVES), rows)


def _other(config: Config) -> Problem:
    env = _make(config.env, max_episode_steps=config.time_limit)
    core, wrappers = env.unwrapped, env.spec.additional_wrappers if env.spec else ()
    world: World
    # A wrapper may change the rules, and then the environment's own table no longer holds.
    if hasattr(core, "P") and hasattr(core, "initial_state_distrib") and not wrappers:
        world = MdpWorld(_transition_table(env, goals=frozenset()))
    else:
        world = GymWorld(env, config, _time_limit(env), lasting_wins=False)
    actions = [f"action {number}" for number in range(max(world.action_counts))]
    return Problem(config.env, world, actions)


def _toy_text(env_id: str) -> Mdp:
    """Taxi or CliffWalking, where the only way to end an episode is to succeed."""
    mdp = _transition_table(_make(env_id), goals=frozenset())
    endings = mdp.outcomes["next_state"][mdp.outcomes["terminal"]]
    return replace(mdp, goals=frozenset(endings.tolist()))


def _transition_table(env: gym.Env, goals: frozenset[int]) -> Mdp:
    core: Any = env.unwrapped
    transitions = [
        [
            [(float(chance), int(to), float(reward), bool(end)) for chance, to, reward, end in row]
            for row in (core.P[state][action] for action in range(core.action_space.n))
        ]
        for state in range(core.observation_space.n)
    ]
    return Mdp(transitions, list(core.initial_state_distrib), _time_limit(env), goals)


def _listed(mdp: Mdp, config: Config) -> MdpWorld:
    return MdpWorld(replace(mdp, time_limit=config.time_limit) if config.time_limit else mdp)


def _time_limit(env: gym.Env) -> int:
    return (env.spec and env.spec.max_episode_steps) or DEFAULT_TIME_LIMIT


def _newest(name: str) -> str:
    """Gymnasium drops an id, such as Taxi-v3, when it adds the next version."""
    return max(spec.id for spec in gym.registry.values() if spec.id.startswith(f"{name}-v"))


def _make(env_id: str, **options: Any) -> gym.Env:
    try:
        return gym.make(env_id, **options)
    except gym.error.UnregisteredEnv:
        remedy = suggest(env_id, [*NAMED, *gym.registry])
        if not remedy.startswith("Did"):
            remedy = f"Give a Gymnasium id or one of: {', '.join(NAMED)}."
        raise GdqnError(f"There is no environment '{env_id}'. {remedy}") from None
    except (gym.error.Error, ImportError, TypeError, ValueError) as error:
        raise GdqnError(f"Gymnasium cannot make '{env_id}': {error}") from None
