"""`gdqn train --offline`."""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn import bundled, paths
from gdqn.cli.loading import load_torch
from gdqn.cli.output import note, notes, report
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    from gdqn.dqn.offline import OfflineRun


def train_offline(
    chosen: dict[str, Any],
    run_dir: Path | None,
    resumed: Path | None,
    has_new_budget: bool,
    as_json: bool,
) -> None:
    started = time.monotonic()
    load_torch()
    from gdqn.dqn import run_folder
    from gdqn.dqn.checkpoint import Checkpoint
    from gdqn.dqn.config import resolve
    from gdqn.dqn.offline import OfflineRun

    with contextlib.ExitStack() as stack:
        if folder := resumed:
            run = OfflineRun.resumed(resolve(chosen), Checkpoint(folder / run_folder.CHECKPOINT))
            if has_new_budget:
                run.history.budget_seconds = 0
        else:
            run = _new_run(chosen)
            folder = stack.enter_context(run_folder.claim_new(run_dir or paths.DEFAULT_RUN, note))
        run.length.started = started
        with notes.status("Learning") as status:
            run.train(folder, lambda progress: status.update(f"Learning: {progress:.0%}"))
    seconds = time.monotonic() - started
    result = {"run_dir": folder, "timesteps": run.history.timesteps, "seconds": seconds}
    text = (
        f"Learned from the file alone in {seconds:.1f} s. No game has scored the model yet: "
        f"`gdqn eval` does that.\nSaved in {folder}."
    )
    report(result, as_json, text)


def _new_run(chosen: dict[str, Any]) -> OfflineRun:
    from gdqn.demos import read_demos
    from gdqn.dqn import warm_start
    from gdqn.dqn.config import resolve, resolve_for_game
    from gdqn.dqn.offline import OfflineRun

    asked = resolve(chosen)
    if asked.demos is None:
        raise GdqnError("--offline learns from recorded play. Give its file with --demos.")
    if asked.curriculum or asked.self_play or asked.curiosity:
        raise GdqnError("curriculum, self_play and curiosity need a game. Leave out --offline.")
    demos = read_demos(asked.demos)
    if asked.from_model:
        models = warm_start.models_for(asked.from_model, demos.layouts)
        chosen = warm_start.inherited_settings(models, demos.layouts, 0) | chosen
    game = next(iter(demos.metadata.values()), {})
    is_bundled = game.get("game") == bundled.NAME
    config = resolve_for_game(chosen, is_bundled, game.get("level"), demos.layouts.values())
    return OfflineRun.new(config, demos, note)
