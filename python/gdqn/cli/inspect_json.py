"""What `gdqn inspect --json` prints."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from gdqn.bridge.spaces import Observations
    from gdqn.inspector.page import Tab
    from gdqn.inspector.subject import Subject


def decision_values(
    subjects: Sequence[Subject], seen: Observations, sent: np.ndarray | None
) -> dict[str, Any]:
    """`sent` are the game's masks. A camera's images are left out."""
    from gdqn.inspector.inputs import flat_inputs

    def values_of(subject: Subject) -> dict[str, Any]:
        outputs = subject.outputs(seen)
        chosen = subject.chosen(heads.masked(outputs, masks))
        return {"q_values": outputs, "greedy": chosen[:, 0] if heads.is_joint else chosen}

    first = subjects[0]
    heads, masks = first.heads, first.masks(seen, sent)
    return {
        "actions": first.action_names,
        "observation_names": first.observation_names,
        "observations": flat_inputs(seen),
        "legal": None if masks is None else heads.legal(masks),
        **values_of(first),
        "compared": values_of(subjects[1]) if len(subjects) > 1 else None,
    }


def page_values(tab: Tab) -> dict[str, Any]:
    """The decisions of the episodes that the first model played, and each model's own scores."""
    import numpy as np

    from gdqn.bridge.spaces import joined
    from gdqn.inspector.figures import Figures

    seen = joined([episode.observations for episode in tab.episodes])
    masks = [episode.masks for episode in tab.episodes if episode.masks is not None]
    values = decision_values(tab.subjects, seen, np.concatenate(masks) if masks else None)
    values |= asdict(Figures(tab.episodes).score)
    values["findings"] = [{"kind": x.kind, "sentence": x.sentence} for x in tab.findings]
    if comparison := tab.comparison:
        values["compared"] |= asdict(Figures(tab.compared).score)
        success = comparison.success_rate
        values["difference"] = {
            "better": comparison.better,
            "success_rate": success and success.mean,
            "success_interval": success and (success.low, success.high),
            "mean_reward": comparison.mean_reward.mean,
            "reward_interval": (comparison.mean_reward.low, comparison.mean_reward.high),
        }
    return values
