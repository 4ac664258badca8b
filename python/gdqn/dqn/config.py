"""A training run's settings. Keys use SB3's names where SB3 has one."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gdqn import bundled, paths
from gdqn.bridge.fleet import Fleet
from gdqn.bridge.layout import Layout
from gdqn.bridge.options import Bins, GameOptions
from gdqn.dqn.lesson import Lesson
from gdqn.errors import GdqnError, suggest
from gdqn.scoring.stop_rule import StopRule
from gdqn.settings import (
    Auto,
    Name,
    Settings,
    Spelling,
    canonical,
    merged,
    one_complaint,
    parse_overrides,
    read_values,
    validated,
)

OUTSIDE_GAME, CAMERA_GAME = "outside_game", "camera_game"
# Under `train_freq: auto`, how often each transition is replayed on average. Many agents make
# steps cheap, so beyond FEW_AGENTS the ratio falls with their number.
REPLAY_RATIO, LOWEST_REPLAY_RATIO, FEW_AGENTS = 16, 4, 32
# Under `total_timesteps: auto`, the most steps that one command trains for.
AUTO_STEP_CAP = 2_000_000
Count = Annotated[int, Field(ge=1)]
Episodes = Annotated[int, Field(ge=1, le=1_000_000)]
Share = Annotated[float, Field(ge=0, le=1)]
TypedPath = Annotated[Path, AfterValidator(lambda path: paths.typed(path).absolute())]


_one_complaint = one_complaint("a positive whole number or auto")


@BeforeValidator
def _no_minus_one(value: Any) -> Any:
    if value == -1:
        raise ValueError("for SB3's -1, an update per transition, give the value of train_freq")
    return value


class LearnerConfig(Settings):
    """The defaults are SB3's. Every interval counts transitions, summed over all agents."""

    # The keys of RL Baselines3 Zoo's configs.
    foreign_keys: ClassVar[dict[str, str]] = {
        "n_timesteps": "Call it total_timesteps.",
        "policy": "Leave it out: the observations decide the kind of network.",
        "policy_kwargs": "Give its net_arch as a key of its own, such as net_arch: [256, 256].",
        "normalize": "Use normalize_observations and normalize_rewards.",
        "frame_stack": "Call it history.",
        "optimize_memory_usage": "Leave it out: each observation is stored once.",
        "env_wrapper": "Leave it out: gdqn wraps the game itself.",
    }

    learning_rate: float = Field(1e-4, gt=0)
    final_learning_rate: float | None = Field(None, ge=0)
    buffer_size: Count = 1_000_000
    learning_starts: int = Field(100, ge=0)
    batch_size: int = Field(32, ge=1, le=65_536)
    tau: float = Field(1.0, gt=0, le=1)
    gamma: Share = 0.99
    train_freq: Annotated[Count | Auto, _one_complaint] = 4
    gradient_steps: Annotated[Count, _no_minus_one] = 1
    target_update_interval: Count = 10_000
    exploration_fraction: Share = 0.1
    max_exploration_steps: Count | None = None
    exploration_initial_eps: Share = 1.0
    exploration_final_eps: Share = 0.05
    max_grad_norm: float = Field(10.0, gt=0)
    net_arch: list[Annotated[int, Field(ge=1, le=4096)]] = Field([64, 64], max_length=16)
    device: Name = "auto"

    n_steps: int = Field(1, ge=1, le=100)
    td_lambda: Share | None = None
    double_q: bool = False
    dueling: bool = False
    weight_decay: float = Field(0.0, ge=0, le=10)
    input_decay: Share = 0.0
    full_decay_updates: Count | None = None
    coarse_fraction: Share = 0.0
    average_updates: Count = 1
    average_growth: Share = 0.0
    huber_delta: float = Field(1.0, gt=0)
    normalize_observations: bool = False
    normalize_rewards: bool = False
    detect_time_limit: bool = False
    optimizer: Annotated[Literal["adam", "muon"], Spelling] = "adam"
    curiosity: bool = False

    @property
    def update_interval(self) -> int:
        """`train_freq`, with `auto` settled for few agents."""
        return self.update_interval_for(1)

    def update_interval_for(self, n_agents: int) -> int:
        if isinstance(self.train_freq, int):
            return self.train_freq
        ratio = max(REPLAY_RATIO * FEW_AGENTS / max(n_agents, FEW_AGENTS), LOWEST_REPLAY_RATIO)
        return max(int(self.batch_size * self.gradient_steps / ratio), 1)


class TrainConfig(LearnerConfig, GameOptions):
    """docs/config.md describes each key."""

    bridge: Annotated[Literal["gdqn", "godot_rl"], Spelling] = "gdqn"
    action_bins: Bins = "auto"
    history: int = Field(0, ge=0, le=64)
    joint_actions: bool = False
    total_timesteps: Annotated[Count | Auto, _one_complaint] = 100_000
    minutes: float | None = Field(None, gt=0)
    eval_freq: Annotated[Count | Auto, _one_complaint] = "auto"
    n_eval_episodes: Annotated[Episodes | Auto, _one_complaint] = "auto"
    n_final_episodes: Annotated[Episodes | Auto, _one_complaint] = "auto"
    stop_success_rate: Share | None = None
    stop_mean_reward: float | None = None
    snapshots: bool = True
    checkpoint_seconds: float = Field(60.0, gt=0)

    from_model: TypedPath | None = None
    curriculum: list[Lesson] = Field([], max_length=100)
    demos: TypedPath | None = None
    offline: bool = False
    self_play: Annotated[
        bool | Annotated[Literal["board_game"], Spelling],
        one_complaint("true, false or board_game"),
    ] = False
    snapshot_share: Share = 0.2

    @property
    def stop_rule(self) -> StopRule:
        return StopRule(self.stop_success_rate, self.stop_mean_reward)

    @property
    def step_budget(self) -> int:
        """For work whose length must be known in advance."""
        if self.total_timesteps == "auto":
            raise GdqnError("This needs a number of steps. Give one as total_timesteps.")
        return self.total_timesteps

    def for_learner(self, n_agents: int) -> TrainConfig:
        """The buffer is no larger than the run can fill, with a last state for every decision."""
        settled = {"train_freq": self.update_interval_for(n_agents)}
        if self.total_timesteps != "auto":
            most = 2 * (self.total_timesteps + 2 * n_agents)
            settled["buffer_size"] = min(self.buffer_size, most)
        return self.model_copy(update=settled)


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
    typed = merged(given, parse_overrides(overrides))
    return merged(_one_budget(values), _one_budget(typed))


def _one_budget(values: dict[str, Any]) -> dict[str, Any]:
    """A budget in time or in steps takes the place of any from a layer below it."""
    if values.get("minutes") is not None:
        return {"total_timesteps": "auto"} | values
    return {"minutes": None} | values if "total_timesteps" in values else values


def resolve(chosen: Mapping[str, Any], is_bundled: bool = True) -> TrainConfig:
    """What the user has `chosen`, on top of the shipped config for that level or game."""
    given = validated(TrainConfig, chosen)
    last_lesson = given.curriculum[-1].parameters if given.curriculum else {}
    level = last_lesson.get("level", given.level)
    name = level if level in bundled.LEVELS else bundled.DEFAULT_LEVEL
    defaults = read_values(_shipped()[name if is_bundled else OUTSIDE_GAME])
    # Naming a level is for the user: the game may turn out to have none.
    defaults.pop("level", None)
    for overlay in _overlays(given, is_bundled):
        defaults |= read_values(paths.CONFIGS / "overlays" / f"{overlay}.yaml")
    # Where the last lesson names a level, that is the run's level.
    scored = {"level": level} if isinstance(last_lesson.get("level"), str) else {}
    config = validated(TrainConfig, merged(defaults, chosen, scored))
    if config.curriculum and config.bridge != "gdqn":
        raise GdqnError("godot-rl cannot change a game's parameters. Leave out --bridge.")
    # A level's config is tuned to that level's own rewards.
    is_tuned = config.rewards == defaults.get("rewards", {}) and config.level in (None, name)
    if is_tuned or "normalize_rewards" in chosen:
        return config
    return config.model_copy(update={"normalize_rewards": True})


def resolve_connected(chosen: Mapping[str, Any], fleet: Fleet) -> TrainConfig:
    """Once the game has said what it is, the config can name its level and suit its cameras."""
    profile = fleet.profile
    is_bundled = profile.name == bundled.NAME
    return resolve_for_game(chosen, is_bundled, profile.level, fleet.layouts.values())


def resolve_for_game(
    chosen: Mapping[str, Any], is_bundled: bool, level: str | None, layouts: Iterable[Layout]
) -> TrainConfig:
    own_level = {"level": chosen.get("level") or level} if level else {}
    has_camera = any(layout.cameras for layout in layouts)
    camera = read_values(_shipped()[CAMERA_GAME]) if has_camera else {}
    return resolve({**camera, **chosen, **own_level}, is_bundled)


def _overlays(given: TrainConfig, is_bundled: bool) -> list[str]:
    """The files in configs/overlays whose defaults suit these settings."""
    applies = {
        "curiosity": given.curiosity and not is_bundled,
        "head_start": given.from_model or given.demos,
        "board_game": given.self_play == "board_game",
        "offline": given.offline,
    }
    return [name for name, is_due in applies.items() if is_due]


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in paths.CONFIGS.glob("*.yaml")}
