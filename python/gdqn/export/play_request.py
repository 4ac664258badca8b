"""What the bundled game is asked to play. game/play/play_request.gd reads it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import orjson

from gdqn import atomic


@dataclass(frozen=True)
class Request:
    level: str
    # A policy file's content. None plays each level's shipped policy.
    policy: bytes | None
    rewards: dict[str, float] = field(default_factory=dict)
    # None gives new boards on every run.
    seed: int | None = None
    # Episodes per arena. A window has one arena, and with no quota plays until it is closed.
    quotas: Sequence[int] = ()
    overlay: bool = True

    def write(self, folder: Path, **more: Any) -> Path:
        fields = asdict(self) | more | {"policy": ""}
        if self.policy:
            atomic.write_bytes(folder / "policy.json", self.policy)
            fields["policy"] = (folder / "policy.json").as_posix()
        given = {key: value for key, value in fields.items() if value is not None}
        atomic.write_bytes(folder / "request.json", orjson.dumps(given))
        return folder / "request.json"
