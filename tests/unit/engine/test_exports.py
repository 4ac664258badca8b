"""Where exports and copies go, and when they are made again. Godot's own part is faked."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gdqn import paths
from gdqn.engine import cached_game, editable_project, export, export_game, find_godot, game_cache
from gdqn.errors import GdqnError

NO_SUCH_PID = 2**22 + 1


@pytest.fixture
def packs(monkeypatch, fake_godot, project):
    made = []

    def export_pack(godot, sources, pack):
        made.append(sources)
        pack.write_text(f"{export._MARK} {len(made)}")

    fake_godot()
    monkeypatch.setattr(export, "_export_pack", export_pack)
    monkeypatch.setattr(export, "check_starts", lambda game: None)
    return made


def fail(*args):
    raise GdqnError("Broken.")


@pytest.mark.parametrize(
    ("out", "expected"),
    [("new/a", "new/a"), ("a.v2", "a.v2"), ("a" + export.SUFFIX, "a"), (".", "CrossTheRoad")],
)
def test_the_name_gets_the_suffix_that_godot_rl_forces(out, expected, packs, project, tmp_path):
    game = export_game(find_godot(), tmp_path / out, project)
    assert game == tmp_path / (expected + export.SUFFIX)
    assert export.parts(game)[0].is_file()
    assert os.access(export.parts(game)[1], os.X_OK)


@pytest.mark.parametrize("name", ["a.x86_64", "a.pck", "a.x86_64/notes.txt", "a.pck/notes.txt"])
def test_what_is_not_our_export_is_never_overwritten(name, packs, project, tmp_path):
    precious = tmp_path / name
    precious.parent.mkdir(exist_ok=True)
    precious.write_text("mine")
    with pytest.raises(GdqnError, match="not an earlier export"):
        export_game(find_godot(), tmp_path / "a", project)
    assert precious.read_text() == "mine"


def test_our_export_is_replaced_only_by_one_that_starts(packs, project, tmp_path, monkeypatch):
    for _ in range(2):
        pack, _ = export.parts(export_game(find_godot(), tmp_path / "a", project))
    monkeypatch.setattr(export, "check_starts", fail)
    with pytest.raises(GdqnError):
        export_game(find_godot(), tmp_path / "a", project)
    assert pack.read_text().endswith(" 2")


def test_an_extra_file_cannot_leave_the_project(fake_godot, project, tmp_path):
    with pytest.raises(GdqnError, match="outside the project"):
        export_game(find_godot(fake_godot()), tmp_path / "a", project, {"../x": b""})


def test_an_export_that_exits_well_but_writes_nothing_fails(fake_godot, project, tmp_path):
    with pytest.raises(GdqnError, match="wrote no pack"):
        export_game(find_godot(fake_godot()), tmp_path / "a", project)


def test_a_warm_cache_starts_no_process(packs, project, monkeypatch):
    game = cached_game()
    (project / ".godot").mkdir()
    (project / ".godot/state").touch()
    os.utime(project / "project.godot", (0, 0))
    monkeypatch.setattr(subprocess, "Popen", fail)
    assert cached_game() == game
    assert len(packs) == 1


def test_new_sources_or_a_new_godot_give_a_new_export(packs, project, fake_godot):
    games = [cached_game()]
    (project / "a.gd").write_text("one")
    games.append(cached_game())
    (project / "a.gd").write_text("two")
    games.append(cached_game())
    games.append(cached_game(fake_godot("other/godot")))
    assert len(set(games)) == 4
    assert all(game.exists() for game in games)


def test_several_at_once_export_once(packs):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: cached_game(), range(4)))) == 1
    assert len(packs) == 1


def test_a_failed_or_damaged_export_is_made_again(packs, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(GdqnError):
        patch.setattr(export, "check_starts", fail)
        cached_game()
    export.parts(cached_game())[0].unlink()
    assert export.parts(cached_game())[0].read_text().endswith(" 3")


def test_only_exports_that_nobody_can_need_are_pruned(packs, project):
    long_ago = time.time() - game_cache.KEEP_SECONDS - 60
    games = {}
    for state in ("unused", "recent", "requester lives", "running"):
        (project / "state").write_text(state)
        games[state] = cached_game()
    for state, game in games.items():
        (user,) = game.parents[1].glob("*.user")
        if state != "recent":
            os.utime(user, (long_ago, long_ago))
        if state != "requester lives":
            user.rename(user.with_stem(str(NO_SUCH_PID)))
    program = shutil.copy("/bin/cat", games["running"].parent)
    with subprocess.Popen([program], stdin=subprocess.PIPE):
        (project / "state").write_text("new")
        cached_game()
    assert [state for state, game in games.items() if not game.exists()] == ["unused"]


def test_a_checkout_is_edited_in_place(project):
    assert editable_project() == project


def test_an_installed_package_is_edited_in_a_copy_that_keeps_edits(project, monkeypatch):
    monkeypatch.setattr(paths, "__file__", str(project.parents[1] / "paths.py"))
    (project / "project.godot").chmod(0o444)
    copy = editable_project()
    assert not copy.is_relative_to(project) and not copy.is_relative_to(paths.cache_dir())
    assert (copy / "project.godot").stat().st_mode & 0o200
    (copy / "project.godot").write_text("edited")
    assert editable_project() == copy
    (project / "upgrade.gd").touch()
    assert (editable_project() / "upgrade.gd").exists()
    assert (copy / "project.godot").read_text() == "edited"


@pytest.mark.parametrize(("system", "is_linked"), [("linux", True), ("win32", False)])
def test_windows_gets_no_link_to_a_godot_that_may_be_running(
    system, is_linked, packs, tmp_path, monkeypatch
):
    godot = find_godot()
    godot.runtime.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        export.build(godot, {}, tmp_path / "game.exe")
    assert (tmp_path / "game.exe").read_bytes() == godot.runtime.read_bytes()
    assert (tmp_path / "game.exe").samefile(godot.runtime) == is_linked
