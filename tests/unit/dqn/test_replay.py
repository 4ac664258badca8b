import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.spaces import observation_space
from gdqn.dqn.actor import Actor
from gdqn.dqn.heads import Heads
from gdqn.dqn.replay import Replay
from gdqn.errors import GdqnError
from support import layout_of

SPACE = spaces.Box(-np.inf, np.inf, (1,), np.float32)
RUNS_ON, ENDS, TIMES_OUT, WAITS = range(4)


def rounds(script):
    """`script[t][a]` is the reward and ending of agent a's step t. It sees 100a + t, negated at
    the end. An agent that WAITS makes no decision in that round."""
    yield decisions([(agent, 100 * agent, 0) for agent in range(len(script[0]))], [])
    for time, row in enumerate(script, 1):
        deciding, endings = [], []
        for agent, (reward, end) in enumerate(row):
            seen = 100 * agent + time
            if end in (ENDS, TIMES_OUT):
                info = {"TimeLimit.truncated": end == TIMES_OUT}
                endings.append(Ending(agent, reward, info, np.float32([-seen])))
            if end != WAITS:
                deciding.append((agent, seen, reward * (end == RUNS_ON)))
        yield decisions(deciding, endings)


def decisions(rows, endings):
    agents, seen, rewards = np.array(rows, np.float32).reshape(-1, 3).T
    made = Decisions(agents.astype(int), seen[:, None], rewards, endings=endings)
    made.choices = np.zeros((len(rows), 1), int)
    return made


def filled(script, size, n_steps):
    replay = Replay(size, SPACE, (2,), 0.5, n_steps)
    for made in rounds(script):
        replay.add(made)
    return replay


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


moves = st.tuples(st.integers(-4, 4), st.sampled_from([RUNS_ON] * 3 + [ENDS, TIMES_OUT, WAITS]))
scripts = st.lists(st.lists(moves, min_size=2, max_size=2), min_size=1, max_size=20)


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
    with pytest.raises(GdqnError, match=r"needs 29,000\.0 GB.*buffer_size="):
        Replay(10**12, SPACE, (2,), 0.9)
