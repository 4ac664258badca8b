import json
from importlib import metadata

from typer.testing import CliRunner

from gdqn import paths
from gdqn.cli.app import app


def test_every_fault_is_reported_with_its_remedy(monkeypatch, tmp_path):
    needs = ["absent-package", "typer>=999", "absent-extra; extra == 'sweep'"]
    monkeypatch.setattr(metadata, "requires", lambda name: needs)
    paths.cache_dir().touch()
    result = CliRunner().invoke(app, ["doctor", "--json", "--godot", str(tmp_path / "none")])
    checks = json.loads(result.stdout)["checks"]
    assert result.exit_code == 1
    assert [name for name, check in checks.items() if check["ok"]] == ["python"]
    packages = checks["packages"]["detail"]
    assert "absent-package is missing" in packages and "needs >=999" in packages
    assert "pip install ." in packages and "absent-extra" not in packages
    assert "GDQN_CACHE" in checks["cache"]["detail"]
    assert "--godot" in checks["godot"]["detail"]
