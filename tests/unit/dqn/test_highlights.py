import numpy as np
from gymnasium import spaces

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.dqn.curiosity import whose_turn
from gdqn.dqn.highlights import highlights
from gdqn.dqn.replay import Replay


def test_the_highlights_are_the_chosen_steps_of_the_episode_that_was_paid():
    replay = Replay(200, spaces.Box(0, 200, (1,)), (2,), 0.9)
    for step in range(101):
        endings = [Ending(0, float(step == 20), {})] if step and step % 4 == 0 else []
        decision = Decisions(np.array([0]), np.float32([[step]]), np.zeros(1), None, endings)
        decision.choices, decision.explored = np.zeros((1, 1), int), np.array([step == 17])
        replay.add(decision)
    assert sorted(highlights(replay, np.random.default_rng(0))) == [16, 18, 19]


def test_the_given_share_of_the_agents_is_curious():
    counts = [whose_turn(np.arange(64), 0, share).sum() for share in (0, 0.25, 1)]
    assert np.allclose(counts, [0, 16, 64], atol=1)
