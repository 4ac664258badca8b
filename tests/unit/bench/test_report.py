import json

import pytest

from gdqn import paths
from gdqn.bench import results, suites, tables, targets
from gdqn.bench.page import write_page
from gdqn.errors import GdqnError

ABOUT = {"conditions": {"hardware": "2 cores"}, "versions": {"Godot": "4.6"}}


def runs(*seconds, **more):
    """A negative time is a miss."""
    return [{"seconds": abs(x), "reached": x > 0, "curve": [], **more} for x in seconds]


def suite(**contenders):
    return ABOUT | {"runs": contenders}


def measured(**found):
    return [(row.against, row.measured, row.met) for row in targets.rows(found)]


@pytest.mark.parametrize(
    ("seconds", "cell"),
    [
        ((3, 1, 8), "3.0 (1.0 to 8.0)"),
        ((3, -1, 8), "8.0 (3.0 to missed)"),
        ((3, -1, -2), "missed (3.0 to missed)"),
        ((-1,), "missed"),
        ((2,), "2.0"),
    ],
)
def test_a_miss_counts_as_endless_however_quick(seconds, cell):
    assert tables.seconds(runs(*seconds)) == cell


def test_the_rival_is_the_fastest_peer_that_reached_the_mark():
    race = suite(gdqn=runs(2, 4, 9), sb3_dqn=runs(-1), sb3_ppo=runs(20), sbx_dqn=runs(10, 11, 90))
    assert measured(highway=race) == [("SBX DQN, the fastest of 3", "2.75x", False)]


def test_misses_give_a_bound_or_no_ratio():
    assert measured(highway=suite(gdqn=runs(5), sb3_dqn=runs(-20))) == [
        ("SB3 DQN", "over 4.00x; the peer missed the mark", True)
    ]
    assert measured(highway=suite(gdqn=runs(-1), sb3_dqn=runs(20))) == [
        ("SB3 DQN", "gdqn missed the mark", False)
    ]


def test_speeds_are_compared_only_on_one_machine():
    speed = suite(gdqn=runs(1, steps_per_second=60), sb3_dqn=runs(1, steps_per_second=20))
    limit = suite(limit=runs(1, steps_per_second=100))
    expected = [("SB3 DQN", "3.00x", True), ("Rules and rays alone", "60%", False)]
    assert measured(speed=speed, limit=limit) == expected
    assert measured(speed=speed, limit=limit | {"conditions": {"hardware": "x"}}) == expected[:1]


def test_the_zoo_check_needs_the_score_as_well_as_the_time():
    zoo = suite(gdqn=runs(5, mean_reward=-90), sb3_dqn=runs(10, mean_reward=-70))
    assert measured(acrobot=zoo) == [
        ("SB3 DQN", "2.00x", True),
        ("The Zoo's -76.6", "-90.0", False),
    ]


def store(path, name, *seconds, seeds=2, about=ABOUT):
    list(results.stored(path, about, ((name, run) for run in runs(*seconds)), seeds))
    return {k: results.values(x, "seconds") for k, x in results.read_suite(path)["runs"].items()}


def test_results_merge_and_an_unfinished_repeat_loses_nothing(tmp_path):
    path = tmp_path / "speed.json"
    store(path, "gdqn", 1, 2)
    assert store(path, "sb3_dqn", 7) == {"gdqn": [1, 2], "sb3_dqn": [7]}
    assert store(path, "gdqn", 3) == {"gdqn": [1, 2], "sb3_dqn": [7]}
    assert store(path, "gdqn", 3, 4) == {"gdqn": [3, 4], "sb3_dqn": [7]}
    with pytest.raises(GdqnError, match="another hardware"):
        store(path, "gdqn", 1, about=ABOUT | {"conditions": {"hardware": "9 cores"}})


@pytest.mark.parametrize(("text", "cause"), [('{"format": 2}', "newer"), ("[1", "not a result")])
def test_other_files_are_refused(tmp_path, text, cause):
    (tmp_path / "speed.json").write_text(text)
    with pytest.raises(GdqnError, match=cause):
        suites.read_all(tmp_path)


def test_only_the_regions_with_results_change(tmp_path):
    page = tmp_path / "page.md"
    kept = "Mine.\n<!-- bench: speed -->\nno end marker\n<!-- bench: limit -->old<!-- /bench -->\n"
    page.write_text(kept + "<!-- bench: highway -->stale<!-- /bench -->\nMine too.\n")
    write_page(page, {"highway": suite(gdqn=runs(5)), "speed": suite(gdqn=runs(5))})
    text = page.read_text()
    assert text.startswith(kept)
    assert text.endswith("\nMine too.\n")
    assert "| gdqn | 1 of 1 | 5.0 |" in text
    assert "stale" not in text
    assert (tmp_path / "images/bench_highway.png").read_bytes().startswith(b"\x89PNG")


def test_the_manual_has_a_region_for_every_suite():
    text = (paths.CONFIGS.parent / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert set(suites.SUITES) == set(tables.COLUMNS)
    assert [name for name in suites.SUITES if f"<!-- bench: {name} -->" not in text] == []


def test_with_no_suite_the_page_is_written_from_stored_results(gdqn, tmp_path):
    with pytest.raises(GdqnError, match="no results"):
        gdqn("bench", "--results", ".")
    race = suite(gdqn=runs(5), sb3_dqn=runs(20))
    (tmp_path / "highway.json").write_text(json.dumps(race | {"format": 1}))
    assert gdqn("bench", "--results", ".")["targets"][0]["measured"] == "4.00x"
    assert "| 3x sooner | 4.00x | yes |" in (tmp_path / "benchmarks.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["higway"], "Did you mean 'highway'"), (["speed", "official"], "--env-path")],
)
def test_a_wrong_suite_is_refused_before_any_runs(gdqn, arguments, cause):
    with pytest.raises(GdqnError, match=cause):
        gdqn("bench", *arguments)
