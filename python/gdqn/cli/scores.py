"""Scores as people read them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gdqn.scoring.score import Score


def describe(score: Score) -> str:
    if score.is_endless:
        return (
            f"No episode ended in {score.mean_length:,.0f} steps, so the score is per step.\n"
            f"Reward per step  {amount(score.reward_per_step)}"
        )
    lines = [f"Episodes     {score.episodes:,}"]
    if score.success_interval:
        low, high = score.success_interval
        lines.append(
            f"Success      {score.success_rate:.2%}  (95% interval {low:.2%} to {high:.2%})"
        )
    interval = " to ".join(map(amount, score.reward_interval))
    spread = f"  (95% interval {interval})" if score.episodes > 1 else ""
    shares = (f"{name} {count / score.episodes:.2%}" for name, count in score.outcomes.items())
    lines += [
        f"Mean reward  {amount(score.mean_reward)}{spread}",
        f"Mean length  {score.mean_length:.1f} steps",
        f"Outcomes     {', '.join(shares)}",
    ]
    if score.is_partial:
        per_step = amount(score.reward_per_step)
        lines.append(f"An unfinished episode counts its reward so far. Per step, it is {per_step}.")
    return "\n".join(lines)


def describe_each(scores: Mapping[str, Score]) -> str:
    """By behaviour, if there are several."""
    if len(scores) == 1:
        return describe(*scores.values())
    return "\n\n".join(f"{name}\n{describe(score)}" for name, score in scores.items())


def headline(score: Score | None) -> str:
    if score is None:
        return "no episode yet"
    if score.is_endless:
        return f"reward per step {amount(score.reward_per_step)}"
    reward = f"reward {amount(score.mean_reward, 2)}"
    return reward if score.success_rate is None else f"success {score.success_rate:.1%}  {reward}"


def amount(reward: float, decimals: int = 3) -> str:
    """A reward in small units must not read as 0."""
    return (
        f"{reward:.2e}" if 0 < abs(reward) < 10 ** (1 - decimals) / 2 else f"{reward:.{decimals}f}"
    )
