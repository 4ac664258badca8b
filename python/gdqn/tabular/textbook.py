"""Two problems from Sutton and Barto's "Reinforcement Learning" that Gymnasium lacks."""

from statistics import NormalDist

from gdqn.tabular.maps import MOVES
from gdqn.tabular.mdp import Mdp, Outcome

MAZE = [
    "FFFFFFF#G",
    "FF#FFFF#F",
    "SF#FFFF#F",
    "FF#FFFFFF",
    "FFFFF#FFF",
    "FFFFFFFFF",
]
BETS = 10
# In the first state, action 0 goes left and action 1 goes right. In the second, each is a bet.
BIAS_ACTIONS = ["left/bet 0", "right/bet 1", *(f"bet {number}" for number in range(2, BETS))]


def dyna_maze() -> Mdp:
    """Figure 8.2: walk round the walls. The only reward is 1, at the goal."""
    cells, width = "".join(MAZE), len(MAZE[0])

    def move(state: int, down: int, right: int) -> Outcome:
        row, column = state // width + down, state % width + right
        is_open = 0 <= row < len(MAZE) and 0 <= column < width and MAZE[row][column] != "#"
        next_state = row * width + column if is_open else state
        at_goal = cells[next_state] == "G"
        return 1.0, next_state, float(at_goal), at_goal

    transitions = [[[move(state, *way)] for way in MOVES.values()] for state in range(len(cells))]
    start = [float(letter == "S") for letter in cells]
    return Mdp(transitions, start, time_limit=5_000, goals=frozenset({cells.index("G")}))


def maximization_bias() -> Mdp:
    """Figure 6.5: right ends with nothing; left leads to bets that lose 0.1 on average.

    The bets are noisy, so the best of their estimates looks like a gain.
    """
    start, casino, went_right, went_left = range(4)
    slices = 256  # equally likely payouts, which stand for the normal distribution
    payouts = [NormalDist(-0.1, 1).inv_cdf((index + 0.5) / slices) for index in range(slices)]
    bet = [(1 / slices, went_left, payout, True) for payout in payouts]
    transitions = [
        [[(1.0, casino, 0.0, False)], [(1.0, went_right, 0.0, True)]],
        [bet] * BETS,
        [[(1.0, went_right, 0.0, True)]],
        [[(1.0, went_left, 0.0, True)]],
    ]
    chances = [float(state == start) for state in range(len(transitions))]
    return Mdp(transitions, chances, time_limit=2, goals=frozenset({went_right}))
