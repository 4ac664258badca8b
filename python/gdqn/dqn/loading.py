"""The one model loader: for a zip, a checkpoint or a run folder."""

from collections.abc import Mapping
from pathlib import Path

from gdqn import paths
from gdqn.bridge.declaration import SHARED
from gdqn.dqn import run_folder
from gdqn.dqn.checkpoint import Checkpoint
from gdqn.dqn.model import Model
from gdqn.dqn.model_zip import read_zip
from gdqn.errors import GdqnError, suggest


def load_model(source: str | Path, behavior: str | None = None) -> Model:
    """`behavior` picks one policy of a run that has several. Nothing is unpickled."""
    models = load_models(source)
    return models[chosen_behavior(models, behavior)]


def load_models(source: str | Path) -> dict[str, Model]:
    """Every policy at `source`, by behaviour."""
    path = paths.typed(source)
    if path.suffix.lower() == ".pt":
        return Checkpoint(path).models()
    files = [file for file in (path, Path(f"{path}.zip")) if file.is_file()][:1]
    files = files or run_folder.best_models(path)
    if not files and (path / run_folder.CHECKPOINT).is_file():
        return Checkpoint(path / run_folder.CHECKPOINT).models()
    if not files:
        raise GdqnError(
            f"There is no model at {source}. Give a model zip, or a run folder that holds "
            f"{run_folder.BEST_MODEL}; `gdqn train` makes one."
        )
    models = map(read_zip, files)
    return {(model.metadata and model.metadata.behavior) or SHARED: model for model in models}


def chosen_behavior(names: Mapping[str, object], wanted: str | None) -> str:
    if wanted is None:
        if len(names) > 1:
            raise GdqnError(
                f"There is a policy for each of: {', '.join(names)}. Pick one with --behavior."
            )
        return next(iter(names))
    for name in names:
        if name.casefold() == wanted.strip().casefold():
            return name
    raise GdqnError(f"There is no behaviour '{wanted}'. {suggest(wanted, names)}")
