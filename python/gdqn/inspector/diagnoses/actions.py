"""Faults in what an agent does."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gdqn.inspector.diagnoses.finding import FEWEST_DECISIONS, Finding, listed, locate
from gdqn.inspector.episodes import Episode
from gdqn.inspector.inputs import as_vectors
from gdqn.inspector.subject import Subject

# A habit counts if it fills half an episode and at least SHORT steps, or else LONG steps.
SHORT, LONG = 20, 200
# An agent that dithers keeps each of its two choices for at most this many steps.
MAX_HOLD = 3
# An agent that takes one action this often is not reacting to anything.
NEARLY_ALWAYS = 0.99
# Stalling has no pattern to give it away, so it counts only in this share of the episodes.
OFTEN = 0.1


class Stretch(NamedTuple):
    episode: Episode
    start: int
    length: int
    branch: int


# Given a number for the action of each step, says for each step whether it goes on with a habit.
Habit = Callable[[np.ndarray], np.ndarray]


def stuck(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    found = _stuck_stretches(episodes, subject)
    if not found:
        return _always_the_same(episodes, subject)
    episode, start, length, _ = found[0]
    action = subject.name_of(subject.chosen(episode.q[start]))
    sentence = (
        f"It gets stuck in {len(found):,} of {len(episodes):,} episodes: it repeats “{action}” "
        f"for {length:,} steps and gets nowhere."
    )
    advice = "Check that its inputs show what is in its way, and that standing still has a cost."
    return Finding("stuck", sentence, advice, episode, start)


def dithering(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    choices = subject.choices
    found = _dithering_stretches(episodes, subject)
    if not found:
        return None
    episode, start, length, branch = found[0]
    pair = np.unique(choices.greedy(episode.q[start : start + length])[:, branch])
    sentence = (
        f"It dithers in {len(found):,} of {len(episodes):,} episodes: it switches between "
        f"{listed([choices.names[choice] for choice in pair])} for {length:,} steps and gets "
        "nowhere."
    )
    advice = "Train for longer, or give it a memory with --set history=4."
    return Finding("dithering", sentence, advice, episode, start)


def stalled(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    """Progress that stops, with no habit as plain as those above."""
    habits = [*_stuck_stretches(episodes, subject), *_dithering_stretches(episodes, subject)]
    explained = {stretch.episode for stretch in habits}
    stretches = _fruitless_stretches(
        episodes, lambda x: subject.chosen(x.q), lambda actions: np.ones(len(actions), bool)
    )
    found = [x for x in stretches if x.start > 0 and x.episode not in explained]
    if len(found) < OFTEN * len(episodes):
        return None
    episode, start, length, _ = found[0]
    sentence = (
        f"It stalls in {len(found):,} of {len(episodes):,} episodes: after step {start:,} it "
        f"gets nowhere for {length:,} steps."
    )
    advice = "It has not learned to get past that place. Train for longer."
    return Finding("stalled", sentence, advice, episode, start)


def unused(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    """A continuous axis need not use every one of its steps."""
    choices, q = subject.choices, np.concatenate([episode.q for episode in episodes])
    values = choices.values(q)
    is_used = np.isin(np.arange(len(choices.names)), choices.greedy(q))
    was_offered = np.isfinite(values).sum(axis=0) >= FEWEST_DECISIONS
    never = np.flatnonzero(~is_used & was_offered & choices.is_discrete)
    if not len(never):
        return None
    names = listed([choices.names[choice] for choice in never])
    closest = int((values[:, never[0]] - q.max(axis=1)).argmax())
    sentence = f"It never takes {names} in {len(q):,} decisions."
    advice = "If the game needs that, check that it works. If not, training is faster without it."
    return Finding("unused_action", sentence, advice, *locate(episodes, closest))


def _always_the_same(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    """Episodes may end too soon for any stretch of them to be long."""
    chosen = subject.chosen(np.concatenate([episode.q for episode in episodes]))
    actions, counts = np.unique(chosen, axis=0, return_counts=True)
    share = counts.max() / len(chosen)
    has_a_choice = len(subject.action_names) > 1
    is_habit = len(chosen) >= SHORT and share >= NEARLY_ALWAYS
    some_episode_failed = not _went_well(episodes[0])
    if not (has_a_choice and is_habit and some_episode_failed):
        return None
    action = actions[counts.argmax()]
    sentence = f"It is stuck on “{subject.name_of(action)}”: that is {share:.0%} of its decisions."
    advice = "It has not learned to react. Train for longer, and check the game with gdqn check."
    first = int((chosen == action).all(axis=1).argmax())
    return Finding("stuck", sentence, advice, *locate(episodes, first))


def _stuck_stretches(episodes: Sequence[Episode], subject: Subject) -> list[Stretch]:
    def whole_actions(episode: Episode) -> np.ndarray:
        return np.unique(subject.chosen(episode.q), axis=0, return_inverse=True)[1].reshape(-1, 1)

    return list(_fruitless_stretches(episodes, whole_actions, _repeats))


def _dithering_stretches(episodes: Sequence[Episode], subject: Subject) -> list[Stretch]:
    return list(_fruitless_stretches(episodes, lambda x: subject.choices.greedy(x.q), _alternates))


def _fruitless_stretches(
    episodes: Sequence[Episode], actions_of: Callable[[Episode], np.ndarray], habit: Habit
) -> Iterator[Stretch]:
    """The longest of each episode that has one. `actions_of` gives [step, branch]."""
    longest = max(len(episode.q) for episode in episodes)
    for episode in episodes:
        if _went_well(episode) or len(episode.q) < SHORT:
            continue
        # A stock game does not say when time ran out, but those are its longest episodes.
        dragged_on = episode.is_truncated or len(episode.q) >= min(0.95 * longest, LONG)
        is_fruitless = _revisits(episode) | (dragged_on & _gains_nothing(episode))
        runs = [_longest_run(habit(column) & is_fruitless) for column in actions_of(episode).T]
        branch = int(np.argmax([length for _, length in runs]))
        start, length = runs[branch]
        if length >= np.clip(len(episode.q) / 2, SHORT, LONG):
            yield Stretch(episode, start, length, branch)


def _went_well(episode: Episode) -> bool:
    if episode.is_success is None:
        return bool(episode.rewards[-1] > 0 and not episode.is_truncated)
    return episode.is_success


def _revisits(episode: Episode) -> np.ndarray:
    """For each step, whether it saw just what one of the last few saw."""
    seen = as_vectors(episode.observations)
    is_old = np.zeros(len(seen), bool)
    for age in range(1, 2 * MAX_HOLD + 1):
        is_old[age:] |= (seen[age:] == seen[:-age]).all(axis=1)
    return is_old


def _gains_nothing(episode: Episode) -> np.ndarray:
    """For each step, whether the reward so far is no higher than it lately was.

    A reward for coming closer is paid and taken back as an agent goes to and fro.
    """
    so_far = np.pad(episode.rewards, (2 * MAX_HOLD, 0)).cumsum()
    lately = sliding_window_view(so_far[:-1], 2 * MAX_HOLD).max(axis=1)
    return np.asarray(so_far[2 * MAX_HOLD :] <= lately + 1e-6)


def _repeats(actions: np.ndarray) -> np.ndarray:
    return np.asarray(np.diff(actions, prepend=actions[0]) == 0)


def _alternates(actions: np.ndarray) -> np.ndarray:
    """For each step, whether the agent is going back and forth, as in 1 1 2 1 2 2 1.

    A hold is a run of one action. It counts if it is short, and repeats the hold two before it.
    """
    starts = np.flatnonzero(np.diff(actions, prepend=-1))
    lengths, held = np.diff(starts, append=len(actions)), actions[starts]
    comes_back = np.ones(len(held), bool)
    comes_back[2:] = held[2:] == held[:-2]
    return np.repeat(comes_back & (lengths <= MAX_HOLD), lengths)


def _longest_run(flags: np.ndarray) -> tuple[int, int]:
    """Its start and its length."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    starts, ends = changes[::2], changes[1::2]
    if not len(starts):
        return 0, 0
    longest = (ends - starts).argmax()
    return int(starts[longest]), int(ends[longest] - starts[longest])
