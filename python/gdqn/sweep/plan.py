"""What a study asks. Every worker of one study must ask the same."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdqn.bridge.options import MAX_SEED
from gdqn.dqn.config import TrainConfig
from gdqn.errors import GdqnError
from gdqn.sweep.space import Space

MAX_SEEDS = 1000
# These may differ between the machines of one study.
LOCAL_KEYS = {
    "env_path",
    "project",
    "device",
    "port",
    "reply_timeout",
    "checkpoint_seconds",
    "seed",
}


@dataclass(frozen=True)
class Plan:
    base: TrainConfig
    # Empty when the sweep only repeats seeds.
    space: Space
    seeds: list[int]
    # What reaching the stop mark costs: seconds, cpu_seconds or timesteps.
    cost: str = "seconds"

    @property
    def has_mark(self) -> bool:
        return self.base.stop_rule.has_target

    @property
    def objective(self) -> str:
        return self.cost if self.has_mark else "score"

    def terms(self) -> dict[str, Any]:
        """As JSON, to be stored with the study."""
        space = {
            key: span if isinstance(span, list) else span.model_dump()
            for key, span in self.space.items()
        }
        terms = self.base.model_dump(mode="json", exclude=LOCAL_KEYS)
        for key in ("scene", "copies"):  # A study from before these keys keeps its name.
            if terms[key] is None:
                del terms[key]
        terms |= {"game": self._game(), "space": space, "seeds": self.seeds}
        terms["level"] = self.base.level and self._game()
        return json.loads(json.dumps(terms | {"objective": self.objective}))

    def default_name(self) -> str:
        """The same command joins the same study; any other starts a new one."""
        digest = hashlib.sha256(json.dumps(self.terms(), sort_keys=True).encode()).hexdigest()
        return f"{self._game()}-{digest[:6]}"

    def _game(self) -> str:
        return Path(self.base.level or self.base.env_path or self.base.project or "game").stem


def parse_seeds(text: str) -> list[int]:
    """`0,1,2`, `0 1 2`, `0-2`, or a count as in the other commands: `3`."""
    is_count = re.fullmatch(r"[1-9]\d{0,9}", text.strip())
    listed = f"0-{int(text) - 1}" if is_count else text.strip("[] ,")
    seeds: list[int] = []
    for part in re.split(r"[\s,;]+", listed):
        span = _span(part)
        if not span or span[-1] > MAX_SEED or len(seeds) + len(span) > MAX_SEEDS:
            raise GdqnError(
                f"--seeds {text} is not a list of up to {MAX_SEEDS:,} seeds from 0 to "
                f"{MAX_SEED}. Write it as 0,1,2 or 0-2, or give a count."
            )
        seeds += span
    return sorted(set(seeds))


def _span(part: str) -> range:
    """The seeds of `7` or `7-9`. Empty for anything else."""
    match = re.fullmatch(r"(\d{1,10})(?:-(\d{1,10}))?", part)
    if not match:
        return range(0)
    first, last = match[1], match[2] or match[1]
    return range(int(first), int(last) + 1)
