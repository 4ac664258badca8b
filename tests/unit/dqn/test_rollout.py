"""The rotation, on sources that answer in an order of our choosing."""

import numpy as np

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.bridge.numbering import Numbered
from gdqn.dqn.actor import Actor
from gdqn.dqn.evaluation import Evaluation
from gdqn.dqn.heads import Heads
from gdqn.dqn.rollout import Rollout

ACTORS = {"a": Actor(Heads((2,), True), lambda made: np.ones((len(made.agents), 2)))}


class Scripted:
    """Each reply is the agents that decide, and the endings before that."""

    def __init__(self, name, events, replies):
        self.name, self.events, self.replies = name, events, iter(replies)

    def start_reset(self, _seed):
        pass

    def receive(self):
        agents, endings = next(self.replies)
        rows = np.array(agents, int)
        return {"a": Decisions(rows, np.zeros((len(rows), 1)), np.zeros(len(rows)), None, endings)}

    def send(self, _choices):
        self.events.append(self.name)


class Games:
    can_rest, max_episode_steps = False, None

    def __init__(self, *sources, slow=()):
        counts = [{"a": 1}] * len(sources)
        self.sources = [Numbered(source, index, counts) for index, source in enumerate(sources)]
        self.agent_counts, self.slow = {"a": len(sources)}, slow

    def ready(self, waiting, block):
        return [n for n in waiting if n not in self.slow] or (waiting if block else [])


def test_a_slow_game_holds_up_neither_the_others_nor_the_learner_and_changes_no_result():
    events = []
    sources = [Scripted(name, events, [([0, 1], [])] * 2) for name in ("slow", "fast")]
    rollout = Rollout(Games(*sources, slow=[0]), ACTORS)
    reply, _ = rollout.play_rounds(2, (events.append("update") for _ in range(2)))
    assert events == ["fast", "update", "fast", "update", "slow", "slow"]
    # Each game's first agent, then the one that it has spawned.
    assert reply["a"].agents.tolist() == [0, 2, 1, 3]


def test_the_share_of_an_agent_that_leaves_goes_to_the_next_episodes_to_start():
    def left(agent, reward):
        return Ending(agent, reward, {}, is_last=True)

    replies = [
        ([0], []),
        ([1], [left(0, 1)]),
        ([1, 2], []),
        ([1], [left(2, 100)]),  # The first to end, but the third to start.
        ([], [left(1, 2)]),
    ]
    score = Evaluation(Games(Scripted("only", [], replies)), ACTORS, 2).play().score()
    assert (score.mean_reward, score.mean_length) == (1.5, 2)
