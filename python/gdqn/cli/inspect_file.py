"""`gdqn inspect` with no game: the observations of a file, or the states of a table."""

from pathlib import Path
from typing import TYPE_CHECKING

from gdqn.cli.inspect_json import decision_values
from gdqn.cli.inspect_page import write_page
from gdqn.cli.output import report
from gdqn.errors import GdqnError

if TYPE_CHECKING:
    import numpy as np

    from gdqn.inspector.subject import Subject


def inspect_file(
    subjects: list[Subject], obs: Path | None, html: Path | None, as_json: bool
) -> None:
    import numpy as np

    from gdqn.inspector import terminal

    first = subjects[0]
    seen, title = _observations(first, obs, wants_every_state=as_json and not html)
    if html:
        from gdqn.inspector.episodes import Episode
        from gdqn.inspector.page import Tab

        write_page(html, [Tab(title, subjects, [Episode(seen, first.q_values(seen))])])
    if html or as_json:
        report(decision_values(subjects, seen, None) if as_json else {}, as_json)
    elif first.table and not obs and len(subjects) == 1:
        report({}, False, *terminal.whole_table(first.table))
    else:
        q = np.array([subject.q_values(seen) for subject in subjects])
        report({}, False, *terminal.legend(subjects), *terminal.many_rows(seen, q, first))


def _observations(
    subject: Subject, obs: Path | None, wants_every_state: bool
) -> tuple[np.ndarray, str]:
    """The rows, and a title for them."""
    import numpy as np

    from gdqn.inspector.observation_file import read_observations

    table = subject.table
    if subject.camera_keys:
        raise GdqnError(
            f"{subject.path} sees through a camera, and --obs reads no images. Give its game "
            "with --project or --env-path instead."
        )
    if obs:
        states = len(table.q) if table else None
        return read_observations(obs, subject.observation_names, states), obs.name
    assert table
    # Holes and other states that were never visited would only blur a summary.
    if table.visited.any() and not wants_every_state:
        return np.argwhere(table.visited), table.env
    return np.arange(len(table.q))[:, None], table.env
