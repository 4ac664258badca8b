"""Which cores each game gets."""

import os
import subprocess
import sys

import psutil
import pytest

from gdqn.bridge.cores import CoreKeeper, share_of

TWO_THREADS = """
import threading
threading.Thread(target=input).start()
print(flush=True)
"""


@pytest.mark.parametrize(
    ("cores", "count", "shares"),
    [
        ([0, 1], 1, [[0, 1]]),
        ([0, 1], 2, [[0], [1]]),
        ([0, 1], 3, [[0, 1]] * 3),
        ([0, 1], 4, [[0], [1], [0], [1]]),
        ([4, 5, 6, 7], 2, [[4, 6], [5, 7]]),
        ([4, 5, 6, 7], 3, [[4, 7], [5], [6]]),
    ],
)
def test_shares_by_hand(cores, count, shares):
    assert [share_of(cores, index, count) for index in range(count)] == shares


@pytest.mark.parametrize(("cpu_seconds", "share"), [(0.1, None), (0.3, [1, 3])])
def test_every_thread_of_a_costly_game_is_kept_to_its_share(monkeypatch, cpu_seconds, share):
    given, clock = {}, iter([5.0, 5.0 + cpu_seconds])
    monkeypatch.setattr(os, "sched_getaffinity", lambda _pid: {0, 1, 2, 3}, raising=False)
    monkeypatch.setattr(os, "sched_setaffinity", given.__setitem__, raising=False)
    monkeypatch.setattr(CoreKeeper, "_cpu_seconds", lambda _self: next(clock))
    command = [sys.executable, "-c", TWO_THREADS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        game.stdout.readline()
        threads = [thread.id for thread in psutil.Process(game.pid).threads()]
        keeper = CoreKeeper(game.pid, index=1, n_games=2)
        for _ in range(30):
            keeper.see(100)
        game.communicate(b"\n")
    assert given == (dict.fromkeys(threads, share) if share else {})


def test_a_game_that_has_stopped_is_left_for_its_wire_to_report():
    game = subprocess.Popen([sys.executable, "-c", ""])
    game.wait()
    assert CoreKeeper(game.pid, index=0, n_games=2).see(5_000) is None
