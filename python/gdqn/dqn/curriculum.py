"""`curriculum`: training passes through lessons, and every score is on the last one."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.fleet import Fleet
from gdqn.dqn.history import History
from gdqn.dqn.lesson import Lesson
from gdqn.scoring.score import Score

# A lesson is judged by this many of its latest episodes, or by this many for each agent: the
# first episodes to end are the short ones.
FEWEST_EPISODES, EPISODES_AN_AGENT = 100, 2


class Curriculum:
    """With no lessons, it does nothing."""

    def __init__(self, lessons: Sequence[Lesson], fleet: Fleet, history: History) -> None:
        self._lessons, self._fleet, self._history = lessons, fleet, history
        for lesson in lessons:
            fleet.check_parameters(lesson.parameters)
        window = max(FEWEST_EPISODES, EPISODES_AN_AGENT * sum(fleet.agent_counts.values()))
        self._endings: deque[dict[str, Any]] = deque(maxlen=window)

    @property
    def index(self) -> int:
        return max(min(len(self._history.lesson_starts), len(self._lessons) - 1), 0)

    def set_current_lesson(self) -> None:
        """It holds from the next reset on."""
        if self._lessons:
            self._fleet.set_parameters(self._lessons[self.index].parameters)

    def set_last_lesson(self) -> None:
        if self._lessons:
            self._fleet.set_parameters(self._lessons[-1].parameters)

    def see(self, reply: Mapping[str, Decisions], progress: float) -> str | None:
        """Moves on to the next lesson if that is due, and then returns a sentence that says so."""
        if self.index >= len(self._lessons) - 1:
            return None
        endings = [x.info for decisions in reply.values() for x in decisions.endings if x.counts]
        self._endings.extend(endings)
        is_passed = bool(endings) and self._is_passed()
        # A mark that is out of reach must not keep the run from its last lesson.
        is_overdue = progress >= (self.index + 1) / len(self._lessons)
        if not (is_passed or is_overdue):
            return None
        self._history.start_lesson()
        self._endings.clear()
        verdict = "is passed" if is_passed else "was not passed in its share of the run"
        return (
            f"Lesson {self.index} {verdict}. Lesson {self.index + 1} of {len(self._lessons)} "
            f"starts at {self._history.timesteps:,} steps."
        )

    def _is_passed(self) -> bool:
        if len(self._endings) != self._endings.maxlen:
            return False
        score = Score.of(self._endings)
        return self._lessons[self.index].pass_rule.is_met(score.success_rate, score.mean_reward)
