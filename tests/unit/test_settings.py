import pytest

from gdqn import paths
from gdqn.dqn.config import chosen_settings, resolve
from gdqn.errors import GdqnError
from gdqn.settings import read_values

CLEAN = "level: rush_hour\nlearning_rate: 0.0001\nbuffer_size: 1000000\ndouble_q: false\n"


def config_from(tmp_path, content, *overrides):
    path = tmp_path / "my config.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return resolve(chosen_settings(str(path), {}, overrides))


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.upper(),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("rush_hour", "Rush Hour").replace("learning_rate", "Learning-Rate"),
        CLEAN.replace("0.0001", "1e-4").replace("1000000", "1_000_000"),
        CLEAN.replace("1000000", "1e6").replace("false", "no"),
        CLEAN.replace("0.0001", "'1e-4'  # small"),
    ],
)
def test_a_config_as_people_type_it(tmp_path, typed):
    config = config_from(tmp_path, typed)
    assert config == config_from(tmp_path, CLEAN)
    assert (config.level, config.learning_rate, config.buffer_size) == ("rush_hour", 1e-4, 10**6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("learnig_rate: 1", "unknown key 'learnig_rate'. Did you mean 'learning_rate'"),
        ("rewards: {goal: true}", "not a switch"),
        ("n_timesteps: !!float 5e4", "Call it total_timesteps"),
        ("gradient_steps: -1", "give the value of train_freq"),
        ("policy: MlpPolicy\npolicy_kwargs: dict()", "Leave it out.*Give its net_arch"),
        ("CartPole-v1:\n  gamma: 0.9", "Remove that heading"),
        ("gamma: 1.5", "gamma: .*less than or equal to 1"),
        ("gamma: 0,99", "gamma: .*'0,99'"),
        ("learning_rate: .nan", "learning_rate"),
        ("batch_size: true", "batch_size"),
        ("train_freq: often", "train_freq: .*whole number or auto"),
        ("gamma: 0.9\nGamma: 0.8", "set twice"),
        ("gamma = 0.9", "key: value"),
        ("a:\n\tb: 1", "line 2"),
        ("gamma: {[[1]]: 2}", "not valid YAML"),
        ("gamma: " + "[" * 600, "not valid YAML"),
        ("#" * 200_000, "over 100,000 bytes"),
    ],
    ids=range(17),
)
def test_a_wrong_config_names_the_cause(tmp_path, content, message):
    with pytest.raises(GdqnError, match=message):
        config_from(tmp_path, content)


def test_set_beats_the_file_which_beats_the_levels_config(tmp_path):
    config = config_from(
        tmp_path, CLEAN + "rewards: {goal: 2}", "rewards.crash=-3", "double_q=true"
    )
    assert (config.rewards, config.double_q) == ({"step": -0.001, "goal": 2, "crash": -3}, True)
    assert config.net_arch == read_values(paths.CONFIGS / "rush_hour.yaml")["net_arch"]


@pytest.mark.parametrize("path", sorted(paths.CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_resolved_config_reads_back_the_same(tmp_path, path):
    config = resolve(chosen_settings(path.stem, {}, ()))
    assert config_from(tmp_path, config.to_yaml()) == config


@pytest.mark.parametrize("level", ["classic", "highway", "rush_hour", "tiny"])
def test_each_shipped_agent_was_made_by_its_levels_config(level):
    made_by = resolve(read_values(paths.MODELS / level / "config.yaml"))
    assert made_by == resolve({"level": level})
