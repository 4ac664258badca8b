"""Scores as people read them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gdqn.dqn.evaluation import Score


def describe(score: Score) -> str:
    lines = [f"Episodes     {score.episodes:,}"]
    if score.success_interval:
        low, high = score.success_interval
        lines.append(
            f"Success      {score.success_rate:.2%}  (95% interval {low:.2%} to {high:.2%})"
        )
    low, high = score.reward_interval
    spread = f"  (95% interval {low:.3f} to {high:.3f})" if score.episodes > 1 else ""
    shares = (f"{name} {count / score.episodes:.2%}" for name, count in score.outcomes.items())
    lines += [
        f"Mean reward  {score.mean_reward:.3f}{spread}",
        f"Mean length  {score.mean_length:.1f} steps",
        f"Outcomes     {', '.join(shares)}",
    ]
    return "\n".join(lines)


def headline(score: Score | None) -> str:
    if score is None:
        return "no episode yet"
    reward = f"reward {score.mean_reward:.2f}"
    return reward if score.success_rate is None else f"success {score.success_rate:.1%}  {reward}"
