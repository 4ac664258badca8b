"""A game that pays nothing to learn from."""

from collections.abc import Iterator

from gdqn.check.finding import Finding, fault_if
from gdqn.check.play import Play

FEWEST_DECISIONS = 1_000
# A reward that this much play has not found is too rare to learn from in good time.
AMPLE_DECISIONS = 50_000


def is_settled(play: Play) -> bool:
    if len(play.rows) < FEWEST_DECISIONS:
        return False
    return _has_signal(play) or play.wins > 0 or len(play.rows) >= AMPLE_DECISIONS


def findings(play: Play) -> Iterator[Finding]:
    if len(play.rows) < FEWEST_DECISIONS or _has_signal(play):
        return
    steps, paid = len(play.rows), float(play.rewards[0])
    call = "Call add_reward()" if play.has_link else "Add to the controller's reward"
    remedy = f"{call} when the agent does well or badly."
    if paid:
        message = f"All {steps:,} steps paid the same reward, {paid:.3g}, so no action is better."
    elif play.wins:
        message = f"No reward was paid in {steps:,} steps, though {play.wins:,} episodes were won."
    else:
        message = f"No reward was paid in {steps:,} steps, so there is nothing to learn from."
    if not play.wins:
        remedy += (
            " If only a distant goal pays, reward progress towards it too. Or train with "
            "curiosity, a curriculum or demonstrations: see docs/hard_games.md."
        )
    yield Finding("no_reward", fault_if(is_settled(play)), message, remedy)


def _has_signal(play: Play) -> bool:
    """The same reward on every step teaches something too, if it matters when an episode ends."""
    lowest, highest = play.rewards.min(), play.rewards.max()
    if lowest != highest:
        return True
    return bool(lowest != 0 and play.has_real_ending)
