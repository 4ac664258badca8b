"""One run of one contender on one game: train against the clock, then score what it saved."""

import json
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from gdqn.bench.peers import PEERS, module_command
from gdqn.bench.setup import GDQN
from gdqn.bench.stopwatch import Timing, time_command
from gdqn.bench.task import Record
from gdqn.bridge.cores import usable_cores
from gdqn.dqn import run_folder
from gdqn.errors import GdqnError
from gdqn.settings import Settings, read_values, validated

# A process that takes this long has hung.
CAP_SECONDS = 3_600


@dataclass(frozen=True)
class Rules:
    # How long a peer trains.
    seconds: float = 180
    # gdqn trains as long, and on to this many steps, unless it stops by itself.
    steps: int = 500_000
    # Of all agents together, in each score.
    decisions: int = 10_000


class GamesPeer(Settings):
    """docs/benchmarks.md describes each key."""

    algorithm: Literal["sb3_ppo", "sb3_sac"]
    threads: int = Field(1, ge=1)
    n_parallel: int = Field(ge=1)
    # What VecNormalize gets.
    normalize: dict[str, Any]
    final_learning_rate: float
    # The transitions between two rounds of updates. SB3's own keys count steps of all agents.
    rollout_steps: int = Field(ge=1)
    arguments: dict[str, Any]


def read_peer(name: str) -> GamesPeer:
    path = PEERS / "games" / f"{name}.yaml"
    return validated(GamesPeer, read_values(path), str(path))


def run_random(game: Path, rules: Rules, seed: int) -> Record:
    scored = _scored(game, [None], rules, seed, scorer=(0, 1))
    return {"score": scored["scores"][0], "is_continuous": scored["is_continuous"]}


def run_peer(peer: GamesPeer, game: Path, rules: Rules, seed: int) -> Record:
    with tempfile.TemporaryDirectory(prefix="gdqn-peer-") as folder:
        job = peer.model_dump() | {"env_path": str(game), "seed": seed, "folder": folder}
        job |= {"launched": time.time(), "seconds": rules.seconds}
        command = module_command(sys.executable, "gdqn.bench.games.peer_training", job)
        timing = time_command(peer.algorithm, command, Path(folder), rules.seconds + CAP_SECONDS)
        policies = {int(path.stem): path for path in Path(folder).glob("*.policy")}
        return _record(game, policies, timing, rules, seed)


def run_gdqn(settings: dict[str, Any], game: Path, rules: Rules, seed: int) -> Record:
    """The plain `gdqn train`. If it stops by itself, its best model is the curve's last point."""
    with tempfile.TemporaryDirectory(prefix="gdqn-bench-") as work:
        config, folder = Path(work, "config.yaml"), Path(work, "run")
        config.write_text(json.dumps(settings | {"snapshots": True}), encoding="utf-8")
        command: list[str | Path] = [*GDQN, "train", config, "--env-path", game]
        command += ["--seed", str(seed), "--run-dir", folder, "--json"]
        deadline = time.time() + rules.seconds

        def has_enough() -> bool:
            saved = run_folder.snapshots(folder)
            is_long = bool(saved) and max(saved) >= rules.steps
            return is_long and time.time() >= deadline

        timing = time_command("gdqn train", command, Path(work), CAP_SECONDS, until=has_enough)
        policies = run_folder.snapshots(folder)
        if not timing.capped:
            best = folder / run_folder.BEST_MODEL
            best.touch()  # Its user has it only when the command ends.
            policies[json.loads(timing.output)["timesteps"]] = best
        return _record(game, policies, timing, rules, seed) | _evaluation_share(folder)


def _evaluation_share(folder: Path) -> Record:
    """In a run that was stopped, up to its last checkpoint."""
    record = json.loads((folder / run_folder.RECORD).read_bytes())
    if not record["seconds"]:
        return {}
    return {"evaluation_share": record["evaluation_seconds"] / record["seconds"]}


def _record(
    game: Path, policies: dict[int, Path], timing: Timing, rules: Rules, seed: int
) -> Record:
    if not policies:
        raise GdqnError(f"No policy was trained on {game}. Check it with gdqn check.")
    in_order = sorted(policies.items())
    scores = _scores(game, [str(path) for _, path in in_order], rules, seed)
    curve = [
        {"seconds": path.stat().st_mtime - timing.launched, "timesteps": steps, "score": score}
        for (steps, path), score in zip(in_order, scores, strict=True)
    ]
    return timing.figures() | {"curve": curve}


def _scores(game: Path, policies: list[str], rules: Rules, seed: int) -> list[float]:
    """A scorer for each core takes its share of the policies."""
    count = min(usable_cores(), len(policies))

    def score_share(index: int) -> list[float]:
        return list(_scored(game, policies[index::count], rules, seed, (index, count))["scores"])

    scores = [0.0] * len(policies)
    with ThreadPoolExecutor(count) as pool:
        for index, share in enumerate(pool.map(score_share, range(count))):
            scores[index::count] = share
    return scores


def _scored(
    game: Path,
    policies: Sequence[str | None],
    rules: Rules,
    seed: int,
    scorer: tuple[int, int],
) -> dict[str, Any]:
    """`scorer` is this one's number, and how many there are."""
    with tempfile.TemporaryDirectory(prefix="gdqn-score-") as folder:
        out = Path(folder, "scores.json")
        job = {"env_path": str(game), "policies": policies, "seed": seed, "out": str(out)}
        job |= {"decisions": rules.decisions, "scorer": scorer}
        command = module_command(sys.executable, "gdqn.bench.games.scoring", job)
        if time_command(f"Scoring on {game.name}", command, Path(folder), CAP_SECONDS).capped:
            raise GdqnError(f"{game} stopped answering. Check it with gdqn check.")
        return dict(json.loads(out.read_bytes()))
