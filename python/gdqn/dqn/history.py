"""What a run has found out so far, which its checkpoint keeps beside the learners."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.scoring.score import UNFINISHED

# The weight of the latest episode in the running lengths.
RECENCY = 0.02
# Part of an episode says enough of an agent, if endings pay less than this share of what steps do.
SLIGHT_ENDINGS = 0.2


@dataclass
class History:
    # The most transitions that one round has brought.
    n_agents: int
    timesteps: int = 0
    seconds: float = 0.0
    resets: int = 0
    training: list[dict[str, Any]] = field(default_factory=list)
    evaluations: list[dict[str, Any]] = field(default_factory=list)

    # What tells this game from another version of it. None where that was not recorded.
    fingerprint: dict[str, str] | None = None
    # Each time that a resumed run found its game changed: `timesteps` and `what`.
    changes: list[dict[str, Any]] = field(default_factory=list)
    # Where the schedules start.
    first_timestep: int = 0

    # The part of `minutes` that earlier commands have used.
    budget_seconds: float = 0.0
    evaluation_steps: int = 0
    # The part of `seconds` that evaluations have taken.
    evaluation_seconds: float = 0.0
    # By behaviour, as `trend.Bins`.
    trends: dict[str, list[list[float]]] = field(default_factory=dict)

    # In decisions: the mean of late, a long one of late, and the longest that has ever ended.
    episode_length: float = 100.0
    long_episode: float = 0.0
    longest_episode: int = 0
    # The length so far of the oldest training episode that is still going on.
    running_episode: int = 0
    # Whether an episode has been waited for in vain, with none ever seen to end.
    is_endless: bool = False
    # Whether the agents play against each other.
    is_contest: bool = False

    # In training: what ordinary steps have gained, and what endings have gained or cost.
    paid_on_the_way: float = 0.0
    paid_at_endings: float = 0.0
    reports_success: bool = False
    # Whether the best model's rank comes from episodes that were cut short.
    has_partial_rank: bool = False

    # The step at which each lesson after the first began.
    lesson_starts: list[int] = field(default_factory=list)
    # In self-play: by behaviour, each snapshot's steps and its Elo rating.
    ratings: dict[str, dict[int, float]] = field(default_factory=dict)

    @property
    def is_paid_on_the_way(self) -> bool:
        """Then an agent can be scored without waiting for its episode to end."""
        is_slight = self.paid_at_endings < SLIGHT_ENDINGS * self.paid_on_the_way
        return is_slight and not self.reports_success

    def see_rewards(self, decisions: Decisions) -> None:
        self.paid_on_the_way += float(decisions.rewards.clip(min=0).sum())
        for ending in decisions.endings:
            self.paid_at_endings += abs(float(ending.reward))
            self.reports_success |= "is_success" in ending.info

    def start_lesson(self) -> None:
        self.lesson_starts.append(self.timesteps)
        self.trends = {}

    def see_endings(self, endings: Iterable[Ending]) -> None:
        for ending in endings:
            if ending.info.get("outcome") == UNFINISHED:
                self.is_endless = not self.longest_episode
            elif "episode" in ending.info:
                self._see_length(ending.info["episode"]["l"])

    def forget_game(self, what: str) -> None:
        self.changes.append({"timesteps": self.timesteps, "what": what})
        self.first_timestep = self.timesteps
        self.longest_episode = self.evaluation_steps = 0
        self.is_endless = self.is_contest = False
        self.paid_on_the_way = self.paid_at_endings = 0.0
        self.reports_success = self.has_partial_rank = False
        self.trends, self.ratings = {}, {}

    def _see_length(self, length: int) -> None:
        share = RECENCY if self.longest_episode else 1
        self.episode_length += share * (length - self.episode_length)
        self.long_episode = max(length, self.long_episode + share * (length - self.long_episode))
        self.longest_episode = max(self.longest_episode, length)
        self.is_endless = False
