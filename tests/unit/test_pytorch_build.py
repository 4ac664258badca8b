"""Where set-up gets PyTorch: the real pip, against indexes on this machine."""

import os
import platform
import subprocess
import sys
import sysconfig
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from gdqn_launcher import pytorch
from gdqn_launcher.environment import Environment
from gdqn_launcher.steps import Steps


def write_wheel(folder, version):
    folder.mkdir(parents=True, exist_ok=True)
    record = f"torch-{version}.dist-info"
    with zipfile.ZipFile(folder / f"torch-{version}-py3-none-any.whl", "w") as wheel:
        about = f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\nRequires-Dist: sympy\n"
        wheel.writestr(f"{record}/METADATA", about)
        wheel.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{record}/RECORD", "")


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """Serves a stand-in for PyTorch's CPU index, and lists what it is asked for."""
    asked = []

    class Index(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=tmp_path)

        def log_message(self, *_):
            asked.append(self.path)

    for version in ("2.13.0+cpu", "2.14.0+cpu"):
        write_wheel(tmp_path / "cpu/torch", version)
    with HTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(pytorch, "CPU_INDEX", f"http://127.0.0.1:{server.server_port}/cpu")
        yield asked
        server.shutdown()


@pytest.fixture
def set_up(tmp_path, monkeypatch, requests):
    """On a machine with no GPU and no pip settings. Returns the torch that it installed."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    target = tmp_path / "installed"
    settings = {"PIP_CONFIG_FILE": os.devnull, "PIP_TARGET": target, "PIP_NO_CACHE_DIR": 1}
    for name, value in {**settings, "PATH": tmp_path / "bin", "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, str(value))
    (tmp_path / "pins.txt").write_text("torch==2.13.0\n")

    def run():
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
        with (
            open(os.devnull) as lock,  # noqa: PTH123
            Steps("Setting up", tmp_path / "log", tmp_path, lock.fileno()) as steps,
        ):
            pytorch.prefer_cpu_build(steps, pip, ["--constraint", "pins.txt"])
        return [path.stem for path in target.glob("*.dist-info")]

    return run


def test_with_no_gpu_only_the_pinned_torch_comes_from_the_cpu_index(set_up, requests, capsys):
    assert set_up() == ["torch-2.13.0+cpu"]
    assert requests == ["/cpu/torch/", "/cpu/torch/torch-2.13.0%2Bcpu-py3-none-any.whl"]
    assert capsys.readouterr().err == "Setting up\n"


@pytest.mark.parametrize("name", ["INDEX_URL", "EXTRA_INDEX_URL", "FIND_LINKS"])
def test_an_index_in_a_variable_is_respected(name, set_up, requests, monkeypatch, tmp_path):
    monkeypatch.setenv(f"PIP_{name}", tmp_path.as_uri())
    assert set_up() == requests == []


def test_an_index_in_pip_conf_is_respected(set_up, requests, monkeypatch, tmp_path):
    not_the_systems = "[global]\nindex-url =\nextra-index-url =\nfind-links =\n"
    own = f"[install]\nindex_url =\n    {tmp_path.as_uri()}\n"
    (tmp_path / "pip.conf").write_text(not_the_systems + own)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    assert set_up() == requests == []


def test_a_gpu_gets_the_cuda_build(set_up, requests, tmp_path, capsys):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvidia-smi").touch(0o755)
    assert set_up() == requests == []
    assert "NVIDIA's driver, so pip takes PyTorch's CUDA build" in capsys.readouterr().err


def test_without_the_cpu_index_the_set_up_says_so_and_goes_on(set_up, monkeypatch, capsys):
    monkeypatch.setattr(pytorch, "CPU_INDEX", f"{pytorch.CPU_INDEX}/gone")
    assert set_up() == []
    assert "did not supply the CPU build" in capsys.readouterr().err


def refusal(folder, monkeypatch):
    """What set-up says. It must not get as far as starting a program."""
    monkeypatch.setattr(subprocess, "Popen", None)
    (folder / "pyproject.toml").touch()
    with pytest.raises(SystemExit) as stop:
        Environment(folder, folder / ".venv", "pyproject.toml").prepare([], lambda _: False)
    assert not (folder / ".venv").exists()
    return str(stop.value)


@pytest.mark.parametrize(
    ("processor", "macos", "cause"),
    [("x86_64", "15.2", "built for Intel Macs"), ("arm64", "13.7.6", "need macOS 14")],
)
def test_a_mac_with_no_build_is_refused_at_once(processor, macos, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "machine", lambda: processor)
    monkeypatch.setattr(platform, "mac_ver", lambda: (macos,))
    assert cause in refusal(tmp_path, monkeypatch)
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    monkeypatch.setattr(platform, "mac_ver", lambda: ("14.0",))
    assert pytorch.why_no_build() is None


@pytest.mark.parametrize("library", [("glibc", "2.27"), ("", "")])
def test_a_linux_with_no_build_is_refused_at_once(library, tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "libc_ver", lambda: library)
    assert "glibc 2.28" in refusal(tmp_path, monkeypatch)


def test_windows_needs_an_x64_python_and_room_for_torchs_paths(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-arm64")
    assert "x64 Python" in pytorch.why_no_build()
    monkeypatch.setattr(pytorch, "_has_long_paths", lambda: False)
    longest = "C:\\" + "x" * 105  # 108 + 25 for \.venv\Lib\site-packages\ + 126 = 259
    assert pytorch.why_too_deep(longest + "\\.venv") is None
    assert "needs 260" in pytorch.why_too_deep(longest + "x\\.venv")
    monkeypatch.setattr(pytorch, "_has_long_paths", lambda: True)
    assert pytorch.why_too_deep(longest + "x\\.venv") is None
