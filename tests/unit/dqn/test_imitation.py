import numpy as np
import pytest
import torch
from gymnasium import spaces

from gdqn.dqn.imitation import MARGIN, TEMPERATURE, conservative_loss, margin_loss
from gdqn.dqn.novelty import Novelty


def test_the_margin_loss_ends_once_the_shown_choice_leads_by_the_margin():
    q_values = torch.tensor([[[1.0, 3.0]], [[1.0, 1.0 + MARGIN]]])
    assert margin_loss(q_values[:1], torch.tensor([[0]])).item() == pytest.approx(2 + MARGIN)
    assert margin_loss(q_values[1:], torch.tensor([[1]])).item() == pytest.approx(0, abs=1e-6)


def test_the_conservative_loss_lowers_an_untried_choice_and_raises_the_one_shown():
    q_values = torch.tensor([[[2.0, 2.0]]], requires_grad=True)
    loss = conservative_loss(q_values, torch.tensor([[0]]))
    loss.backward()
    assert loss.item() == pytest.approx(TEMPERATURE * np.log(2), abs=1e-6)
    assert q_values.grad.flatten().tolist() == pytest.approx([-0.5, 0.5], abs=1e-5)


def test_a_rare_state_is_more_novel_than_a_common_one():
    torch.manual_seed(0)
    novelty, states = Novelty(spaces.Box(-1, 1, (8,)), torch.device("cpu")), torch.eye(8)
    for _ in range(200):
        novelty.see(states[:6])
    found = novelty.see(states)
    assert found[6:].min() > 10 * found[:6].max()
