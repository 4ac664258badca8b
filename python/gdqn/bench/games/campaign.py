"""Every run of the benchmark in turn. Each is saved as it ends, and is not run again."""

import dataclasses
import hashlib
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gdqn import atomic
from gdqn.bench import results
from gdqn.bench.games import contenders
from gdqn.bench.games.contenders import Rules
from gdqn.bench.setup import FIRST_SEED, Setup
from gdqn.bench.task import Record
from gdqn.bridge.executable import find_executable
from gdqn.dqn.config import LearnerConfig, chosen_settings, resolve
from gdqn.errors import GdqnError, suggest
from gdqn.settings import canonical

NAMES = ("random", "gdqn", "sb3_ppo", "sb3_sac")
SUFFIXES = (".x86_64", ".arm64", ".exe", ".app")
SMOKE_RULES = Rules(seconds=6, steps=10_000, decisions=20)

# Its settings, and what makes a run from a game, the rules and a seed.
Contender = tuple[dict[str, Any], Callable[[Path, Rules, int], Record]]


def find_games(folder: Path) -> dict[str, Path]:
    """The exported games in `folder` and in its subfolders, by name."""
    games: dict[str, Path] = {}
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.suffix.lower() not in SUFFIXES or path.stem.endswith(".console"):
            continue
        find_executable(path)
        if " " in str(path.absolute()):
            raise GdqnError(f"Stock godot-rl cannot start {path}, which has a space. Rename it.")
        if path.stem in games:
            raise GdqnError(f"Two games are called {path.stem}. Rename one of them.")
        games[path.stem] = path.absolute()
    if not games:
        raise GdqnError(f"There is no exported game in {folder}. Export each one into it.")
    return games


def run_campaign(setup: Setup, path: Path, about: results.Suite) -> None:
    """A game's contenders run one after another, so that they meet the same machine."""
    assert setup.games
    games, field = find_games(setup.games), _contenders(setup)
    rules = SMOKE_RULES if setup.smoke else Rules(seconds=60 * setup.minutes)
    about["conditions"] |= dataclasses.asdict(rules)
    runs = results.earlier_runs(path, about)
    for seed in range(FIRST_SEED, FIRST_SEED + setup.seeds):
        for game, binary in games.items():
            for name, (settings, run) in field.items():
                if name == "sb3_sac" and not runs[f"{game}/random"][0]["is_continuous"]:
                    continue
                key, digest = f"{game}/{name}", _digest(settings)
                # Runs with other settings go only when a new one has taken their place.
                done = [record for record in runs.get(key, []) if record["settings"] == digest]
                if any(record["seed"] == seed for record in done):
                    continue
                record: Record = {"seed": seed, "settings": digest}
                record |= run(binary, rules, seed)
                runs[key] = [*done, record]
                atomic.write_bytes(path, results.encoded(about, runs))
                score = record["curve"][-1]["score"] if "curve" in record else record["score"]
                setup.tell(f"{game}, {name}, seed {seed}: {score:,.1f}")


def _contenders(setup: Setup) -> dict[str, Contender]:
    for name in setup.only:
        if canonical(name) not in NAMES:
            raise GdqnError(f"--only {name} is not in this suite. {suggest(name, NAMES)}")
    chosen = chosen_settings(setup.config, {}, setup.overrides)
    config = resolve(chosen, is_bundled=False)
    if config.history:
        raise GdqnError("This suite cannot score a model with a history. Leave that key out.")
    ours = config.model_dump(mode="json", include=set(LearnerConfig.model_fields)) | chosen
    field: dict[str, Contender] = {"random": ({}, contenders.run_random)}
    field["gdqn"] = ours, partial(contenders.run_gdqn, chosen)
    for name in ("sb3_ppo", "sb3_sac"):
        peer = contenders.read_peer(name)
        field[name] = peer.model_dump(), partial(contenders.run_peer, peer)
    wanted = {"random", *map(canonical, setup.only or NAMES)}
    return {name: contender for name, contender in field.items() if name in wanted}


def _digest(settings: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]
