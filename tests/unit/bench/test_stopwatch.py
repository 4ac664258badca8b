import sys

import psutil
import pytest

from gdqn.bench.stopwatch import time_command
from gdqn.errors import GdqnError

HOLD = "import time; kept = b'x' * 80_000_000; time.sleep(0.8)"


def test_memory_is_that_of_the_whole_tree(tmp_path):
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {HOLD!r}]); print(1)"
    timing = time_command("it", [sys.executable, "-c", parent], tmp_path, 60)
    assert (timing.capped, timing.output) == (False, "1\n")
    assert 80 < timing.peak_mb < 160


def test_the_cap_ends_games_in_sessions_of_their_own(tmp_path):
    script = "setsid sleep 600 & echo $!; wait"
    timing = time_command("it", ["sh", "-c", script], tmp_path, 0.5)
    assert timing.capped
    if psutil.pid_exists(pid := int(timing.output)):
        _, alive = psutil.wait_procs([psutil.Process(pid)], 1)
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_failure_is_never_a_timing(tmp_path):
    with pytest.raises(GdqnError, match="peer failed with exit code 3:\n  no luck"):
        time_command("peer", ["sh", "-c", "echo no luck >&2; exit 3"], tmp_path, 60)
