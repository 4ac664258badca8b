"""Five ways to learn a Q-table.

`q[state][action]` estimates the discounted reward that follows an action. Every method moves
that estimate a little toward a `td_target`; they differ in how they form the target.

The tables are plain lists: on rows of a few numbers, a NumPy call costs more than the work.
"""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Sequence
from random import Random

from gdqn.tabular.recipe import Recipe

Table = list[list[float]]


def best_action(values: list[float], rng: Random) -> int:
    """The action of highest value, with ties broken at random.

    A new table is all ties. Plain argmax would always answer them with action 0, and an agent
    that keeps walking into the same wall never finds a reward to learn from.
    """
    best = max(values)
    if values.count(best) == 1:
        return values.index(best)
    return rng.choice([action for action, value in enumerate(values) if value == best])


class Agent(ABC):
    """What the methods share: the table, the choice of an action, and the update."""

    def __init__(self, action_counts: Sequence[int], recipe: Recipe, rng: Random) -> None:
        self.q: Table = [[recipe.initial_q] * count for count in action_counts]
        self.updates = [[0] * count for count in action_counts]
        self.gamma = recipe.gamma
        self.alpha = recipe.alpha
        self.alpha_decay = recipe.alpha_decay
        self.epsilon = recipe.epsilon_start
        self.rng = rng

    def act(self, state: int) -> int:
        """Explore with probability epsilon; otherwise do what looks best."""
        if self.rng.random() < self.epsilon:
            return self.rng.randrange(len(self.q[state]))
        return best_action(self.q[state], self.rng)

    def update(self, q: Table, state: int, action: int, td_target: float) -> None:
        """Move one value the fraction alpha of the way to its target."""
        td_error = td_target - q[state][action]
        alpha = self.alpha / (1 + self.alpha_decay * self.updates[state][action])
        q[state][action] += alpha * td_error
        self.updates[state][action] += 1

    @abstractmethod
    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminal: bool
    ) -> None:
        """Learn from one step. `terminal` is false when only the time limit ends an episode.

        Running out of time says nothing about a state, so its future still counts.
        """

    def finish_episode(self) -> None:  # noqa: B027 (most methods have nothing to do here)
        """Called after the last step, however the episode stopped."""


class QLearning(Agent):
    """Assumes that the best action comes next, so it learns the optimal values as it explores."""

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminal: bool
    ) -> None:
        next_value = 0.0 if terminal else max(self.q[next_state])
        td_target = reward + self.gamma * next_value
        self.update(self.q, state, action, td_target)


class Sarsa(Agent):
    """Uses the action that really comes next, so its values include the cost of exploring."""

    next_action: int | None = None

    def act(self, state: int) -> int:
        return super().act(state) if self.next_action is None else self.next_action

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminal: bool
    ) -> None:
        self.next_action = super().act(next_state)
        next_value = 0.0 if terminal else self.q[next_state][self.next_action]
        td_target = reward + self.gamma * next_value
        self.update(self.q, state, action, td_target)

    def finish_episode(self) -> None:
        self.next_action = None


class MonteCarlo(Agent):
    """Waits for the episode to end. The target is the return after an action's first use."""

    def __init__(self, action_counts: Sequence[int], recipe: Recipe, rng: Random) -> None:
        super().__init__(action_counts, recipe, rng)
        self.steps: list[tuple[int, int, float]] = []
        self.last_value = 0.0  # stands for the rewards that a time limit cuts off

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminal: bool
    ) -> None:
        self.steps.append((state, action, reward))
        self.last_value = 0.0 if terminal else max(self.q[next_state])

    def finish_episode(self) -> None:
        returns, future = {}, self.last_value
        for state, action, reward in reversed(self.steps):
            future = reward + self.gamma * future
            returns[state, action] = future  # going backward, the first visit is written last
        for (state, action), target in returns.items():
            self.update(self.q, state, action, target)
        self.steps.clear()


class DoubleQ(Agent):
    """One table picks the next action and another values it, so luck is not mistaken for worth."""

    def __init__(self, action_counts: Sequence[int], recipe: Recipe, rng: Random) -> None:
        super().__init__(action_counts, recipe, rng)
        self.q_a = [row.copy() for row in self.q]
        self.q_b = [row.copy() for row in self.q]

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminal: bool
    ) -> None:
        learner, judge = (self.q_a, self.q_b) if self.rng.random() < 0.5 else (self.q_b, self.q_a)
        next_action = best_action(learner[next_state], self.rng)
        next_value = 0.0 if terminal else judge[next_state][next_action]
        td_target = reward + self.gamma * next_value
        self.update(learner, state, action, td_target)
        self.q[state][action] = (learner[state][action] + judge[state][action]) / 2


class DynaQ(QLearning):
    """Q-learning that follows each real step with several remembered ones."""

    # The textbook keeps one outcome of each action, which misleads wherever chance plays a part.
    OUTCOMES_KEPT = 200

    def __init__(self, action_counts: Sequence[int], recipe: Recipe, rng: Random) -> None:
        super().__init__(action_counts, recipe, rng)
        self.planning_steps = recipe.planning_steps
        self.tried: list[tuple[int, int]] = []
        self.model: dict[tuple[int, int], deque[tuple[float, int, bool]]]
        self.model = defaultdict(lambda: deque(maxlen=self.OUTCOMES_KEPT))

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminal: bool
    ) -> None:
        super().learn(state, action, reward, next_state, terminal)
        if (state, action) not in self.model:
            self.tried.append((state, action))
        self.model[state, action].append((reward, next_state, terminal))
        for _ in range(self.planning_steps):
            state, action = self.rng.choice(self.tried)
            reward, next_state, terminal = self.rng.choice(self.model[state, action])
            super().learn(state, action, reward, next_state, terminal)


AGENTS: dict[str, type[Agent]] = {
    "q_learning": QLearning,
    "sarsa": Sarsa,
    "monte_carlo": MonteCarlo,
    "double_q": DoubleQ,
    "dyna_q": DynaQ,
}
