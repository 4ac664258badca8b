"""`gdqn inspect` in the terminal: one agent's decisions, which the user may take over."""

from functools import partial
from typing import TYPE_CHECKING

from gdqn.cli.output import notes, results
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    import numpy as np
    from rich.console import RenderableType

    from gdqn.bridge.fleet import Fleet
    from gdqn.bridge.spaces import Observations
    from gdqn.dqn.actor import Actor
    from gdqn.inspector.subject import Subject


def walk(
    subjects: list[Subject],
    fleet: Fleet,
    actors: dict[str, Actor],
    name: str,
    steps: int | None,
    interactive: bool,
    as_json: bool,
) -> tuple[Observations, np.ndarray | None]:
    """Returns the observations, and their masks if the game has any."""
    import numpy as np

    from gdqn.inspector.inputs import stacked
    from gdqn.inspector.terminal import legend
    from gdqn.inspector.walk import Walk

    def show(part: RenderableType) -> None:
        if interactive or not as_json:
            (notes if as_json else results).print(part)

    for line in legend(subjects):
        show(line)
    if interactive:
        followed = Walk(subjects, steps, show, partial(_ask, subjects[0]))
    else:
        followed = Walk(subjects, steps or 1, show)
    followed.play(fleet, actors, name)
    return stacked(followed.observations), np.array(followed.masks) if followed.masks else None


def _ask(subject: Subject, greedy: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    from gdqn.dqn.baselines import named_choices
    from gdqn.inspector.terminal import plain
    from gdqn.inspector.walk import Quit

    assert subject.layout
    heads = subject.heads
    action = subject.name_of(heads.outputs(greedy[None])[0])
    prompt = plain(f"Enter takes {action}. Or type an action, or q to quit: ")
    while True:
        try:
            answer = notes.input(prompt).strip().lower()
        except EOFError:
            raise Quit from None
        try:
            choices = named_choices(subject.layout, answer, greedy) if answer else greedy
        except GdqnError as error:
            if answer in ("q", "quit"):
                raise Quit from None
            notes.print(plain(error))
            continue
        if mask is None or heads.legal(mask[None])[0, heads.outputs(choices[None])[0]].all():
            return choices
        notes.print(plain(f"'{answer}' is masked now. Choose another action."))
