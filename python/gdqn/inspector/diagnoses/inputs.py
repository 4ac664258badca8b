"""Faults in what an agent sees. An input counts once, however long its history is."""

from collections.abc import Sequence

import numpy as np

from gdqn.bridge.spaces import Observations, each, take
from gdqn.inspector.diagnoses.finding import FEWEST_DECISIONS, Finding, listed, locate
from gdqn.inspector.episodes import Episode
from gdqn.inspector.inputs import flat_inputs, stacked
from gdqn.inspector.steps import MAX_INPUTS_SHOWN
from gdqn.inspector.subject import Subject

SAMPLES = 64
# An input is ignored if it moves the Q-values by less than this share of what the strongest does.
NEGLIGIBLE = 0.005


def constant(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    seen = np.concatenate([episode.flat[:, : _width(subject)] for episode in episodes])
    fixed = np.flatnonzero((seen == seen[0]).all(axis=0))
    if len(seen) < FEWEST_DECISIONS or not len(fixed):
        return None
    names = listed([subject.observation_names[index] for index in fixed])
    subject_words = (
        f"The input {names} never changes"
        if len(fixed) == 1
        else f"The inputs {names} never change"
    )
    sentence = f"{subject_words} in {len(seen):,} decisions."
    advice = "That is harmless if the game never varies it. Otherwise a sensor is broken."
    return Finding("constant_input", sentence, advice, episodes[0], 0)


def ignored(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    """Moves each input in turn from its lowest value to its highest, in a sample of decisions."""
    seen, width = np.concatenate([episode.flat for episode in episodes]), _width(subject)
    low, high = seen.min(axis=0), seen.max(axis=0)
    varied = np.flatnonzero(low[:width] < high[:width])
    if not 0 < len(varied) <= MAX_INPUTS_SHOWN:
        return None
    places = (locate(episodes, row) for row in np.linspace(0, len(seen) - 1, SAMPLES, dtype=int))
    sample = stacked([take(episode.observations, step) for episode, step in places])
    stride = seen.shape[1] // max(subject.layout.history if subject.layout else 1, 1)

    def effect(index: int) -> float:
        ages = slice(index, None, stride)
        lowest, highest = (_outputs_with(subject, sample, ages, x[ages]) for x in (low, high))
        return float(np.abs(highest - lowest).max())

    effects = np.array([effect(index) for index in varied.tolist()])
    unheard = varied[effects <= NEGLIGIBLE * effects.max()]
    if not len(unheard):
        return None
    names = listed([subject.observation_names[index] for index in unheard])
    sentence = f"The network ignores {names}: over the whole range, the Q-values hardly move."
    advice = "If that matters in the game, check that the reward depends on it."
    highest = int(seen[:, unheard[0]].argmax())
    return Finding("ignored_input", sentence, advice, *locate(episodes, highest))


def _width(subject: Subject) -> int:
    """The number of inputs in the newest observation."""
    return subject.layout.width if subject.layout else len(subject.observation_names)


def _outputs_with(
    subject: Subject, sample: Observations, columns: slice, values: np.ndarray
) -> np.ndarray:
    changed = each(np.copy, sample)
    flat_inputs(changed)[:, columns] = values
    return subject.outputs(changed)
