import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gdqn.dqn.folding import Layer, Weights
from gdqn.dqn.heads import Heads
from gdqn.dqn.loss import dqn_loss, next_value, td_target
from gdqn.dqn.replay import Batch


def table(*heads):
    return lambda _observations: torch.tensor([heads])


def batch(choices, masks=None):
    masks = masks and torch.tensor([masks])
    return Batch(None, torch.tensor([choices]), torch.ones(1), torch.tensor([0.9]), None, masks)


def target_of(online, target, batch, double_q):
    return td_target(batch, next_value(online, target, batch, double_q))


def loss_of(online, target, batch, huber_delta=1):
    td_targets = target_of(online, target, batch, False)
    return dqn_loss(online(None), batch.choices, td_targets, huber_delta)


def test_the_td_target_by_hand():
    online, target = table([2.0, 0.0]), table([3.0, 5.0])
    assert target_of(online, target, batch([0]), False) == pytest.approx(5.5)
    assert target_of(online, target, batch([0]), True) == pytest.approx(3.7)
    loss, q, td_error = loss_of(online, target, batch([0]))
    assert (q + 0.5 * td_error, loss) == pytest.approx((3.75, 3.0))
    assert loss_of(online, target, batch([0]), 4)[0] == 3.5**2 / 2


@pytest.mark.parametrize("double_q", [False, True])
def test_a_masked_action_is_in_no_td_target(double_q):
    masked = batch([0], [[True, False, True]])
    found = target_of(table([0.0, 9.0, 1.0]), table([-4.0, 100.0, -2.0]), masked, double_q)
    assert found == pytest.approx(1 + 0.9 * -2)


def test_branches_share_one_td_error():
    online, target = table([2.0, 0.0], [1.0, 6.0]), table([3.0, 5.0], [7.0, 1.0])
    _, q, td_error = loss_of(online, target, batch([0, 1]))
    assert (q, q + td_error) == pytest.approx(((2 + 6) / 2, 1 + 0.9 * (5 + 7) / 2))


@given(st.lists(st.integers(2, 4), min_size=1, max_size=4), st.integers(0, 99))
def test_branches_and_their_joint_fold_choose_the_same_legal_action(sizes, seed):
    rng, branched, joint = np.random.default_rng(seed), *(Heads((*sizes,), x) for x in (0, 1))
    values = rng.normal(size=(20, sum(sizes)))
    masks = rng.random(values.shape) < 0.5
    masks[np.arange(20)[:, None], branched.starts + rng.integers(sizes, size=(20, len(sizes)))] = 1
    last = Layer(torch.eye(sum(sizes)).double(), torch.zeros(sum(sizes)))
    folded = values @ Weights({}, [last]).with_joint_outputs(branched).layers[0].weight.numpy().T

    choices = branched.best(values, masks)

    assert np.take_along_axis(masks, branched.outputs(choices), axis=1).all()
    np.testing.assert_array_equal(joint.best(folded, masks), choices)
    chosen = np.take_along_axis(values, branched.outputs(choices), axis=1).mean(axis=1)
    np.testing.assert_allclose(joint.masked(folded, masks).max(axis=1), chosen)
