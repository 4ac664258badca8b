"""The checks during training. They read the run's own replay buffers, a few times in all."""

from collections.abc import Callable

from gdqn.check.examine import examine, plays_of
from gdqn.check.finding import Finding
from gdqn.dqn.training import Run

# The steps, counted from this command's start, after which the stored play is examined.
LOOKS = (5_000, 20_000, 80_000)
# Many harmless causes are gone by then, so a warning waits for this look.
FIRST_WARNING = 20_000


class Watch:
    def __init__(self, run: Run, tell: Callable[[Finding], None]) -> None:
        self._run, self._tell = run, tell
        self._first_step = run.history.timesteps
        self._looks = list(LOOKS)
        self._told: set[tuple[str | None, str, str]] = set()

    def see_round(self, _reply: object) -> None:
        if self._looks and self._run.history.timesteps - self._first_step >= self._looks[0]:
            self._look(with_warnings=self._looks.pop(0) >= FIRST_WARNING)

    def _look(self, with_warnings: bool) -> None:
        trainees = self._run.practice.trainees
        plays = plays_of(self._run.fleet, {name: x.replay for name, x in trainees.items()})
        # A full buffer has lost the early, random play. A good agent's play may well look dead.
        if any(play.replay.count == play.replay.capacity for play in plays.values()):
            return
        for finding in examine(plays):
            key = (finding.behavior, finding.code, finding.level)
            if key not in self._told and self._is_worth_telling(finding, with_warnings):
                self._told.add(key)
                self._tell(finding)

    def _is_worth_telling(self, finding: Finding, with_warnings: bool) -> bool:
        config = self._run.config
        expects_rare_reward = config.curiosity or config.demos or config.curriculum
        if finding.code == "no_reward" and expects_rare_reward:
            return False
        if finding.level == "fault":
            return True
        # The run itself tells of a time limit that it allows for.
        return with_warnings and finding.code != "unmarked_time_limit"
