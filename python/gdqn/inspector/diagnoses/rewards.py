"""Faults in what an agent earns, and in what it expects to."""

from collections.abc import Sequence

import numpy as np

from gdqn.inspector.diagnoses.finding import Finding, locate
from gdqn.inspector.episodes import Episode, look_back
from gdqn.inspector.subject import Subject
from gdqn.inspector.verdict import mean_part, part_names

# Q-values are far above the returns if this share of them tops the best return by this share of
# the returns' size.
MANY_DECISIONS, FAR = 0.05, 0.5
# A part dwarfs the goal if it comes to this many times as much.
DWARFS = 5
# A part is all that an agent plays for if it is this share of what it earns.
MOST = 0.8
FEWEST_EPISODES = 3
PART_ADVICE = "Make that part smaller, or the reward for the goal larger."


def inflated_values(episodes: Sequence[Episode], subject: Subject) -> Finding | None:
    assert subject.model
    returns = np.concatenate([_earned(episode, subject.model.gamma) for episode in episodes])
    values = np.concatenate([episode.q.max(axis=1) for episode in episodes])
    size = max(np.abs(returns).max(), np.ptp(returns))
    if (values > returns.max() + FAR * size).mean() < MANY_DECISIONS:
        return None
    sentence = (
        f"Its Q-values reach {values.max():,.4g}, far above any return: the best that it got "
        f"was {returns.max():,.4g}."
    )
    advice = (
        "It expects reward that never comes. Train for longer, or lower learning_rate or gamma."
    )
    return Finding("inflated_values", sentence, advice, *locate(episodes, int(values.argmax())))


def outweighed_goal(episodes: Sequence[Episode], _subject: Subject) -> Finding | None:
    """The goal's reward is what the last step of a success pays beyond a usual step."""
    won = [episode for episode in episodes if episode.is_success]
    lost = [episode for episode in episodes if not episode.is_success]
    if not won:
        return _farmed(lost)
    goal = float(np.mean([_bonus(episode.rewards) for episode in won]))
    for name in part_names(episodes):
        at_goal = np.mean([_bonus(episode.reward_parts.get(name, np.zeros(1))) for episode in won])
        in_successes = mean_part(won, name)
        if goal <= 0 or at_goal >= goal / 2:
            continue
        start = f"The reward part “{name}” outweighs the goal, which pays {goal:,.3g}"
        if len(lost) >= FEWEST_EPISODES and mean_part(lost, name) - in_successes > goal:
            sentence = (
                f"{start}: it comes to {mean_part(lost, name):+,.3g} in a failure and "
                f"{in_successes:+,.3g} in a success, so failing is worth more."
            )
            return _part_finding(sentence, lost, name)
        if abs(in_successes) > DWARFS * goal:
            return _part_finding(
                f"{start}: it comes to {in_successes:+,.3g} an episode.", won, name
            )
    return None


def _bonus(paid: np.ndarray) -> float:
    return float(paid[-1] - (np.median(paid[:-1]) if len(paid) > 1 else 0))


def _farmed(episodes: Sequence[Episode]) -> Finding | None:
    """With no success, the goal's reward is unseen. What shows is a part that pays for ever."""
    timeouts = [x for x in episodes if x.is_truncated and x.is_success is False]
    totals = {name: mean_part(timeouts, name) for name in part_names(timeouts)}
    if len(timeouts) < len(episodes) / 2 or not totals:
        return None
    name = max(totals, key=totals.__getitem__)
    paid = [episode.reward_parts.get(name, np.zeros(1)) for episode in timeouts]
    in_second_halves = np.mean([part[len(part) // 2 :].sum() for part in paid])
    keeps_paying = totals[name] > 0 and in_second_halves > totals[name] / 4
    is_most_of_reward = totals[name] >= MOST * sum(map(abs, totals.values()))
    if not (keeps_paying and is_most_of_reward):
        return None
    sentence = (
        f"The reward part “{name}” outweighs the goal: the agent never succeeds, but collects "
        f"{totals[name]:,.3g} of it an episode until time runs out."
    )
    return _part_finding(sentence, timeouts, name)


def _part_finding(sentence: str, episodes: Sequence[Episode], name: str) -> Finding:
    having = [episode for episode in episodes if name in episode.reward_parts] or episodes
    episode = max(having, key=lambda episode: abs(mean_part([episode], name)))
    return Finding("outweighed_goal", sentence, PART_ADVICE, episode, len(episode.q) - 1)


def _earned(episode: Episode, gamma: float) -> np.ndarray:
    """Returns that owe nothing to the network: after a timeout, the mean reward goes on."""
    assert episode.hindsight
    was_cut_short = episode.hindsight.returns[-1] != episode.rewards[-1]
    rest = 0.0
    if was_cut_short and gamma < 1:
        rest = float(episode.rewards.mean()) / (1 - gamma)
    return look_back(episode.q, episode.rewards, rest, gamma).returns
