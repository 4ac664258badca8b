"""Games that fail to start, die, freeze or send nonsense. None may leave a process behind."""

import shutil
import socket
import threading

import numpy as np
import psutil
import pytest

from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.bridge.vec_env import GodotVecEnv
from gdqn.errors import GdqnError
from support import saved_state


@pytest.fixture(autouse=True)
def _no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


def play(path, *arguments, **options):
    game_args = [f"--{argument}" for argument in arguments]
    with GodotVecEnv(path, game_args=game_args, **options) as env:
        env.reset()
        return [env.step(np.zeros(env.num_envs, int)) for _ in range(5)]


def test_a_missing_or_wrong_binary_is_named(tmp_path):
    with pytest.raises(GdqnError, match=r"no exported game at .*nothing.*export-game"):
        play(tmp_path / "nothing")
    (tmp_path / "notes").write_text("not a program")
    with pytest.raises(GdqnError, match=r"chmod \+x"):
        play(tmp_path / "notes")
    (tmp_path / "notes").chmod(0o755)
    with pytest.raises(GdqnError, match=r"Cannot start .*for this system"):
        play(tmp_path / "notes")


def test_an_odd_path_works_but_not_without_its_pack(probe_binary, tmp_path):
    folder = tmp_path / "my jeu é"
    folder.mkdir()
    shutil.copy(probe_binary, folder / "game v1.2.x86_64")
    with pytest.raises(GdqnError, match=r"(?s)\.pck file.*Couldn't load project data"):
        play(folder / "game v1.2.x86_64")
    shutil.copy(probe_binary.with_suffix(".pck"), folder / "game v1.2.pck")
    assert play(folder / "game v1.2")[3][2].all()


def test_a_game_that_exits_at_once_shows_its_output(probe_binary):
    with pytest.raises(GdqnError, match=r"(?s)exit code was 3.*the probe lost its keys"):
        play(probe_binary, "fault=exit")


def test_a_game_that_never_connects_times_out(probe_binary):
    with pytest.raises(GdqnError, match=r"did not connect within 0\.5 s.*Sync node"):
        play(probe_binary, "fault=no_link", reply_timeout=0.5, n_parallel=1)


def test_a_frozen_game_times_out(probe_binary):
    with pytest.raises(GdqnError, match=r"not answered for 2 s.*reply_timeout"):
        play(probe_binary, "fault=freeze", reply_timeout=2, n_parallel=1)


def test_the_editors_game_may_pause_for_longer_than_the_time_out(probe_binary):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [probe_binary, "--headless", f"--port={port}", "--link=gdqn"]
    with Fleet(GameOptions(editor=True, port=port, reply_timeout=0.05)) as fleet:
        game = psutil.Popen(command)
        try:
            fleet.connect()
            game.suspend()
            threading.Timer(0.5, game.resume).start()
            assert len(fleet.call("report")) == 4
        finally:
            game.kill()
            game.wait()
        with pytest.raises(GdqnError, match="The editor's game stopped"):
            fleet.call("report")


def test_a_killed_game_is_noticed():
    with GodotVecEnv(n_parallel=2) as env, pytest.raises(GdqnError, match="exit code was -9"):
        env.reset()
        psutil.Process(env.fleet.games[1].process.pid).kill()
        for _ in range(100):
            env.step(np.zeros(16, int))


def test_runs_coexist_on_loopback_whatever_ports_are_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with GodotVecEnv(port=port) as one, GodotVecEnv(port=port) as other:
            np.testing.assert_array_equal(one.reset(), other.reset())
            game = psutil.Process(one.fleet.games[0].process.pid)
            assert [link.raddr.ip.split(":")[-1] for link in game.net_connections()] == [
                "127.0.0.1"
            ]
        with pytest.raises(GdqnError, match=f"Cannot listen on port {port}"):
            GodotVecEnv(editor=True, port=port)


@pytest.mark.parametrize(
    ("link", "fault", "message"),
    [
        *((link, "nan", r"Agent 2 .*observation 1 \(obs\[1\]\)") for link in ("gdqn", "stock")),
        *((link, "infinite", r"Agent 2 .*observation 1") for link in ("gdqn", "stock")),
        *((link, "nan_reward", "Agent 2 sent a reward") for link in ("gdqn", "stock")),
        ("gdqn", "short", "Agent 2 sent 1 observation values but declared 2"),
        ("stock", "short", r"Agent 2 sent 1 values .*\[2\]"),
        ("gdqn", "null", "Agent 2 sent 1 observation values"),
        ("stock", "null", "Agent 2 sent null"),
        ("stock", "huge_prefix", "4,294,967,280 bytes; the limit"),
        ("stock", "broken_json", "broken JSON"),
    ],
)
def test_nonsense_is_refused_by_name(probe_binary, link, fault, message):
    with pytest.raises(GdqnError, match=message):
        play(probe_binary, f"link={link}", f"fault={fault}", n_parallel=1)


def test_a_nan_stops_training_and_keeps_a_good_checkpoint(gdqn, probe_binary, tmp_path):
    game = ["--env-path", probe_binary, "--game-arg=--fault=nan", "--game-arg=--after=300"]
    with pytest.raises(GdqnError, match="Agent 2 sent NaN"):
        gdqn("train", "smoke", *game, "--run-dir", "run")
    saved = saved_state(tmp_path / "run" / "checkpoint.pt")
    assert saved["learner"]["updates"] > 0
    tensors = [*saved["learner"]["networks"].values(), *saved["replay"]["steps"].values()]
    assert all(tensor.isfinite().all() for tensor in tensors)


def test_a_level_is_refused_for_another_game(probe_binary):
    with pytest.raises(GdqnError, match="declares no parameter 'level'"):
        play(probe_binary, level="classic")
