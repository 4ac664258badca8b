"""A training run's settings. Keys use SB3's names where SB3 has one."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, WrapValidator

from gdqn import paths
from gdqn.bridge.options import DEFAULT_LEVEL, GameOptions, level_id
from gdqn.errors import GdqnError, suggest
from gdqn.settings import (
    Name,
    Settings,
    Spelling,
    canonical,
    merged,
    parse_overrides,
    read_values,
    validated,
)

OUTSIDE_GAME = "outside_game"
Count = Annotated[int, Field(ge=1)]
Episodes = Annotated[int, Field(ge=1, le=1_000_000)]
Auto = Annotated[Literal["auto"], Spelling]
Share = Annotated[float, Field(ge=0, le=1)]


@WrapValidator
def _one_complaint(value: Any, check: Callable[[Any], Any]) -> Any:
    try:
        return check(value)
    except ValidationError:
        raise ValueError("give a positive whole number or auto") from None


class LearnerConfig(Settings):
    """The defaults are SB3's. Every interval counts transitions, summed over all agents."""

    learning_rate: float = Field(1e-4, gt=0)
    final_learning_rate: float | None = Field(None, ge=0)
    buffer_size: Count = 1_000_000
    learning_starts: int = Field(100, ge=0)
    batch_size: int = Field(32, ge=1, le=65_536)
    tau: float = Field(1.0, gt=0, le=1)
    gamma: Share = 0.99
    train_freq: Annotated[Count | Auto, _one_complaint] = 4
    gradient_steps: Count = 1
    target_update_interval: Count = 10_000
    exploration_fraction: Share = 0.1
    exploration_initial_eps: Share = 1.0
    exploration_final_eps: Share = 0.05
    max_grad_norm: float = Field(10.0, gt=0)
    net_arch: list[Annotated[int, Field(ge=1, le=4096)]] = Field([64, 64], max_length=16)
    device: Name = "auto"

    n_steps: int = Field(1, ge=1, le=100)
    double_q: bool = False
    average_updates: Count = 1
    huber_delta: float = Field(1.0, gt=0)
    normalize_observations: bool = False


class TrainConfig(LearnerConfig, GameOptions):
    """docs/config.md describes each key."""

    total_timesteps: Count = 100_000
    eval_freq: Annotated[Count | Auto, _one_complaint] = "auto"
    n_eval_episodes: Annotated[Episodes | Auto, _one_complaint] = "auto"
    n_final_episodes: Annotated[Episodes | Auto, _one_complaint] = "auto"
    stop_success_rate: Share | None = None
    stop_mean_reward: float | None = None
    checkpoint_seconds: float = Field(60.0, gt=0)

    def learner_settings(self, n_agents: int) -> dict[str, Any]:
        """The buffer is no larger than the run, which ends on a whole row of agents."""
        size = min(self.buffer_size, self.total_timesteps + n_agents)
        return self.model_dump(include=set(LearnerConfig.model_fields)) | {"buffer_size": size}


def chosen_settings(
    config: str | None, flags: Mapping[str, Any], overrides: Iterable[str]
) -> dict[str, Any]:
    """A config file or a shipped config's name, then the flags that are given, then `--set`."""
    values: dict[str, Any] = {}
    if config:
        path, shipped = paths.typed(config), _shipped()
        if not path.is_file() and path.parent in (Path(), Path("configs")):
            path = shipped.get(canonical(path.stem), path)
        if path.is_dir():
            raise GdqnError(
                f"{config} is a folder. Give a YAML file, or carry a run on with "
                "--resume --run-dir FOLDER."
            )
        if not path.is_file():
            raise GdqnError(
                f"There is no config at {config}. {suggest(path.stem, sorted(shipped))}"
            )
        values = read_values(path)
    given = {key: value for key, value in flags.items() if value is not None}
    return merged(values, given, parse_overrides(overrides))


def resolve(chosen: Mapping[str, Any], our_game: bool = True) -> TrainConfig:
    """What the user has `chosen`, on top of the shipped config for that level or game."""
    name = (level_id(chosen.get("level")) or DEFAULT_LEVEL) if our_game else OUTSIDE_GAME
    shipped = _shipped()
    defaults = read_values(shipped.get(str(name), shipped[DEFAULT_LEVEL]))
    # Naming a level is for the user: a game that turns out not to be ours has none.
    defaults.pop("level", None)
    return validated(TrainConfig, merged(defaults, chosen))


def resolve_connected(chosen: Mapping[str, Any], our_game: bool) -> TrainConfig:
    """Once the game has said whether it is ours, the config can name its level."""
    level = {"level": chosen.get("level") or DEFAULT_LEVEL} if our_game else {}
    return resolve({**chosen, **level}, our_game)


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in paths.CONFIGS.glob("*.yaml")}
