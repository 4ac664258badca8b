import numpy as np
import pytest
from gymnasium import spaces

from gdqn.dqn.network import is_heavy, usable_device

FLAT, CAMERA = spaces.Box(-1, 1, (100,)), spaces.Box(0, 255, (3, 36, 36), np.uint8)


@pytest.mark.parametrize(
    ("space", "net_arch", "device"),
    [(FLAT, [256, 256], "cpu"), (FLAT, [1024, 1024], "cuda"), (CAMERA, [64], "cuda")],
)
def test_auto_takes_a_gpu_only_for_a_large_network(space, net_arch, device, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    assert usable_device("auto", is_heavy(space, net_arch, batch_size=256)).type == device
