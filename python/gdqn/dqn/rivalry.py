"""Comparing two models where a score depends on how well the other agents play."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from gdqn.dqn.actor import Actor
from gdqn.dqn.evaluation import Evaluation
from gdqn.dqn.lineup import Lineup
from gdqn.scoring.score import Score

# Plays one evaluation with these actors.
Play = Callable[[Mapping[str, Actor]], Evaluation]
# Agents are dealt to two sides by this many coins, over and over.
COINS = 4099


def beats_in_same_company(
    play: Play, rival: Actor, name: str, actors: Mapping[str, Actor], score: Score
) -> bool:
    """Whether `rival` clearly beats the `score` of `actors[name]`, among the other actors."""
    return play({**actors, name: rival}).score(name).is_clearly_above(score)


def beats_head_to_head(play: Play, rival: Actor, name: str, actor: Actor) -> bool:
    """Whether `rival` clearly wins when each drives half of the agents, and then the other half.

    Nothing says which agents face each other, so the halves are random.
    """
    coins = np.random.default_rng(0).random(COINS) < 0.5
    coins[1] = not coins[0]  # Two agents alone must face each other.
    infos: dict[bool, list[dict]] = {True: [], False: []}
    for is_rivals in (coins, ~coins):
        lineup = Lineup([actor, rival], partial(_side_of, is_rivals))
        for ending in play({name: lineup}).endings(name):
            infos[is_rivals.item(ending.agent % COINS)].append(ending.info)
    return all(infos.values()) and Score.of(infos[True]).is_clearly_above(Score.of(infos[False]))


def _side_of(is_rivals: np.ndarray, agents: np.ndarray) -> np.ndarray:
    return is_rivals[agents % COINS]
