"""Who plays in `gdqn eval`: a run's models, or a baseline."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gdqn.cli.agent_choice import Wanted, choose_models, with_partners

if TYPE_CHECKING:
    from gdqn.bridge.fleet import Fleet
    from gdqn.dqn.actor import Actor
    from gdqn.dqn.model import Model


@dataclass(frozen=True)
class Contestant:
    name: str
    # By behaviour. Empty for a baseline.
    models: dict[str, Model]

    @classmethod
    def named(cls, given: str | None, wanted: Wanted) -> Contestant:
        name = (given or "").strip().lower()
        if name in ("random", "scripted") or name.startswith("always:"):
            return cls(name, {})
        return cls(given or "The agent", choose_models(given, wanted))

    @property
    def first_model(self) -> Model | None:
        return next(iter(self.models.values()), None)

    def behavior_in(self, fleet: Fleet, wanted: str | None) -> str | None:
        """The `wanted` one, or else the only one that it has a model for."""
        from gdqn.dqn.loading import chosen_behavior

        if wanted:
            return chosen_behavior(fleet.layouts, wanted)
        return self._only_role(fleet)

    def all_actors(self, fleet: Fleet) -> dict[str, Actor]:
        """One for each of the game's behaviours."""
        from gdqn.dqn.model import greedy_actors

        if not self.models:
            return self._baseline_actors(fleet)
        return greedy_actors(with_partners(self.models, fleet), fleet.layouts)

    def own_actors(self, fleet: Fleet) -> dict[str, Actor]:
        """One policy of a run with several brings no partners."""
        role = self._only_role(fleet)
        if role is None:
            return self.all_actors(fleet)
        model, layout = self.models[role], fleet.layouts[role]
        model.check_fits(layout)
        return {role: model.greedy_actor(layout.branch_sizes)}

    def _only_role(self, fleet: Fleet) -> str | None:
        model = self.first_model
        role = model.metadata.behavior if model and model.metadata else None
        return role if len(self.models) == 1 and role in fleet.layouts else None

    def _baseline_actors(self, fleet: Fleet) -> dict[str, Actor]:
        from gdqn.dqn import baselines
        from gdqn.dqn.scripted import scripted

        layouts, seed = fleet.layouts, fleet.options.seed
        if self.name == "random":
            numbered = enumerate(layouts.items())
            return {name: baselines.at_random(x, [seed, n]) for n, (name, x) in numbered}
        if self.name == "scripted":
            return {name: scripted(layout) for name, layout in layouts.items()}
        action = self.name.removeprefix("always:").strip()
        return {name: baselines.always(layout, action) for name, layout in layouts.items()}
