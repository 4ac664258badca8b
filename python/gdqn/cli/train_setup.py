"""Building the run of `gdqn train`: a new one, one with a head start, or a resumed one."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdqn.cli.loading import fit_threads, load_torch
from gdqn.cli.output import note

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.training import Run


def prepare_run(
    fleet: Fleet,
    chosen: dict[str, Any],
    resumed: Path | None,
    has_new_budget: bool,
    stack: contextlib.ExitStack,
) -> Run:
    load_torch()
    from gdqn.bridge.bridges import bridged
    from gdqn.dqn import warm_start
    from gdqn.dqn.checkpoint import Checkpoint
    from gdqn.dqn.config import resolve, resolve_connected
    from gdqn.dqn.resuming import new_run, resumed_run
    from gdqn.dqn.run_folder import CHECKPOINT

    asked = resolve(chosen)
    checkpoint = Checkpoint(resumed / CHECKPOINT) if resumed else None
    fleet.connect(checkpoint.check_fits if checkpoint else lambda _layouts: None)
    if asked.from_model and not resumed:
        models = warm_start.models_for(asked.from_model, fleet.layouts)
        inherited = warm_start.inherited_settings(models, fleet.layouts, asked.total_timesteps)
        chosen = inherited | chosen
    config = resolve_connected(chosen | _settled(fleet), fleet)
    games = stack.enter_context(bridged(fleet, config.bridge))
    if checkpoint:
        run = resumed_run(checkpoint, config, fleet, games, has_new_budget, note)
    else:
        run = new_run(config, fleet, games, note)
    fit_threads(run)
    return run


def _settled(fleet: Fleet) -> dict[str, Any]:
    """The keys that decide how many agents there are, as they are now."""
    if fleet.profile.independent_agents or fleet.options.editor:
        return {"n_envs": fleet.options.n_envs}
    return {"n_envs": fleet.options.n_envs, "n_parallel": len(fleet.games)}
