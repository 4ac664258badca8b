"""Demonstration files: ours, whole, torn and damaged, and Godot RL Agents'."""

import dataclasses
import json

import numpy as np
import pytest

from gdqn.demos import Episode, read_demos
from gdqn.demos.writer import Writer
from gdqn.dqn.metadata import Metadata
from gdqn.errors import GdqnError
from support import layout_of

# Declared in this order. The branches are sorted: jump, steer[0], steer[1].
ACTIONS = {
    "steer": {"size": 2, "action_type": "continuous"},
    "jump": {"size": 2, "action_type": "discrete"},
}
LAYOUT = layout_of(ACTIONS, bins=5, sends_mask=True)
EPISODE = Episode(
    observations=np.array([[1, 2], [3, 4]], np.float32),
    masks=np.array([[1, 0, *[1] * 10], [1] * 12], bool),
    choices=np.array([[0, 0, 2], [1, 4, 2]]),
    rewards=np.array([0.5, -1], np.float32),
    info={"outcome": "timeout", "TimeLimit.truncated": True},
    last_observation=np.array([5, 6], np.float32),
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "play.demos"


def write(path, *episodes, layout=LAYOUT, **facts):
    metadata = Metadata(layout=layout, **{"action_repeat": 8} | facts).model_dump(mode="json")
    with Writer(path) as writer:
        writer.start_sitting({"kid": layout}, {"kid": metadata}, {"player": "person"})
        for episode in episodes:
            writer.add("kid", episode)


def test_an_episode_comes_back_for_other_bins_and_another_behaviour_name(path):
    write(path, EPISODE, game_args=["-s", "evil.gd"])
    demos = read_demos(path)
    assert demos.layouts == {"kid": LAYOUT} and demos.metadata["kid"]["game_args"] == []
    (episode,) = demos.episodes({"pupil": dataclasses.replace(LAYOUT, action_bins=3)})["pupil"]
    assert episode.observations.tolist() == [[1, 2], [3, 4]]
    assert episode.choices.tolist() == [[0, 0, 1], [1, 2, 1]]
    assert episode.masks.tolist() == [[1, 0, *[1] * 6], [1] * 8]
    assert episode.rewards.tolist() == [0.5, -1] and episode.is_truncated
    assert episode.last_observation.tolist() == [5, 6] and episode.last_mask.all()


def test_cameras_come_back_beside_the_other_inputs(path):
    seen = {"obs": {"size": [2], "space": "box"}, "eye_2d": {"size": [1, 2, 3], "space": "box"}}
    pictures = np.arange(12, dtype=np.uint8).reshape(2, 1, 2, 3)
    observations = {"flat": EPISODE.observations, "eye_2d": pictures}
    episode = Episode(observations, None, EPISODE.choices, EPISODE.rewards, {})
    write(path, episode, layout=layout_of(ACTIONS, seen, bins=5))
    (found,) = read_demos(path).episodes()["kid"]
    np.testing.assert_equal(found.observations, observations)
    assert found.masks is None and found.last_observation is None


def test_a_file_cut_anywhere_keeps_its_whole_episodes_and_can_be_added_to(path):
    write(path, EPISODE)
    one = path.read_bytes()
    write(path, EPISODE)
    two = path.read_bytes()
    for torn in [*(two[:end] for end in range(len(one), len(two))), two[:-9] + bytes(40)]:
        path.write_bytes(torn)
        assert read_demos(path).players == {"person": 1}
    write(path, EPISODE, EPISODE)
    assert len(read_demos(path).episodes()["kid"]) == 3


def test_damage_before_the_end_is_told_and_never_cut_off(path):
    write(path, EPISODE)
    length = path.stat().st_size
    write(path, EPISODE)
    whole = path.read_bytes()
    for place in (length - 3, length + 3):  # In an episode, and in the next record's length.
        damaged = whole[:place] + bytes([whole[place] ^ 0x40]) + whole[place + 1 :]
        path.write_bytes(damaged)
        with pytest.raises(GdqnError, match="is damaged"):
            write(path, EPISODE)
        assert path.read_bytes() == damaged


def test_what_does_not_fit_is_refused(path):
    write(path, EPISODE)
    wider = layout_of(ACTIONS, {"obs": {"size": [3], "space": "box"}})
    with pytest.raises(GdqnError, match=r"with \(observations obs\[2\].*has \(observations obs\[3"):
        read_demos(path).episodes({"kid": wider})
    with pytest.raises(GdqnError, match=r"action_repeat 8.*action_repeat 4"):
        write(path, EPISODE, action_repeat=4)
    with Writer(path), pytest.raises(GdqnError, match="Another gdqn is recording"):
        Writer(path)
    path.write_bytes(b"gdqn-demos 2\n")
    with pytest.raises(GdqnError, match="newer gdqn"):
        read_demos(path)
    path.write_text("my notes")
    with pytest.raises(GdqnError, match="is not from `gdqn record`"):
        write(path, EPISODE)
    with pytest.raises(GdqnError, match="holds no demonstrations"):
        read_demos(path)


def test_a_godot_rl_agents_file_takes_the_games_layout(path):
    episodes = [[[[1, 2], [3, 4], [0, 0]], [[-0.9, 0.2, 1], [0.3, 7, 0]]], [[[0, 0]], []]]
    path.write_text(json.dumps(episodes) + "\r\n", "utf-8-sig")
    demos = read_demos(path)
    (episode,) = demos.episodes({"kid": layout_of(ACTIONS, bins=5)})["kid"]
    assert not demos.has_rewards and episode.observations.tolist() == [[1, 2], [3, 4]]
    assert episode.choices.tolist() == [[1, 0, 2], [0, 3, 4]]
    with pytest.raises(GdqnError, match=r"actions like \[-0.9, 0.2, 1.0\].*from jump\[2 discrete"):
        demos.episodes({"kid": layout_of({"jump": ACTIONS["jump"]})})
    with pytest.raises(GdqnError, match="has no rewards"):
        demos.episodes()
