import math

import pytest

from gdqn.bench import targets
from gdqn.bench.games import report
from gdqn.bench.games.campaign import find_games
from gdqn.bench.games.standings import standings
from gdqn.errors import GdqnError


def run(*points):
    curve = [dict(zip(("seconds", "timesteps", "score"), x, strict=True)) for x in points]
    return {"curve": curve, "seconds": 100, "cpu_seconds": 190, "evaluation_share": 0.07}


def suite(game="DownFall", peer_score=400):
    runs = {
        "random": [{"score": -10}, {"score": -110}],
        "sb3_ppo": [run((90, 1, 999), (180, 2, 100))],
        "sb3_sac": [run((180, 1, peer_score - 50)), run((180, 1, peer_score + 50))],
        "gdqn": [run((20, 100, 100), (60, 500, 900)), run((20, 100, 300), (40, 300, 500))],
    }
    runs = {f"{game}/{name}": records for name, records in runs.items()}
    return {"conditions": {"seconds": 180, "steps": 500}, "runs": runs}


def test_a_standing_by_hand():
    (standing,) = standings(suite())
    assert (standing.random, standing.best_peer_score) == (-60, 400)
    assert standing.seconds_to_peer == pytest.approx(20 + 20 * (400 - 200) / (500 - 200))
    assert standing.times_sooner == pytest.approx(5.4)
    assert standing.share == pytest.approx((700 + 60) / (1240 + 60))
    assert standing.cores_in_use == 1.9
    assert "| DownFall | 1 | 33 | 5.4 | 0.58 | 1.90 | 7% |" in report.table(suite())


def test_a_loss_is_shown_as_one():
    lost = suite("Mine|<b>", peer_score=701)
    assert standings(lost)[0].seconds_to_peer == math.inf
    assert "| Mine__b_ |" in report.table(lost) and "never" in report.table(lost)
    lost["runs"] |= suite()["runs"]
    rows = [(row.measured, row.met) for row in targets.rows({"games": lost})]
    assert rows == [("5.40x on the 1 where it gets there", False), ("1", False), ("0.585", False)]


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (["notes.txt"], "no exported game"),
        (["my game.x86_64"], "has a space"),
        (["a/Game.x86_64", "b/Game.x86_64"], "Two games are called Game"),
    ],
)
def test_a_folder_that_cannot_be_benchmarked_is_refused(tmp_path, files, complaint):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch(0o755)
    with pytest.raises(GdqnError, match=complaint):
        find_games(tmp_path)
