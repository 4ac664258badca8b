"""Where the diagnoses must speak, and where they must keep quiet."""

import numpy as np
import pytest

from gdqn.inspector.diagnoses import diagnose
from gdqn.inspector.subject import Subject
from handmade import linear_model, played
from support import layout_of

MOVE = {"move": {"size": 2, "action_type": "discrete", "names": ["left", "right"]}}
# It goes right where the first input is above 0. The second is a clock.
MODEL = linear_model(layout_of(MOVE), {(1, 0): 0.01, (1, 1): 0.0001}, [0, 0])
TIMEOUT = {"TimeLimit.truncated": True}


def episode(sides, rewards=0.0, **more):
    seen = np.c_[sides, np.linspace(0, 1, len(sides))].astype(np.float32)
    return played(MODEL, seen, rewards, **more)


def found_in(*episodes, model=MODEL):
    return {found.kind: found for found in diagnose(episodes, Subject.of_model(model))}


def test_stuck_starts_where_progress_stops():
    rewards = [0.1] * 30 + [0] * 70
    found = found_in(episode([-1] * 5 + [1] * 95, rewards, is_success=False, **TIMEOUT))
    assert found["stuck"].step == 30
    assert "“right” for 70 steps" in found["stuck"].sentence
    assert "stalled" not in found


def test_progress_that_stops_with_no_plain_habit_is_a_stall_unless_it_is_rare():
    sides = ([1] * 5 + [-1] * 5) * 10
    stall = episode(sides, [0.1] * 30 + [0] * 70, is_success=False, **TIMEOUT)
    assert "after step 30 it gets nowhere for 70 steps" in found_in(stall)["stalled"].sentence
    assert "stalled" not in found_in(stall, *(episode(sides, is_success=True) for _ in range(10)))


@pytest.mark.parametrize("ending", [{"is_success": True}, {}])
def test_a_long_run_to_the_goal_is_not_stuck(ending):
    assert "stuck" not in found_in(episode([1] * 100, np.eye(100)[-1], **ending))


def test_a_run_into_a_pit_is_not_stuck():
    fell = episode([-1] + [1] * 29, -np.eye(30)[-1], is_success=False)
    assert "stuck" not in found_in(fell, episode([1, -1] * 40, is_success=True))


def test_one_action_in_many_short_episodes_is_stuck():
    found = found_in(*(episode([1] * 5, is_success=False) for _ in range(10)))
    assert "“right”: that is 100% of its decisions" in found["stuck"].sentence


def test_dithering_shows_though_each_step_forward_is_paid():
    sides = np.array([1, 1, -1, -1] * 25)
    assert "dithering" in found_in(episode(sides, 0.1 * sides, is_success=False, **TIMEOUT))
    assert "dithering" not in found_in(episode(sides, 0.1, is_success=False, **TIMEOUT))


def test_a_masked_action_is_not_unused():
    assert "unused_action" in found_in(episode([1] * 600))
    assert "unused_action" not in found_in(
        episode([1] * 600, masks=np.tile([False, True], (600, 1)))
    )


def test_the_values_of_an_agent_that_survives_are_not_inflated():
    """A reward of 1 for ever is worth 10 at gamma 0.9, however soon time runs out."""
    for value, is_inflated in ((10, False), (30, True)):
        model = linear_model(layout_of(MOVE), {}, [value, 0])
        short = played(model, np.zeros((3, 2), np.float32), 1.0, **TIMEOUT)
        short.hindsight.returns[-1] += 0.9 * value
        assert ("inflated_values" in found_in(short, model=model)) == is_inflated


@pytest.mark.parametrize(("per_step", "outweighs"), [(0.25, False), (1, True), (-1, True)])
def test_a_part_must_dwarf_the_goal_to_outweigh_it_in_successes(per_step, outweighs):
    parts = {"goal": np.eye(10)[-1], "progress": np.full(10, per_step)}
    won = episode([1] * 10, sum(parts.values()), parts=parts, is_success=True)
    assert ("outweighed_goal" in found_in(won)) == outweighs


def test_an_input_that_matters_only_in_the_past_is_not_ignored():
    layout = layout_of(MOVE, history=2)
    past = layout.input_names.index("obs[1]@t-1")
    seen = np.random.default_rng(0).random((50, layout.input_width), np.float32)
    for weights, is_ignored in (({(0, 0): 1, (0, past): 1}, False), ({(0, 0): 1}, True)):
        model = linear_model(layout, weights, [0, 0])
        assert ("ignored_input" in found_in(played(model, seen), model=model)) == is_ignored
