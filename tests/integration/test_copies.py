"""Copies of a scene, and the reward parts and stats that its agents record."""

from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gdqn.bridge.fleet import Fleet
from gdqn.bridge.options import GameOptions
from gdqn.dqn import baselines
from gdqn.dqn.game_reports import GameReports
from gdqn.dqn.rollout import Rollout
from gdqn.errors import GdqnError

pytestmark = pytest.mark.usefixtures("own_cache")
LONE = Path(__file__).parents[1] / "games" / "lone"
SHORT = ["--set", "n_parallel=1", "--set", "n_final_episodes=64"]
# What the agent of touch.tscn observes after five decisions, when nothing else is there.
ALONE = {
    **{"bodies_2d": 1, "areas_2d": 0, "ray_2d": 0, "ball_2d": 0},
    **{"bodies_3d": 1, "areas_3d": 0, "ray_3d": 0, "ball_3d": 0},
    **{"group": 1, "calls": 5, "children": 9, "radius": 11, "autoloads": 1},
}


def play(rounds, **options):
    """The rounds of an agent that always takes its last action."""
    with Fleet(GameOptions(project=LONE, n_parallel=1, **options)) as fleet:
        fleet.connect()
        ((name, layout),) = fleet.layouts.items()
        rollout = Rollout(fleet, {name: baselines.always(layout, "1")}, seed=1)
        played = [rollout.play_round()[name] for _ in range(rounds)]
    assert fleet.log.errors() == []
    return played


def last_seen(**options):
    return [dict(zip(ALONE, row, strict=True)) for row in play(6, **options)[-1].observations]


def scalars(folder):
    events = EventAccumulator(str(folder / "tensorboard")).Reload()
    return {tag: [x.value for x in events.Scalars(tag)] for tag in events.Tags()["scalars"]}


@pytest.mark.parametrize(
    ("scene", "copies", "count"),
    [("touch.tscn", None, 1), ("touch.tscn", 8, 8), ("many.tscn", None, 3), ("many.tscn", 5, 5)],
)
def test_each_copy_observes_what_the_scene_alone_does(scene, copies, count):
    assert last_seen(scene=scene, copies=copies) == [ALONE] * count


def test_two_plain_instances_do_feel_each_other():
    """So the test above could fail."""
    seen = last_seen(scene="crowd.tscn")
    unfelt = [name for name in ALONE if all(own[name] == ALONE[name] for own in seen)]
    assert unfelt == ["autoloads"]


@pytest.mark.parametrize("copies", [1, 3])
def test_one_sync_node_starts_and_in_training_mode(copies):
    seen = last_seen(scene="stock.tscn", copies=copies)
    assert [own["autoloads"] - ALONE["autoloads"] for own in seen] == [1] * copies


@pytest.mark.parametrize("after", ["reload", "free"])
def test_a_copy_starts_again_by_itself(after):
    rounds = play(700, copies=4, game_args=[f"--after={after}"])
    endings = [x.info for one in rounds for x in one.endings if x.counts]
    # An episode that another copy's restart had cut short would have another length.
    lengths = {(info["outcome"], info["episode"]["l"]) for info in endings}
    assert lengths == {("goal", 4), ("timeout", 15)}
    assert sum(info["outcome"] == "goal" for info in endings) > 3 * 4


def test_copies_differ_and_repeat_with_their_seed():
    first, again = ([x.observations for x in play(20, copies=8)] for _ in range(2))
    assert len(np.unique(first[0])) == 2
    assert np.array_equal(np.concatenate(first), np.concatenate(again))


def test_an_exported_game_without_the_node_refuses_copies(gdqn, probe_binary):
    with pytest.raises(GdqnError, match="--copies needs --project"):
        gdqn("eval", "random", "--env-path", probe_binary, "--copies", 4)


@pytest.mark.parametrize("arguments", [[], ["--after=reload"]])
def test_reward_parts_add_up_to_each_reward(arguments):
    rounds = play(60, copies=4, game_args=arguments)
    for decisions in rounds:
        assert sum(decisions.reward_parts.values()) == pytest.approx(decisions.rewards)
    endings = [x for decisions in rounds for x in decisions.endings]
    for ending in endings:
        assert sum(ending.reward_parts.values()) == pytest.approx(ending.reward)
    totals = {x.info["outcome"]: x.info["reward_parts"] for x in endings if x.counts}
    assert totals["goal"] == pytest.approx({"goal": 1, "time": -0.04})
    assert totals["timeout"] == pytest.approx({"time": -0.15})
    sides = [side for decisions in rounds for side in decisions.stats.get("side", ())]
    assert sides == [1] * sum(x.info["outcome"] == "goal" for x in endings)


def test_copies_learn_and_their_reports_reach_tensorboard(gdqn):
    result = gdqn("train", "--project", LONE, "--copies", 16, "--timesteps", 4000, *SHORT)
    assert result["success_rate"] == 1
    logged = scalars(Path(result["run_dir"]))
    goal, time = logged["reward_per_episode/goal"][-1], logged["reward_per_episode/time"][-1]
    assert goal == pytest.approx(logged["rollout/success_rate"][-1])
    assert goal + time == pytest.approx(logged["rollout/ep_rew_mean"][-1])
    assert all(-1 <= side <= 1 for side in logged["stats/side"])
    assert gdqn("eval", "--project", LONE, "--episodes", 32)["success_rate"] == 1


def test_a_game_that_never_ends_reports_too():
    reports = GameReports()
    for decisions in play(10, scene="touch.tscn", copies=2):
        reports.see(decisions)
    # Nine of the ten decisions follow an action. A headless window by itself is 64 pixels wide.
    assert reports.take([]) == {"reward_per_step/waiting": 0.45, "stats/width": 1152}
    assert reports.take([]) == {}
