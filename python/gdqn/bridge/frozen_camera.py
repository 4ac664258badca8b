"""Noticing a camera whose picture has stopped, as when a system does not draw a hidden window."""

import numpy as np

from gdqn.bridge.decisions import Decisions
from gdqn.bridge.layout import Layout
from gdqn.errors import GdqnError

# An agent that is stuck sees one picture too, but hardly tries this many different things.
MAX_UNSEEN_ACTIONS = 200


class FrozenCamera:
    """Watches one behaviour of one game process."""

    def __init__(self, layout: Layout) -> None:
        self._key = layout.cameras[0].key
        self._pictures: dict[int, int] = {}
        self._choices = np.zeros(0)
        self._unseen_actions = 0

    def see(self, decisions: Decisions) -> None:
        seen = decisions.observations
        images = seen[self._key] if isinstance(seen, dict) else seen
        for agent, image in zip(decisions.agents.tolist(), images, strict=True):
            picture = hash(image.tobytes())
            if self._pictures.get(agent) != picture:
                self._pictures[agent] = picture
                self._unseen_actions = 0
        if self._unseen_actions > MAX_UNSEEN_ACTIONS:
            raise GdqnError(
                f"The camera '{self._key}' shows the same picture whatever the agents do. A "
                "window that is minimised or covered stops drawing: keep the game's windows in "
                "sight, and check that the camera's viewport always updates."
            )

    def note_choices(self, choices: np.ndarray) -> None:
        if len(choices) and not np.array_equal(choices, self._choices):
            self._unseen_actions += 1
            self._choices = choices
