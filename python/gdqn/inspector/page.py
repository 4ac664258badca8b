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
        return diagnose(self.episodes, self.subjects[0]) if self.was_played else []

    @cached_property
    def filmed_examples(self) -> dict[str, Finding]:
        """By kind, for a finding whose episode has no pictures: the same in one that has."""
        has_pictures = self.footage.has_pictures
        unseen_kinds = {found.kind for found in self.findings if not has_pictures(found.episode)}
        filmed = [episode for episode in self.footage.takes if has_pictures(episode)]
        if not (unseen_kinds and filmed):
            return {}
        examples = diagnose(filmed, self.subjects[0])
        return {found.kind: found for found in examples if found.kind in unseen_kinds}

    @property
    def was_played(self) -> bool:
        """False for the rows of a file."""
        return self.episodes[0].hindsight is not None


def render_page(tabs: Sequence[Tab]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("gdqn.inspector", "web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    behaviors = [tab.behavior for tab in tabs]
    tab_template = templates.get_template("tab.html")
    share = 1 / len(tabs)
    bodies = [tab_template.render(behaviors=behaviors, **_content(tab, share)) for tab in tabs]
    page = templates.get_template("page.html")
    return page.render(title=tabs[0].title, tabs=zip(behaviors, bodies, strict=True))


def _content(tab: Tab, share: float) -> dict[str, Any]:
    """What tab.html is filled with. The tab may take this `share` of the page's size."""
    subjects, episodes = tab.subjects, tab.episodes
    first = subjects[0]
    # [subject, decision, output], at the decisions of the first subject.
    q = np.concatenate([values_of_all(episode, subjects) for episode in episodes], axis=1)
    greedy = first.chosen(q)
    typical = mean_vector([episode.observations for episode in episodes])

    linked = [*tab.findings, *tab.filmed_examples.values()]
    ordered = [*tab.footage.extra, *worst_first(episodes)]
    needed = [*filter(tab.footage.has_pictures, ordered), *(found.episode for found in linked)]
    listed = choose_listed(ordered, needed, first, share)
    room = share * MAX_PACKED_BYTES
    networks = _networks(subjects, NETWORKS_SHARE * room)
    room -= sum(len(network["weights"]) for network in networks)

    figures = [Figures(episodes)] if tab.was_played else []
    q_in_own_play = list(q)
    if tab.compared:
        figures.append(Figures(tab.compared))
        q_in_own_play[1] = np.concatenate([episode.q for episode in tab.compared])
    return {
        **vars(tab),
        "listed": listed,
        "packed": packed_to_fit(make_reels(listed, needed, linked, subjects, typical), room),
        "findings": tab.findings,
        "filmed_examples": tab.filmed_examples,
        "figures": figures,
        "counterparts": dict(paired(episodes, tab.compared)),
        "decisions": q.shape[1],
        "agreement": (greedy[0] == greedy[-1]).all(axis=1).mean(),
        "use": choice_use(first, q_in_own_play),
        "shared": describe_setting(subjects, episodes[0], q, typical) | {"networks": networks},
        "outcome_of": outcome_of,
        "brief": _brief,
        "choices_shown": MAX_CHOICES_SHOWN,
        "fewest_decisions": FEWEST_DECISIONS,
        "rows_shown": MAX_ROWS_OF_A_FILE,
    }


def _networks(subjects: Sequence[Subject], max_bytes: float) -> list[dict[str, Any]]:
    """The page runs every subject's network, or none."""
    networks = []
    for subject in subjects:
        network = page_network(subject, int(max_bytes / len(subjects)))
        if network is None:
            return []
        networks.append(network)
    return networks


def _brief(value: float) -> str:
    """For a narrow column."""
    if abs(value) < 100:
        return f"{value:.2f}"
    return f"{value:.0f}" if abs(value) < 100_000 else f"{value:.0e}"
