from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdqn.dqn.replay import TimeLimit
from gdqn.dqn.traces import lambda_returns, sample_traces
from scripted_play import ENDS, RUNS_ON, filled, scripts


def test_lambda_returns_by_hand():
    """Two runs: steps 0, 2 and 3, and step 1 alone."""
    go_on = [np.array([True, False]), np.array([True]), np.array([False])]
    td_targets, next_values = np.array([1.0, 7, 2, 10]), np.array([4.0, 99, 6, 99])
    returns = lambda_returns(td_targets, next_values, np.full(4, 0.5), go_on)
    assert returns.tolist() == [1 + 0.5 * (4 - 4), 7, 2 + 0.5 * (10 - 6), 10]


@given(scripts, st.integers(6, 60), st.integers(1, 5), st.integers(0, 99))
def test_with_lambda_1_and_no_values_a_return_is_the_plain_sum(script, size, length, seed):
    replay = filled(script, size, 1)
    traces = sample_traces(replay, np.random.default_rng(seed), 40, length)
    if traces is None:
        return
    steps, nothing = traces.steps, np.zeros(len(traces.steps.returns))
    returns = lambda_returns(steps.returns, nothing, steps.discounts, traces.go_on)

    assert len(traces.go_on) <= length
    runs = np.arange(len(traces.go_on[0]))
    depths = np.zeros(len(runs), int)
    for goes_on in traces.go_on:
        depths[runs] += 1
        runs = runs[goes_on]
    row_of = {replay.steps.frames.item(row): row for row in replay.complete_rows()}
    for run, depth in enumerate(depths):
        row = row_of[steps.observations.item(run)]
        assert returns[run] == replay.get(np.array([row]), depth).returns[0]


def test_each_step_is_drawn_as_often_as_any_other():
    script = [[(0, ENDS if time in (0, 2, 13) else RUNS_ON)] for time in range(20)]
    replay, rng, drawn = filled(script, 100, 1), np.random.default_rng(0), Counter()
    for _ in range(200):
        drawn.update(sample_traces(replay, rng, 210, 4).steps.observations[:, 0].tolist())
    assert [drawn[time] for time in range(20)] == pytest.approx([2_000] * 20, rel=0.1)


def test_no_return_runs_into_a_random_action_or_a_step_whose_last_state_is_hidden():
    replay = filled([[(0, RUNS_ON)], [(0, RUNS_ON)], [(0, ENDS)]], 100, 1)
    rng = np.random.default_rng(0)
    assert len(sample_traces(replay, rng, 50, 1_000).go_on) == 3
    replay.set_time_limit(TimeLimit(3, -1, 1))
    assert len(sample_traces(replay, rng, 50, 1_000).go_on) == 2
    replay.steps.explored[1] = True
    assert len(sample_traces(replay, rng, 50, 1_000).go_on) == 1
