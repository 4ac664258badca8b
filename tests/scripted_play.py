"""Replay buffers that are filled from a script of rewards and endings."""

import numpy as np
from gymnasium import spaces
from hypothesis import strategies as st

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.dqn.replay import Replay

SPACE = spaces.Box(-np.inf, np.inf, (1,), np.float32)
RUNS_ON, ENDS, TIMES_OUT, WAITS = range(4)


def rounds(script):
    """`script[t][a]` is the reward and ending of agent a's step t. It sees 100a + t, negated at
    the end. An agent that WAITS makes no decision in that round."""
    yield decisions([(agent, 100 * agent, 0) for agent in range(len(script[0]))], [])
    for time, row in enumerate(script, 1):
        deciding, endings = [], []
        for agent, (reward, end) in enumerate(row):
            seen = 100 * agent + time
            if end in (ENDS, TIMES_OUT):
                info = {"TimeLimit.truncated": end == TIMES_OUT}
                endings.append(Ending(agent, reward, info, np.float32([-seen])))
            if end != WAITS:
                deciding.append((agent, seen, reward * (end == RUNS_ON)))
        yield decisions(deciding, endings)


def decisions(rows, endings):
    agents, seen, rewards = np.array(rows, np.float32).reshape(-1, 3).T
    made = Decisions(agents.astype(int), seen[:, None], rewards, endings=endings)
    made.choices = np.zeros((len(rows), 1), int)
    return made


def filled(script, size, n_steps):
    replay = Replay(size, SPACE, (2,), 0.5, n_steps)
    for made in rounds(script):
        replay.add(made)
    return replay


moves = st.tuples(st.integers(-4, 4), st.sampled_from([RUNS_ON] * 3 + [ENDS, TIMES_OUT, WAITS]))
scripts = st.lists(st.lists(moves, min_size=2, max_size=2), min_size=1, max_size=20)
