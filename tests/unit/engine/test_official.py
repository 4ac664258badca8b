"""The download of the official release, against a server on this machine."""

import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from gdqn import paths
from gdqn.engine import find_godot, official
from gdqn.engine.godot import describe
from gdqn.errors import GdqnError

STEM = "Godot_v4.6.3-stable_"
RELEASES = [
    (("linux", "x86_64"), "linux.x86_64.zip", STEM + "linux.x86_64"),
    (("linux", "aarch64"), "linux.arm64.zip", STEM + "linux.arm64"),
    (("darwin", "arm64"), "macos.universal.zip", "Godot.app/Contents/MacOS/Godot"),
    (("win32", "amd64"), "win64.exe.zip", STEM + "win64.exe"),
]


@pytest.fixture
def site(tmp_path, monkeypatch, bare_machine):
    folder = tmp_path / "site"
    folder.mkdir()
    sums = ""
    for _, name, editor in RELEASES:
        archive = folder / (STEM + name)
        with zipfile.ZipFile(archive, "w") as contents:
            contents.writestr(editor, "#!/bin/sh\necho 4.6.3.stable.official.abc\n")
        sums += f"{hashlib.sha512(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    (folder / "SHA512-SUMS.txt").write_text(sums)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(official, "URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(official, "_fetch", bare_machine)
        yield folder
        server.shutdown()


@pytest.mark.parametrize(("system", "_name", "editor"), RELEASES)
def test_each_system_gets_its_own_build(system, _name, editor, site, tmp_path):
    assert official.install(tmp_path, print, system) == tmp_path / editor
    assert describe(tmp_path / editor).version == "4.6.3.stable"


def test_an_install_serves_later_calls_without_the_server(site):
    godot = find_godot()
    site.rename(site.with_name("gone"))
    assert find_godot() == godot
    assert godot.portable


@pytest.mark.parametrize(
    ("pattern", "damage", "cause"),
    [
        ("*.zip", lambda file: file.write_bytes(file.read_bytes()[:-1]), "does not match"),
        ("*.zip", lambda file: file.unlink(), "404"),
        ("*.txt", lambda file: file.write_text("<html>Log in</html>"), "publishes no SHA-512"),
    ],
)
def test_a_bad_download_installs_nothing(pattern, damage, cause, site):
    for file in site.glob(pattern):
        damage(file)
    with pytest.raises(GdqnError, match=cause):
        find_godot()
    assert not list((paths.cache_dir() / "godot").iterdir())


def test_a_system_without_a_build_is_named(tmp_path):
    with pytest.raises(GdqnError, match="no official build for haiku"):
        official.install(tmp_path, print, ("haiku", "x86_64"))
