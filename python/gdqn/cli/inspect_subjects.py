"""`gdqn inspect`: which models are inspected, and who plays beside them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gdqn import paths
from gdqn.cli.agent_choice import Wanted, choose_models, with_partners
from gdqn.cli.loading import load_torch

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.actor import Actor
    from gdqn.dqn.model import Model
    from gdqn.inspector.subject import Subject


@dataclass(frozen=True)
class Inspection:
    """One behaviour's model, and any that it is compared with."""

    subjects: list[Subject]
    # All the policies of the first one's run.
    models: dict[str, Model]
    behavior: str | None

    def cast(self, fleet: Fleet) -> tuple[list[Subject], dict[str, Actor], str]:
        """The subjects with the game's names, each behaviour's actor, and the inspected one."""
        from gdqn.dqn.loading import chosen_behavior
        from gdqn.dqn.model import greedy_actors

        players = with_partners(self.models, fleet)
        first = self.subjects[0].model
        played_by_first = {name: model for name, model in players.items() if model is first}
        name = chosen_behavior(played_by_first or players, self.behavior)
        layout = fleet.layouts[name]
        for subject in self.subjects:
            if subject.model:
                subject.model.check_fits(layout)
        subjects = [subject.named_by(layout) for subject in self.subjects]
        return subjects, greedy_actors(players, fleet.layouts), name


def load_inspections(
    given: str | None, compare: str | None, behavior: str | None, wanted: Wanted, wants_all: bool
) -> list[Inspection]:
    """With `wants_all` and no `behavior`, one for each policy of the run."""
    load_torch()
    sources = [_load(source, wanted) for source in ([given, compare] if compare else [given])]
    names = [behavior]
    if wants_all and not behavior and len(sources[0]) > 1:
        # Against a single policy of a run, only its own behaviour can be compared.
        names = [name for name in sources[0] if name in sources[-1]] or names
    models = {name: subject.model for name, subject in sources[0].items() if subject.model}
    inspections = []
    for name in names:
        first = _pick(sources[0], name)
        metadata = first.model.metadata if first.model else None
        first_behavior = name or (metadata.behavior if metadata else None)
        others = [_pick(source, first_behavior) for source in sources[1:]]
        for other in others:
            first.check_comparable(other)
        inspections.append(Inspection([first, *others], models, name))
    return inspections


def _load(given: str | None, wanted: Wanted) -> dict[str, Subject]:
    from gdqn.inspector.subject import Subject
    from gdqn.tabular.table import is_table, load_table

    path = paths.typed(given or "")
    if is_table(path) or path.suffix.lower() == ".json":
        return {"": Subject.of_table(path, load_table(path))}
    return {name: Subject.of_model(x) for name, x in choose_models(given, wanted).items()}


def _pick(subjects: dict[str, Subject], behavior: str | None) -> Subject:
    from gdqn.dqn.loading import chosen_behavior

    return subjects[chosen_behavior(subjects, behavior if len(subjects) > 1 else None)]
