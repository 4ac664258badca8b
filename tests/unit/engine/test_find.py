import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gdqn import paths
from gdqn.engine import debian, find_godot, official
from gdqn.errors import GdqnError


@pytest.fixture
def installs(monkeypatch, fake_godot):
    folders = []

    def install(folder, progress):
        assert not list(folder.iterdir())
        folders.append(folder)
        return fake_godot(folder / "godot")

    monkeypatch.setattr(official, "install", install)
    return folders


def test_the_order_is_explicit_variable_path_cache(fake_godot, installs, monkeypatch):
    assert find_godot().path == installs[0] / "godot"
    on_path = fake_godot()
    assert find_godot().path == on_path
    monkeypatch.setenv("GODOT", str(fake_godot("b/godot")))
    assert find_godot().path.parent.name == "b"
    assert find_godot(fake_godot("a/godot")).path.parent.name == "a"


@pytest.mark.parametrize(
    "unfit",
    [
        {"version": "3.6.stable.official.abc"},
        {"version": "4.3.stable.official.abc"},
        {"version": "4.6.3.stable.mono.official.abc"},
        {"version": "something else"},
        {"template": False},
    ],
)
def test_an_unfit_godot_on_path_gives_way_to_the_next(unfit, fake_godot, monkeypatch):
    first, second = fake_godot("a/godot", **unfit), fake_godot("b/godot", "4.10.rc1.official.abc")
    monkeypatch.setenv("PATH", f"{first.parent}{os.pathsep}{second.parent}")
    godot = find_godot()
    assert (godot.path, godot.version) == (second, "4.10.rc1")


def test_a_named_godot_that_is_unfit_is_refused(fake_godot, tmp_path):
    (tmp_path / "notes.txt").touch()
    for path, cause in [
        (fake_godot(version="3.6.stable"), "is Godot 3.6"),
        (tmp_path / "nothing", "is missing"),
        (tmp_path, "is a folder"),
        (tmp_path / "notes.txt", "Cannot run"),
    ]:
        with pytest.raises(GdqnError, match=f"(?s){cause}.*--godot or GODOT"):
            find_godot(path)


def test_a_binary_is_asked_its_version_once_until_it_changes(fake_godot):
    path = fake_godot()
    assert find_godot() == find_godot()
    assert path.with_suffix(".calls").read_text() == "\n"
    fake_godot(version="4.7.stable")
    assert find_godot().version == "4.7.stable"


def test_two_at_once_install_once(installs, monkeypatch):
    waiting, install = threading.Event(), official.install
    monkeypatch.setattr(official, "install", lambda *args: waiting.wait(10) and install(*args))

    def progress(message):
        if message.startswith("Waiting"):
            waiting.set()

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: find_godot(progress=progress), range(2))
    assert first == second
    assert len(installs) == 1


def test_an_interrupted_install_starts_again(installs, fake_godot, monkeypatch):
    def interrupted(folder, progress):
        fake_godot(folder / "godot", "4.5.stable")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(official, "install", interrupted)
        find_godot()
    assert find_godot().version == "4.6.3.stable"


def test_a_cache_that_moved_is_installed_again(installs, tmp_path, monkeypatch):
    find_godot()
    monkeypatch.setenv("GDQN_CACHE", str(paths.cache_dir().rename(tmp_path / "moved")))
    assert find_godot().path.is_relative_to(tmp_path / "moved")
    assert len(installs) == 2


def test_when_every_route_fails_each_cause_is_named(monkeypatch):
    def no_sid(folder, progress):
        raise GdqnError("No sid.")

    monkeypatch.setattr(debian, "is_this_system", lambda: True)
    monkeypatch.setattr(debian, "install", no_sid)
    with pytest.raises(GdqnError, match=r"(?s)No sid.*No network.*set GODOT"):
        find_godot()


def test_a_cache_that_cannot_be_written_names_the_remedy():
    paths.cache_dir().touch()
    with pytest.raises(GdqnError, match="GDQN_CACHE"):
        find_godot()


MIRROR = "http://mirror.invalid/debian"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.list", f"deb {MIRROR} bookworm main contrib\n", MIRROR),
        ("a.list", f"deb [arch=amd64 signed-by=/k.gpg] {MIRROR}/ stable main\n", MIRROR + "/"),
        ("a.list", f"deb {MIRROR}-security bookworm-security main\n", None),
        ("a.list", f"# deb {MIRROR} bookworm main\ndeb-src {MIRROR} bookworm main\n", None),
        ("a.list", "deb http://vendor.invalid/linux/debian bookworm stable\n", None),
        ("a.list.save", f"deb {MIRROR} bookworm main\n", None),
        (
            "a.sources",
            f"Types: deb\n# x\nURIs: {MIRROR}\nSuites: bookworm b\nComponents: main",
            MIRROR,
        ),
        ("a.sources", f"Enabled: no\nURIs: {MIRROR}\nSuites: bookworm\nComponents: main", None),
    ],
)
def test_the_mirror_comes_from_the_sources_files(name, text, expected, tmp_path, monkeypatch):
    (tmp_path / "sources.list.d").mkdir()
    (tmp_path / "sources.list.d" / name).write_text(text)
    monkeypatch.setattr(debian, "APT", tmp_path)
    monkeypatch.setattr(debian, "_codename", lambda: "bookworm")
    assert debian.mirror() == expected
