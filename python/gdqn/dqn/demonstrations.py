"""`train --demos FILE`: recorded episodes become a replay buffer of their own."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.layout import Layout
from gdqn.bridge.spaces import joined, take
from gdqn.demos import Demos, Episode
from gdqn.dqn.imitation import Imitation
from gdqn.dqn.memory import Memory
from gdqn.dqn.trainee import Trainee
from gdqn.dqn.trainees import Trainees

# Before its first step in the game, an agent makes this many updates on the demonstrations alone.
PRETRAINING_UPDATES = 1_000


def show(demos: Demos, learners: Trainees, tell: Callable[[str], None]) -> None:
    """Each behaviour that the file has learns from it from now on."""
    metadata = learners.metadata_by_name()
    layouts = {name: own.layout for name, own in metadata.items()}
    action_repeat = next(iter(metadata.values())).action_repeat
    found = demos.episodes(layouts, action_repeat)
    for name, episodes in found.items():
        trainee = learners.trainees[name]
        replay = trainee.new_replay(sum(len(episode) + 1 for episode in episodes) + 1)
        for decisions in _as_decisions(episodes, layouts[name]):
            replay.add(decisions)
        trainee.imitate(Imitation(replay, demos.has_rewards))
    tell(_summary(demos, found))


def pretrain(trainee: Trainee) -> None:
    """For a network that has learned nothing yet."""
    trainee.follow_schedule(progress=0)
    trainee.update_ahead(PRETRAINING_UPDATES)


def _summary(demos: Demos, found: Mapping[str, list[Episode]]) -> str:
    steps = sum(len(episode) for episodes in found.values() for episode in episodes)
    played = " and ".join(f"{count:,} episodes by a {who}" for who, count in demos.players.items())
    return f"Learning from {steps:,} recorded steps: {played}."


def _as_decisions(episodes: Sequence[Episode], layout: Layout) -> Iterator[Decisions]:
    """As if each episode were an agent's, and all were played at once."""
    lengths = np.array([len(episode) for episode in episodes])
    starts = np.cumsum(lengths) - lengths
    observations = joined([episode.observations for episode in episodes])
    choices = np.concatenate([episode.choices for episode in episodes])
    masks = joined([episode.masks for episode in episodes]) if layout.has_mask else None
    # A decision comes with the reward of the one before it.
    rewards = np.concatenate([np.insert(x.rewards[:-1], 0, 0) for x in episodes])
    memory = Memory(layout) if layout.history else None
    agents = np.arange(len(episodes))
    for step in range(lengths.max() + 1):
        has_ended = lengths[agents] == step
        endings = [_ending(agent, episodes[agent]) for agent in agents[has_ended].tolist()]
        agents = agents[~has_ended]
        rows = starts[agents] + step
        legal = None if masks is None else masks[rows]
        decisions = Decisions(agents, take(observations, rows), rewards[rows], legal, endings)
        decisions.choices = choices[rows]
        if memory:
            memory.recall(decisions)
            memory.note_choices(agents, decisions.choices)
        yield decisions


def _ending(agent: int, episode: Episode) -> Ending:
    reward = float(episode.rewards[-1])
    return Ending(agent, reward, episode.info, episode.last_observation, episode.last_mask)
