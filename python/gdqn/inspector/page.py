"""The inspector's page: one HTML file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import jinja2
import numpy as np

from gdqn.inspector.comparison import Comparison, paired
from gdqn.inspector.diagnoses import Finding, diagnose
from gdqn.inspector.diagnoses.finding import FEWEST_DECISIONS
from gdqn.inspector.episodes import Episode, worst_first
from gdqn.inspector.figures import Figures, choice_use
from gdqn.inspector.footage import Footage
from gdqn.inspector.inputs import mean_vector
from gdqn.inspector.reels import MAX_ROWS_OF_A_FILE, choose_listed, make_reels, packed_to_fit
from gdqn.inspector.setting import describe_setting
from gdqn.inspector.steps import MAX_CHOICES_SHOWN, values_of_all
from gdqn.inspector.subject import Subject
from gdqn.inspector.weights import page_network
from gdqn.scoring.score import outcome_of

# The footage has a budget of its own.
MAX_PACKED_BYTES = 5_500_000
# Of that, the networks may take this share.
NETWORKS_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Tab:
    """All that the page shows of one behaviour."""

    title: str
    subjects: Sequence[Subject]
    # Played by the first subject, or one that holds the rows of a file.
    episodes: list[Episode]
    behavior: str = ""
    footage: Footage = field(default_factory=Footage)
    # The second subject's own episodes.
    compared: list[Episode] = field(default_factory=list)
    comparison: Comparison | None = None

    @cached_property
    def findings(self) -> list[Finding]:
        return diagnose(self.episodes, self.subjects[0]) if self.episodes[0].hindsight else []


def render_page(tabs: Sequence[Tab]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("gdqn.inspector", "web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    behaviors = [tab.behavior for tab in tabs]
    bodies = [
        templates.get_template("tab.html").render(behaviors=behaviors, **_content(x, 1 / len(tabs)))
        for x in tabs
    ]
    page = templates.get_template("page.html")
    return page.render(title=tabs[0].title, tabs=zip(behaviors, bodies, strict=True))


def _content(tab: Tab, share: float) -> dict[str, Any]:
    """`share` is this tab's, of the page's size."""
    subjects, episodes, footage = tab.subjects, tab.episodes, tab.footage
    first, was_played = subjects[0], episodes[0].hindsight is not None
    q = np.concatenate([values_of_all(episode, subjects) for episode in episodes], axis=1)
    greedy = first.chosen(q)
    typical = mean_vector([episode.observations for episode in episodes])
    findings = tab.findings

    ordered = [*footage.extra, *worst_first(episodes)]
    needed = [*filter(footage.has_pictures, ordered), *(finding.episode for finding in findings)]
    listed = choose_listed(ordered, needed, first, share)
    room = share * MAX_PACKED_BYTES
    networks = [page_network(x, int(NETWORKS_SHARE * room / len(subjects))) for x in subjects]
    networks = networks if all(networks) else []
    room -= sum(len(network["weights"]) for network in networks if network)

    own_episodes = [own for own in (episodes, tab.compared) if own] if was_played else []
    own_q = [q[0], np.concatenate([x.q for x in tab.compared])] if tab.compared else q
    return {
        **vars(tab),
        "listed": listed,
        "packed": packed_to_fit(make_reels(listed, needed, findings, subjects, typical), room),
        "findings": findings,
        "figures": [Figures(own) for own in own_episodes],
        "counterparts": dict(paired(episodes, tab.compared)),
        "decisions": q.shape[1],
        "agreement": (greedy[0] == greedy[-1]).all(axis=1).mean(),
        "use": choice_use(first, own_q),
        "shared": describe_setting(subjects, episodes[0], q, typical) | {"networks": networks},
        "outcome_of": outcome_of,
        "brief": _brief,
        "choices_shown": MAX_CHOICES_SHOWN,
        "fewest_decisions": FEWEST_DECISIONS,
        "rows_shown": MAX_ROWS_OF_A_FILE,
    }


def _brief(value: float) -> str:
    """For a narrow column."""
    if abs(value) < 100:
        return f"{value:.2f}"
    return f"{value:.0f}" if abs(value) < 100_000 else f"{value:.0e}"
