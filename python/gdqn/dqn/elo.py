"""Elo ratings that best explain all results so far, whatever the order in which they came."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

# A lead of 400 points means odds of 10 to 1.
POINTS_PER_LOG_ODDS = 400 / math.log(10)
NEWTON_STEPS = 50


class Result(NamedTuple):
    player: Hashable
    opponent: Hashable
    # The player's mean, where a win counts 1 and a draw a half.
    points: float
    games: int


def ratings(results: Sequence[Result]) -> dict[Hashable, float]:
    """The Bradley-Terry fit, with a mean of 0. Each result gets one more game, a draw, so that
    nobody is infinitely better."""
    players = list(dict.fromkeys(x for result in results for x in result[:2]))
    leads = np.zeros((len(results), len(players)))
    for row, result in enumerate(results):
        leads[row, players.index(result.player)] += 1
        leads[row, players.index(result.opponent)] -= 1
    games = np.array([result.games + 1 for result in results])
    won = np.array([result.points * result.games + 0.5 for result in results])
    strengths = np.zeros(len(players))
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-leads @ strengths))
        gradient = leads.T @ (won - games * chances)
        curvature = leads.T * (games * chances * (1 - chances)) @ leads
        strengths += np.linalg.lstsq(curvature, gradient, rcond=None)[0].clip(-1, 1)
    return dict(zip(players, POINTS_PER_LOG_ODDS * (strengths - strengths.mean()), strict=True))
