"""Episodes that never end, and time limits that the game does not mark."""

from collections.abc import Iterator

from gdqn.check.finding import Finding, fault_if
from gdqn.check.play import Play
from gdqn.dqn.time_limit import find_time_limit

# In decisions. An episode that has lasted this long is not just a long one.
ENDLESS = 2_000


def is_settled(play: Play) -> bool:
    return play.has_ending or play.longest_episode >= ENDLESS


def findings(play: Play) -> Iterator[Finding]:
    if not play.has_ending and is_settled(play):
        yield _no_ending(play)
    elif limit := find_time_limit(play.replay):
        yield _unmarked_limit(play, limit.length)


def _no_ending(play: Play) -> Finding:
    """A game that is meant to be endless keeps paying. One that has run out does not."""
    is_late = play.replay.steps.ages[play.rows] > play.longest_episode // 2
    late_rewards = play.rewards[is_late]
    has_run_out = bool(late_rewards.min() == late_rewards.max())
    message = f"No episode ended, though one has lasted {play.longest_episode:,} decisions."
    call = "Call end_episode()" if play.has_link else "Set the controller's done, and reset,"
    remedy = f"{call} when the agent wins, loses or runs out of time."
    if has_run_out:
        message += " In its second half, nothing changed the reward."
    else:
        remedy += " A game that is meant to be endless is fine, and is scored by reward per step."
    return Finding("no_ending", fault_if(has_run_out), message, remedy)


def _unmarked_limit(play: Play, length: int) -> Finding:
    message = (
        f"Episodes keep ending after about {length:,} decisions, and none gets further. "
        "That looks like a time limit, but the game does not mark it as one."
    )
    if play.has_link:
        remedy = 'When time runs out, call end_episode("timeout", false, true).'
    else:
        remedy = (
            "gdqn allows for it. To leave no doubt, "
            'return "TimeLimit.truncated": true from get_info() when time runs out.'
        )
    return Finding("unmarked_time_limit", fault_if(play.has_link), message, remedy)
