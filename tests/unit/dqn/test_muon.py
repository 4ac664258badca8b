import pytest
import torch

from gdqn.dqn.muon import FlatMuon, orthogonalized
from gdqn.dqn.optimizer import flatten


def test_a_weak_direction_becomes_about_as_long_as_a_strong_one():
    found = orthogonalized(torch.tensor([[20.0, 0], [0, -1], [0, 0]]))
    assert found.flatten().tolist() == pytest.approx([1, 0, 0, -1, 0, 0], abs=0.35)


def test_it_fits_a_network():
    torch.manual_seed(0)
    net = torch.nn.Sequential(torch.nn.Linear(2, 16), torch.nn.ReLU(), torch.nn.Linear(16, 1))
    optimizer = FlatMuon(net.parameters(), flatten(net.parameters()), 0.02)
    inputs, wanted = torch.tensor([[0.0, 0], [0, 1], [1, 0], [1, 1]]), torch.tensor([0.0, 1, 1, 0])
    for _ in range(200):
        optimizer.step((net(inputs)[:, 0] - wanted).square().mean(), 10)
    assert net(inputs)[:, 0].tolist() == pytest.approx(wanted.tolist(), abs=0.1)
