"""The game's own policy files. `python -m gdqn.export.shipped` remakes them from models/."""

from pathlib import Path

from gdqn import atomic, paths
from gdqn.dqn.loading import load_model
from gdqn.dqn.run_folder import BEST_MODEL
from gdqn.export.policy_file import policy_file

POLICIES = paths.GODOT_PROJECT / "policies"


def shipped_policies() -> dict[Path, bytes]:
    """What each file in the game's policies folder should hold."""
    return {
        POLICIES / f"{path.parent.name}.json": policy_file(load_model(path))
        for path in sorted(paths.MODELS.glob(f"*/{BEST_MODEL}"))
    }


if __name__ == "__main__":
    for _path, _content in shipped_policies().items():
        atomic.write_bytes(_path, _content)
        print(f"Wrote {_path}")
