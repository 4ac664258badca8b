"""`train --from MODEL`: a new run whose networks start with an earlier model's weights."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from gdqn.bridge.layout import Layout
from gdqn.dqn.loading import load_models
from gdqn.dqn.model import Model
from gdqn.dqn.trainees import Trainees
from gdqn.dqn.transfer import Transfer
from gdqn.errors import GdqnError

# The model plays this long before its first update, or a tenth of the run if that is less. A few
# steps would show too little of the game, and updates on them alone would undo the rest.
FIRST_STEPS = 10_000
NAMES_SHOWN = 4


def models_for(source: Path, layouts: Mapping[str, Layout]) -> dict[str, Model]:
    """By the game's behaviours. A lone model that names no role of this game serves them all."""
    models = load_models(source)
    named = {name: models[name] for name in layouts if name in models}
    if named:
        return named
    if len(models) > 1:
        raise GdqnError(
            f"{source} has a policy for each of {', '.join(models)}, and the game's behaviours are "
            f"{', '.join(layouts)}. Give one behaviour's own zip."
        )
    return dict.fromkeys(layouts, *models.values())


def inherited_settings(
    models: Mapping[str, Model], layouts: Mapping[str, Layout], total_timesteps: int | str
) -> dict[str, Any]:
    """Defaults under which the new networks can hold all that the old ones knew."""
    transfers = [Transfer(model, layouts[name]) for name, model in models.items()]
    first_steps = FIRST_STEPS
    if isinstance(total_timesteps, int):
        first_steps = min(FIRST_STEPS, total_timesteps // 10)
    return {
        "net_arch": max(transfer.net_arch for transfer in transfers),
        "history": max(transfer.old_layout.history for transfer in transfers),
        "joint_actions": any(transfer.has_joint_values for transfer in transfers),
        "learning_starts": first_steps,
    }


def adopt(models: Mapping[str, Model], learners: Trainees, tell: Callable[[str], None]) -> None:
    metadata_by_name = learners.metadata_by_name()
    for name, model in models.items():
        trainee = learners.trainees[name]
        transfer = Transfer(model, metadata_by_name[name].layout)
        weights = transfer.weights(trainee.learner.heads, trainee.config.net_arch)
        for learner in trainee.learners:
            learner.adopt(weights)
        changes = [f"{kind}: {_some_of(names)}." for kind, names in transfer.changes().items()]
        tell(" ".join([f"Starting from {model.path}.", *changes]))


def _some_of(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more
