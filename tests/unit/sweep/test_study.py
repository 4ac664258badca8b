"""The study's logic, with a formula in place of training."""

import importlib.util

import optuna
import pytest

from gdqn.dqn.config import resolve
from gdqn.errors import GdqnError
from gdqn.sweep import results
from gdqn.sweep.attempt import DivergedError, Progress
from gdqn.sweep.plan import Plan
from gdqn.sweep.storage import open_study, parse_url, shown
from gdqn.sweep.worker import finished, work

SPACE = {"gamma": [0.5, 0.9]}


def plan_of(space=SPACE, seeds=(0,), **settings):
    base = resolve({"level": "tiny", "gamma": 0.7, "total_timesteps": 100} | settings)
    return Plan(base, space, list(seeds))


def at(config, timesteps=100, seconds=1.0, rate=1.0, shortfall=0.0):
    return Progress(config.seed, timesteps, seconds, seconds, rate, 0.0, shortfall)


def in_order(*behaviours):
    queue = list(behaviours)
    return lambda config, watch: queue.pop(0)(config, watch)


@pytest.fixture
def url(tmp_path):
    return parse_url(str(tmp_path / "new folder" / "studies.db"))


def sweep(url, plan, trials, train):
    with open_study(url, "study", plan) as study:
        list(work(study, plan, trials, train))
        return [results.row_of(trial) for trial in finished(study, plan)]


def test_a_trials_value_is_its_mean_over_seeds_and_the_first_is_the_given_config(url):
    plan = plan_of(seeds=[0, 2])
    rows = sweep(url, plan, 3, lambda config, _: at(config, rate=config.gamma + config.seed / 100))
    assert (rows[0]["values"], rows[0]["value"]) == ({}, pytest.approx(0.71))
    assert [row["value"] for row in rows[1:]] == pytest.approx(
        [row["values"]["gamma"] + 0.01 for row in rows[1:]]
    )
    assert results.ranked(rows, plan)[0]["value"] == max(row["value"] for row in rows)


def test_a_quick_miss_never_beats_a_slow_hit(url):
    plan = plan_of(stop_success_rate=0.9)
    train = in_order(
        lambda config, _: at(config, seconds=1, shortfall=0.01),
        lambda config, _: at(config, seconds=50),
        lambda config, _: at(config, seconds=40),
    )
    rows = sweep(url, plan, 3, train)
    assert rows[0]["pruned"] == "missed the mark"
    assert [row["value"] for row in results.ranked(rows, plan)] == [40, 50]


def test_a_trial_is_pruned_at_twice_the_best_time(url):
    def dawdle(config, watch):
        for seconds in range(1, 100):
            watch(at(config, seconds=seconds, shortfall=0.1))

    train = in_order(lambda config, _: at(config, seconds=3), dawdle)
    rows = sweep(url, plan_of(stop_success_rate=0.9), 2, train)
    assert (rows[1]["pruned"], rows[1]["runs"][0]["seconds"]) == ("too slow", 7)


def test_a_trial_below_the_median_is_pruned_early(url):
    def scoring(rate):
        def train(config, watch):
            for timesteps in range(10, 101, 10):
                watch(at(config, timesteps, rate=rate))
            return at(config, rate=rate)

        return train

    rows = sweep(url, plan_of(), 5, in_order(*map(scoring, [0.5, 0.6, 0.7, 0.1, 0.9])))
    assert [row["pruned"] for row in rows] == [None, None, None, "below the median", None]
    assert rows[3]["runs"][0]["timesteps"] == 30


def test_divergence_ends_a_trial_but_a_broken_game_ends_the_worker(url):
    def failing(kind):
        def train(_config, _watch):
            raise kind("the cause")

        return train

    with pytest.raises(GdqnError, match="the cause"):
        sweep(url, plan_of(), 2, in_order(failing(DivergedError), failing(GdqnError)))
    rows = sweep(url, plan_of(), 2, lambda config, _: at(config))
    assert [(row["number"], row["pruned"]) for row in rows] == [(0, "diverged"), (2, None)]


@pytest.mark.filterwarnings("ignore:Heartbeat")
def test_a_seed_that_a_dead_worker_holds_is_run_last(url):
    plan, order = plan_of({}, seeds=[4, 5, 6]), []
    with open_study(url, "study", plan) as study:
        study.ask().set_user_attr("seed", 5)
    rows = sweep(url, plan, 3, lambda c, _: order.append(c.seed) or at(c, rate=c.seed / 10))
    assert order == [6, 4, 5]
    assert results.spread(rows) == {"median": 0.5, "min": 0.4, "max": 0.6}


def test_a_trial_given_up_for_dead_is_run_again(url):
    plan = plan_of()
    with open_study(url, "study", plan) as study:

        def overslept(config, _watch):
            study.tell(0, state=optuna.trial.TrialState.FAIL)
            return at(config)

        ended = list(work(study, plan, 1, in_order(overslept, lambda config, _: at(config))))
    assert [trial.number for trial in ended] == [1]


def test_only_workers_with_the_same_settings_may_join(url):
    sweep(url, plan_of(), 1, lambda config, _: at(config))
    assert len(sweep(url, plan_of(device="cuda"), 1, None)) == 1
    with pytest.raises(GdqnError, match="another batch_size"):
        sweep(url, plan_of(batch_size=7), 2, None)
    assert plan_of().default_name() == plan_of().default_name()
    assert plan_of().default_name() != plan_of(batch_size=7).default_name()


def test_a_newer_study_is_refused(url):
    with open_study(url, "study", plan_of()) as study:
        study.set_user_attr("gdqn", {"format": 2})
    with pytest.raises(GdqnError, match="newer gdqn"):
        sweep(url, plan_of(), 1, None)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes " * 100)
    with pytest.raises(GdqnError, match="not a database"):
        sweep(parse_url(str(notes)), plan_of(), 1, None)
    assert notes.read_text() == "my notes " * 100


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://ann:hunter2@db/x",
        "postgres://ann:hunter2@db/x",
        "postgresql+psycopg2://ann:hunter2@db/x",
        "postgresql://ann@db/x?password=hunter2",
    ],
)
def test_a_url_is_shown_without_its_password(text):
    assert shown(parse_url(text)) == "postgresql://ann@db/x"


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://ann:a@hunter2@db/x",
        "postgresql://ann:hunter2/x",
        "postgresql:/ann:hunter2@db/x",
        "mysql://ann:hunter2@db/x",
        "host=db password=hunter2",
    ],
)
def test_a_wrong_url_is_not_repeated(text):
    with pytest.raises(GdqnError, match="--storage") as refusal:
        parse_url(text)
    assert "hunter2" not in str(refusal.value)


def test_without_optuna_the_remedy_is_named(gdqn, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _name: None)
    with pytest.raises(GdqnError, match=r"needs optuna.*\[sweep\]"):
        gdqn("sweep")
