import os
from pathlib import Path

import pytest

from gdqn.dqn import run_folder
from gdqn.errors import GdqnError


@pytest.fixture(autouse=True)
def _empty_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GDQN_CACHE", str(tmp_path / "cache"))


def make_run(wanted, content, told):
    with run_folder.claim_new(Path(wanted), told.append) as folder:
        (folder / "run.json").write_text('{"versions": {"gdqn": "0"}}')
        (folder / "best_model.zip").write_text(content)
        os.utime(folder / "best_model.zip", (0, ord(content)))
    return folder


def test_earlier_runs_are_kept():
    told = []
    for content in "abc":
        assert make_run("run", content, told) == Path("run")
    kept = [Path(name, "best_model.zip").read_text() for name in ("run_1", "run_2", "run")]
    assert kept == ["a", "b", "c"]
    assert told[-1] == "The earlier run is now in run_2. This run goes to run."
    assert run_folder.recent_runs(run_folder.best_models) == [*map(Path, ("run", "run_2", "run_1"))]


def test_two_runs_at_once_get_a_folder_each():
    told = []
    with run_folder.claim_new(Path("run"), told.append):
        assert make_run("run", "b", told) == Path("run_1")
        with (
            pytest.raises(GdqnError, match="Another process"),
            run_folder.claim_existing(Path("run")),
        ):
            pass
    assert "run_1" in told[0]


def test_a_users_own_files_are_not_moved_or_overwritten():
    Path("config.yaml").write_text("mine")
    assert make_run(".", "a", []) == Path("run_1")
    assert Path("config.yaml").read_text() == "mine"


def test_only_a_runs_own_files_move_out_of_a_users_folder():
    Path("proj/tensorboard").mkdir(parents=True)
    for name in ("main.gd", "tensorboard/notes.txt"):
        Path("proj", name).write_text("mine")
    for content in "ab":
        assert make_run("proj", content, []) == Path("proj")
    assert sorted(path.name for path in Path("proj_1").rglob("*")) == ["best_model.zip", "run.json"]
    assert Path("proj/main.gd").read_text() == Path("proj/tensorboard/notes.txt").read_text()
    assert Path("proj_1/best_model.zip").read_text() == "a"
