import errno
import os
import signal
from pathlib import Path

import pytest

from gdqn import atomic, interrupts
from gdqn.confidence import mean_margin, rate_interval
from gdqn.errors import GdqnError


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "model.zip"
    atomic.write_bytes(path, b"old")
    with pytest.raises(GdqnError, match="No space left"), atomic.replacing(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [(path.name, b"old")]


def test_a_signal_waits_for_a_held_block():
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before, finished = [signal.getsignal(number) for number in numbers], False
    interrupts.install()
    try:
        with pytest.raises(KeyboardInterrupt), interrupts.held():
            with interrupts.held():
                signal.raise_signal(signal.SIGTERM)
            finished = True
    finally:
        list(map(signal.signal, numbers, before, strict=True))
    assert finished


def test_confidence_intervals_by_hand():
    assert rate_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert rate_interval(10, 10) == pytest.approx((0.7225, 1.0), abs=1e-4)
    assert mean_margin([1, 2, 3]) == pytest.approx(1.96 / 3**0.5, abs=1e-4)


def test_a_replace_is_tried_again_while_another_program_holds_the_file(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "in use")] * 2

    def held_twice(partial, target):
        if refusals:
            raise refusals.pop()
        return replace(partial, target)

    monkeypatch.setattr(Path, "replace", held_twice)
    atomic.write_bytes(tmp_path / "model.zip", b"new")
    assert (tmp_path / "model.zip").read_bytes() == b"new"
