import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import optuna
import psycopg
import pytest

from gdqn.errors import GdqnError
from gdqn.settings import read_values

PASSWORD = "s3cret-of-the-test"
SMALL = ("smoke", "--level", "tiny")


def wait_until(condition, worker, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert worker.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def postgres():
    """The URL of a new server on loopback. PostgreSQL refuses to run as root."""
    debians = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    initdb = shutil.which("initdb") or max(debians, default=None)
    if not initdb:
        pytest.fail("Install PostgreSQL: `sudo apt install postgresql`.", pytrace=False)
    user = "nobody" if os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="gdqn-postgres-") as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "gdqn", "--pwfile=password", "-A", "scram-sha-256", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-F -h 127.0.0.1 -p {port} -k ''")
        try:
            yield f"postgresql://gdqn:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def trials_in(url):
    query = "select number, state::text, value from trials left join trial_values using (trial_id)"
    with contextlib.suppress(psycopg.errors.UndefinedTable), psycopg.connect(url) as database:
        return {number: (state, value) for number, state, value in database.execute(query)}
    return {}


def killed_in_a_trial(victim, survivor, url):
    """Both are paused for the look, so that neither can finish its trial meanwhile."""
    for worker in (victim, survivor):
        worker.send_signal(signal.SIGSTOP)
    time.sleep(0.1)
    both_running = [state for state, _ in trials_in(url).values()].count("RUNNING") == 2
    victim.send_signal(signal.SIGKILL if both_running else signal.SIGCONT)
    survivor.send_signal(signal.SIGCONT)
    return both_running


def test_two_workers_share_a_study_and_one_is_killed(postgres, game_binary, tmp_path):
    count = 8
    command = [sys.executable, "-m", "gdqn", "sweep", *SMALL, "--trials", str(count), "--json"]
    command += ["--storage", postgres, "--study", "shared", "--out", "best.yaml"]
    logs = [tmp_path / "victim.log", tmp_path / "survivor.log"]
    with contextlib.ExitStack() as stack:
        victim, survivor = workers = [
            stack.enter_context(
                subprocess.Popen(
                    command,
                    cwd=tmp_path,
                    env=os.environ | {"TMPDIR": str(tmp_path)},
                    stdout=subprocess.PIPE,
                    stderr=stack.enter_context(log.open("w")),
                )
            )
            for log in logs
        ]
        for worker in workers:
            stack.callback(worker.kill)

        wait_until(lambda: "Trial" in logs[0].read_text(), victim)
        wait_until(lambda: killed_in_a_trial(victim, survivor, postgres), survivor)
        before = {n: trial for n, trial in trials_in(postgres).items() if trial[0] == "COMPLETE"}
        output = survivor.communicate(timeout=120)[0]

    result, after = json.loads(output), trials_in(postgres)
    assert survivor.returncode == 0
    assert len(result["trials"]) == count
    assert before
    assert {number: after[number] for number in before} == before
    assert set(before) <= {row["number"] for row in result["trials"]}
    assert [state for state, _ in after.values()].count("RUNNING") == 1
    assert all("Trial" in log.read_text() for log in logs)
    for text in (output.decode(), *(x.read_text() for x in [*logs, tmp_path / "best.yaml"])):
        assert PASSWORD not in text


def test_a_wrong_password_is_named_but_not_shown(postgres, gdqn):
    with pytest.raises(GdqnError, match="password authentication failed") as refusal:
        gdqn("sweep", *SMALL, "--storage", postgres.replace(PASSWORD, "wrong-one"))
    assert "wrong-one" not in str(refusal.value)


def test_the_best_config_trains_to_the_score_of_its_trial(gdqn):
    Path("space.yaml").write_text("learning_rate: [1e-3, 2e-3]\nbatch_size: [8, 16]")
    command = ("sweep", *SMALL, "--space", "space.yaml", "--set", "batch_size=64")
    first = gdqn(*command, "--trials", 1)
    result = gdqn(*command, "--trials", 2, "--out", "best.yaml")

    assert result["trials"][0] == first["trials"][0]
    assert list(result["trials"][1]["values"]) == ["learning_rate"]
    assert (
        len(optuna.load_study(study_name=None, storage=f"sqlite:///{result['storage']}").trials)
        == 2
    )
    best = result["best"]
    assert read_values(Path("best.yaml")).items() >= (best["values"] | {"batch_size": 64}).items()
    assert gdqn("train", "best.yaml")["mean_reward"] == best["runs"][0]["mean_reward"]


def test_seeds_are_timed_to_the_mark(gdqn):
    mark = ("--set", "stop_mean_reward=-100", "--cost", "timesteps")
    result = gdqn("sweep", *SMALL, "--seeds-only", "--seeds", "3,5", *mark)
    assert [row["runs"][0]["seed"] for row in result["trials"]] == [3, 5]
    assert result["spread"]["max"] < 4_000
