from collections import defaultdict

import pytest

from gdqn.dqn.scripted import choose_move

BLOCKED = {"ahead_1.room_left": -0.2, "ahead_1.room_right": -0.6}
CAR_AHEAD = BLOCKED | {"ahead_1.is_lane": 1}


@pytest.mark.parametrize(
    ("seen", "move"),
    [
        ({"ahead_1.room_left": 0.1, "ahead_1.room_right": 0.5, "here.danger": 1}, "up"),
        (CAR_AHEAD, "wait"),
        (BLOCKED, "left"),
        (CAR_AHEAD | {"here.danger": 1, "left.danger": 1}, "right"),
        (CAR_AHEAD | {"here.danger": 1, "left.danger": 1, "right.danger": 1}, "down"),
    ],
)
def test_it_hops_up_when_there_is_room_and_else_dodges_or_waits(seen, move):
    assert choose_move(defaultdict(float, seen)) == move
