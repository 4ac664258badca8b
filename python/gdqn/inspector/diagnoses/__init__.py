"""Faults that show in an agent's episodes, each told in a sentence."""

from collections.abc import Sequence

from gdqn.inspector.diagnoses import actions, inputs, rewards
from gdqn.inspector.diagnoses.finding import Finding
from gdqn.inspector.episodes import Episode, worst_first
from gdqn.inspector.subject import Subject

__all__ = ["Finding", "diagnose"]

# Those that explain a failure most directly come first.
DIAGNOSES = (
    actions.stuck,
    actions.dithering,
    actions.stalled,
    rewards.outweighed_goal,
    rewards.inflated_values,
    actions.unused,
    inputs.constant,
    inputs.ignored,
)


def diagnose(episodes: Sequence[Episode], subject: Subject) -> list[Finding]:
    """`subject` played the episodes."""
    ordered = worst_first(list(episodes))
    return [found for diagnosis in DIAGNOSES if (found := diagnosis(ordered, subject))]
