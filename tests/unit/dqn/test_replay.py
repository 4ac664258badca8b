import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdqn.bridge.spaces import observation_space
from gdqn.dqn.actor import Actor
from gdqn.dqn.heads import Heads
from gdqn.dqn.replay import Replay
from gdqn.errors import GdqnError
from scripted_play import ENDS, RUNS_ON, SPACE, TIMES_OUT, WAITS, decisions, filled, rounds, scripts
from support import layout_of


def contents(replay):
    batch = replay.get(replay.complete_rows())
    columns = batch.returns, batch.discounts, batch.next_observations[:, 0]
    return dict(zip(batch.observations[:, 0].tolist(), zip(*columns, strict=True), strict=True))


def test_three_step_returns_by_hand():
    script = [[(1, RUNS_ON)], [(2, RUNS_ON)], [(4, RUNS_ON)], [(8, ENDS)], [(1, TIMES_OUT)]]
    stored = contents(filled(script, 100, 3))
    assert stored[0] == (1 + 1 + 1, 0.125, 3)
    assert stored[1][:2] == (2 + 2 + 2, 0)
    assert stored[3][:2] == (8, 0)
    assert stored[4] == (1, 0.5, -5)


@given(scripts, st.integers(6, 30), st.integers(1, 4))
def test_returns_match_a_plain_sum(script, size, n_steps):
    for seen, (total, discount, landing) in contents(filled(script, size, n_steps)).items():
        agent, start = divmod(int(seen), 100)
        later = [(t, *script[t][agent]) for t in range(start, len(script))]
        expected, weight = 0, 1
        for step in [step for step in later if step[2] != WAITS][:n_steps]:
            time, reward, end = step
            expected, weight = expected + weight * reward, weight * 0.5 * (end != ENDS)
            if end:
                break
        assert (total, discount) == (expected, weight)
        assert not weight or landing == (100 * agent + time + 1) * (-1 if end else 1)


@given(scripts, st.integers(6, 30), st.integers(6, 30))
def test_a_restored_buffer_holds_the_newest_transitions(script, size, new_size):
    old, new = filled(script, size, 3), Replay(new_size, SPACE, (2,), 0.5, 3)
    new.restore(old.state())
    assert new.count == min(old.count, new_size)
    assert contents(new).items() <= contents(old).items()
    assert new_size < old.count or contents(new) == contents(old)


@given(scripts, st.integers(1, 4))
def test_a_history_comes_back_as_the_actor_saw_it_with_each_frame_stored_once(script, history):
    one = {"obs": {"size": [1], "space": "box"}}
    layout = layout_of({"move": {"size": 2, "action_type": "discrete"}}, one, history=history)
    rng = np.random.default_rng(0)
    actor = Actor(Heads((2,), True), lambda made: rng.random((len(made.agents), 2)), layout)
    replay = Replay(100, observation_space(layout), (2,), 0.5, history=history)
    given_inputs = {}
    for made in rounds(script):
        actor.act(made)
        replay.add(made)
        timeouts = [ending.observation for ending in made.endings if ending.is_truncated]
        given_inputs |= {row[0]: row.tolist() for row in [*made.observations, *timeouts]}
    stored = replay.inputs(np.arange(replay.count))
    assert {row[0]: row.tolist() for row in stored} == given_inputs
    assert replay.steps.frames.shape == (100, 1 + 2)


def test_a_history_by_hand():
    one = {"obs": {"size": [1], "space": "box"}}
    layout = layout_of({"move": {"size": 2, "action_type": "discrete"}}, one, history=2)
    actor = Actor(Heads((2,), True), lambda made: np.c_[0 * made.agents, 1], layout)
    seen = []
    for made in rounds([[(0, RUNS_ON)], [(0, RUNS_ON)], [(0, ENDS)]]):
        actor.act(made)
        seen += made.observations.tolist()
    assert seen == [[0, 0, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0], [2, 0, 1, 1, 0, 1], [3, 0, 0, 3, 0, 0]]


def test_no_return_runs_across_a_reset():
    replay = filled([[(1, RUNS_ON)]], 100, 3)
    replay.cut()
    replay.add(decisions([(0, 7, 64)], []))
    assert contents(replay) == {0: (1, 0.5, 1)}


def test_a_buffer_too_large_for_memory_is_refused():
    with pytest.raises(GdqnError, match=r"needs 30,000\.0 GB.*buffer_size="):
        Replay(10**12, SPACE, (2,), 0.9)
