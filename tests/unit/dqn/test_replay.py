import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st

from gdqn.dqn.replay import Replay
from gdqn.dqn.rollout import Step
from gdqn.errors import GdqnError

SPACE = spaces.Box(-np.inf, np.inf, (1,), np.float32)
RUNS_ON, ENDS, TIMES_OUT = range(3)


def filled(script, size, n_steps, gamma=0.5):
    """`script[t][a]` is a reward and an ending. Agent a sees 100a + t, negated at the end."""
    agents = np.arange(len(script[0]))
    replay = Replay(size, SPACE, len(agents), gamma, n_steps)
    for time, row in enumerate(script):
        seen = (100.0 * agents + time)[:, None]
        infos = [
            {"TimeLimit.truncated": end == TIMES_OUT, "terminal_observation": -seen[agent] - 1}
            for agent, (_, end) in enumerate(row)
        ]
        ended = [agent for agent, (_, end) in enumerate(row) if end]
        rewards = np.array([reward for reward, _ in row], np.float32)
        replay.add(Step(seen, agents, rewards, seen + 1, ended, infos))
    return replay


def contents(replay):
    batch = replay.get(np.arange(replay.count))
    columns = batch.returns, batch.discounts, batch.next_observations[:, 0]
    return dict(zip(batch.observations[:, 0].tolist(), zip(*columns, strict=True), strict=True))


def test_three_step_returns_by_hand():
    script = [[(1, RUNS_ON)], [(2, RUNS_ON)], [(4, RUNS_ON)], [(8, ENDS)], [(1, TIMES_OUT)]]
    stored = contents(filled(script, 100, 3))
    assert stored[0] == (1 + 1 + 1, 0.125, 3)
    assert stored[1][:2] == (2 + 2 + 2, 0)
    assert stored[3][:2] == (8, 0)
    assert stored[4] == (1, 0.5, -5)


moves = st.tuples(st.integers(-4, 4), st.sampled_from([RUNS_ON] * 3 + [ENDS, TIMES_OUT]))
scripts = st.lists(st.lists(moves, min_size=2, max_size=2), min_size=1, max_size=20)


@given(scripts, st.integers(1, 30), st.integers(1, 4))
def test_returns_match_a_plain_sum(script, size, n_steps):
    for seen, (total, discount, landing) in contents(filled(script, size, n_steps)).items():
        agent, start = divmod(int(seen), 100)
        expected, weight = 0, 1
        for time in range(start, min(start + n_steps, len(script))):
            reward, end = script[time][agent]
            expected, weight = expected + weight * reward, weight * 0.5 * (end != ENDS)
            if end:
                break
        assert (total, discount) == (expected, weight)
        assert not weight or landing == (100 * agent + time + 1) * (-1 if end else 1)


@given(scripts, st.integers(1, 30), st.integers(1, 30), st.integers(1, 3))
def test_a_restored_buffer_holds_the_newest_transitions(script, size, new_size, new_agents):
    old, new = filled(script, size, 3), Replay(new_size, SPACE, new_agents, 0.5, 3)
    new.restore(old.state())
    newest = sorted(contents(old), key=lambda seen: (seen % 100, seen))[old.count - new.count :]
    assert new.count > min(old.count, new.capacity) - new_agents
    assert contents(new) == {seen: contents(old)[seen] for seen in newest}


def test_no_return_runs_across_a_reset():
    replay = filled([[(1, RUNS_ON)]], 100, 3)
    replay.cut()
    replay.add(Step(np.array([[7.0]]), [0], np.array([64.0]), np.array([[8.0]]), [], [{}]))
    assert contents(replay)[0] == (1, 0.5, 1)


def test_a_buffer_too_large_for_memory_is_refused():
    with pytest.raises(GdqnError, match=r"needs 32,000\.0 GB.*buffer_size="):
        Replay(10**12, SPACE, 1, 0.9, 1)
