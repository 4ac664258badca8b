"""What a step costs, and how long training is likely to take."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass

from gdqn.bridge.fleet import Fleet
from gdqn.check.finding import Finding
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.practice import ROUNDS_AT_ONCE, Practice

# A middling run, where the config leaves the length open.
TYPICAL_STEPS = 300_000
TRIAL_SECONDS, WARM_UP_STEPS = 2.0, 200
# A likely training time from which the game is called slow.
SLOW_SECONDS = 20 * 60
# With fewer agents in a process, most of a step's time goes to the round trip.
FEW_AGENTS = 4


@dataclass(frozen=True)
class Cost:
    # Of random play, over all processes.
    seconds_per_step: float
    training_steps_per_second: float
    training_steps: int
    training_seconds: float


def measure_cost(config: TrainConfig, fleet: Fleet, seconds_per_step: float) -> Cost:
    """Trains for a moment, and keeps nothing."""
    steps = config.total_timesteps if isinstance(config.total_timesteps, int) else TYPICAL_STEPS
    brief = {"learning_starts": WARM_UP_STEPS, "buffer_size": min(config.buffer_size, 10_000)}
    practice = Practice(config.model_copy(update=brief), fleet)
    counts = (sum(practice.rollout.transitions.values()) for _ in practice.rounds(0, lambda: 0.0))

    def train_on() -> int:
        """Rounds arrive in groups, so only whole groups can be timed."""
        return sum(itertools.islice(counts, ROUNDS_AT_ONCE))

    done = 0
    while done < 2 * WARM_UP_STEPS:
        done += train_on()
    started, done = time.monotonic(), 0
    while not done or time.monotonic() - started < TRIAL_SECONDS:
        done += train_on()
    speed = done / (time.monotonic() - started)
    return Cost(seconds_per_step, speed, steps, steps / speed)


def findings(cost: Cost, fleet: Fleet) -> Iterator[Finding]:
    if cost.training_seconds < SLOW_SECONDS:
        return
    remedy = "Turn off what only people need, such as animation and particles, and use fewer rays."
    if sum(fleet.agent_counts.values()) < FEW_AGENTS * len(fleet.games):
        remedy = "Train several copies of the scene at once, with --project and --copies 32."
    message = f"The game is slow: training is likely to take {duration(cost.training_seconds)}."
    yield Finding("slow", "warning", message, remedy)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 100 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"
