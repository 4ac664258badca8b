from types import SimpleNamespace

import numpy as np
import pytest
import torch

from gdqn.bridge.decisions import Ending
from gdqn.dqn.heads import Heads
from gdqn.inspector.attribution import closest_rivals, explain
from gdqn.inspector.episodes import Episode, Hindsight, look_back, value_after, worst_first
from gdqn.inspector.steps import steps_by_interest
from gdqn.inspector.verdict import action_use, calibrate

Q = np.array([[1.0, 0.0], [0.0, 2.0], [0.5, -3.0]])
REWARDS = np.array([0.0, 1.0, -1.0])


def played(values, returns, td_errors=(0,), **ending):
    hindsight = Hindsight(np.zeros(len(values)), np.array(td_errors), np.array(returns))
    return Episode(np.zeros((len(values), 1)), np.c_[values], hindsight, ending)


def test_td_errors_and_returns_by_hand():
    hindsight = look_back(Q, REWARDS, last_value=0.0, gamma=0.5)
    assert hindsight.td_errors.tolist() == [0.0, -0.75, -1.5]
    assert hindsight.returns.tolist() == [0.25, 0.5, -1.0]
    assert Episode(Q, Q, hindsight).fall == 2


def test_only_a_timeout_keeps_the_last_value():
    class Doubler:
        model = SimpleNamespace(metadata=SimpleNamespace(time_limit=9))

        def q_values(self, observations, _masks):
            return 2 * observations

    timeout = {"TimeLimit.truncated": True}
    assert value_after(Ending(0, 0, {}, [1.0, 2.0]), Doubler(), 3, 7) == 0
    assert value_after(Ending(0, 0, timeout, [1.0, 2.0]), Doubler(), 3, 7) == 4
    assert value_after(Ending(0, 0, timeout), Doubler(), 3, 7) == 7
    assert value_after(Ending(0, 0, {}), Doubler(), 9, 7) == 7
    assert look_back(Q, REWARDS, 4.0, gamma=0.5).returns.tolist() == [0.75, 1.5, 1.0]


def test_failures_come_first_even_when_they_earn_more():
    endings = [(True, 1), (False, 5), (True, 0), (False, 2)]
    episodes = [played([0], [0], is_success=won, episode={"r": r}) for won, r in endings]
    assert [x.ending["episode"]["r"] for x in worst_first(episodes)] == [2, 5, 0, 1]


def test_overestimation_counts_episodes_as_the_samples():
    found = calibrate([played([1] * 50, [0] * 50), played([1] * 50, [1] * 50)])
    assert (found.mean_q, found.mean_return, found.overestimation) == (1, 0.5, 0.5)
    # Two samples, 0 and 1: the standard error is 0.5 however long the episodes are.
    assert found.margin == pytest.approx(1.96 * 0.5, abs=1e-3)


def test_action_use_lists_unused_actions_unless_there_are_too_many():
    greedy = np.array([[2, 2, 2, 0], [2, 2, 0, 0]])[..., None]
    assert action_use(greedy, list("abc"), 3)[1] == ("b", [0, 0])
    assert action_use(greedy, list("abc"), 2) == [("c", [0.75, 0.5]), ("a", [0.25, 0.5])]


def test_the_fall_the_end_and_the_start_are_kept_first():
    episode = played([0] * 100, [0] * 100, td_errors=-np.eye(100)[40])
    assert steps_by_interest(episode)[:5].tolist() == [40, 99, 0, 39, 41]


def test_the_rivals_are_legal_and_from_the_head_that_matters_most():
    q = np.array([[5, 4, 0, 5, 1], [5, -np.inf, 2, 4, 5], [-np.inf, -np.inf, 5, -np.inf, 5]])
    assert closest_rivals(q, Heads((3, 2), False)).tolist() == [[3, 4], [0, 2], [2, 2]]


def test_a_linear_network_is_explained_by_its_weights():
    net = torch.nn.Linear(2, 3, bias=False)
    net.weight.data = torch.tensor([[1.0, 1.0], [3.0, 0.0], [-9.0, 0.0]])
    reasons = explain(net, np.float32([[2, 3]]), np.array([1.0, 0.0]), np.array([[1, 0]]))
    assert (reasons.best[0], reasons.runner_up[0]) == (1, 0)
    assert (reasons.lead[0], reasons.typical_lead[0]) == (1, 2)
    assert reasons.shares.tolist() == [[2, -3]]


def test_the_shares_add_up_to_the_lead_and_skip_an_unused_input():
    torch.manual_seed(0)
    net = torch.nn.Sequential(torch.nn.Linear(6, 32), torch.nn.ReLU(), torch.nn.Linear(32, 4))
    net[0].weight.data[:, 5] = 0
    seen = np.random.default_rng(0).normal(size=(300, 6)).astype(np.float32)
    reasons = explain(net, seen, seen.mean(axis=0), np.tile([0, 1], (300, 1)))
    total = reasons.typical_lead + reasons.shares.sum(axis=1)
    np.testing.assert_allclose(total, reasons.lead, atol=0.01)
    assert not reasons.shares[:, 5].any()
