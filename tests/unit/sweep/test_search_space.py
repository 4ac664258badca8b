import optuna
import pytest

from gdqn.dqn.config import resolve
from gdqn.errors import GdqnError
from gdqn.sweep.plan import parse_seeds
from gdqn.sweep.space import DEFAULT_SPACE, Range, draw, read_space, with_values

BASE = resolve({"level": "tiny"})


def space_of(tmp_path, text):
    path = tmp_path / "space.yaml"
    path.write_bytes(text.encode())
    return read_space(path, BASE)


def draws(space, count=30):
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    return [draw(study.ask(), space, BASE) for _ in range(count)]


def test_every_draw_from_the_default_space_is_a_valid_config():
    for values in draws(read_space(DEFAULT_SPACE, BASE)):
        config = with_values(BASE, values)
        assert {key: getattr(config, key) for key in values} == values


def test_the_setting_decides_whether_a_range_is_whole(tmp_path):
    text = "gamma: {low: 0, high: 1}\ntotal_timesteps: {low: 1e3, high: 1e6, log: true}"
    found = draws(space_of(tmp_path, text))
    assert len({values["gamma"] for values in found}) > 20
    assert all(type(values["total_timesteps"]) is int for values in found)


def test_a_space_as_people_type_it(tmp_path):
    text = "\ufeffLearning-Rate:\r\n  Low: 1e-4\r\n  High: 1e-2\r\n\r\nbuffer_size: [10_000]\r\n"
    expected = {"learning_rate": Range(low=0.0001, high=0.01), "buffer_size": [10000]}
    assert space_of(tmp_path, text) == expected


@pytest.mark.parametrize("text", ["rewards.step: [-0.5]", "rewards:\n  step: [-0.5]"])
def test_a_nested_key_is_set(tmp_path, text):
    assert with_values(BASE, draws(space_of(tmp_path, text), 1)[0]).rewards["step"] == -0.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lerning_rate: [1e-3]", "Did you mean 'learning_rate'"),
        ("gamma: {low: 0.5, high: 2}", "gamma"),
        ("gamma: {low: 0.9, high: 0.5}", "low must be below high"),
        ("gamma: {low: 0, high: 0.5, log: true}", "above 0"),
        ("gamma: {min: 0, max: 0.5}", "unknown key 'min'"),
        ("gamma: 0.9", "list of choices"),
        ("gamma: []", "list of choices"),
        ("net_arch: [64, 128]", "net_arch"),
        ("seed: [1, 2]", "same in every trial"),
        ("", "names no settings"),
    ],
)
def test_a_wrong_space_is_refused_before_any_trial(tmp_path, text, cause):
    with pytest.raises(GdqnError, match=cause):
        space_of(tmp_path, text)


@pytest.mark.parametrize("text", ["3", "0,1,2", "0, 1, 2", "2 1 0 1", "0-2", "[0, 1, 2]"])
def test_seeds_as_people_type_them(text):
    assert parse_seeds(text) == [0, 1, 2]


@pytest.mark.parametrize("text", ["-1", "2-0", "a", "0.5", "0-2000000000", "9999999999", "5000"])
def test_wrong_seeds_are_refused(text):
    with pytest.raises(GdqnError, match="--seeds"):
        parse_seeds(text)
