import numpy as np
import pytest
from gymnasium import spaces

from gdqn.bridge.decisions import Decisions, Ending
from gdqn.dqn.actor import Actor
from gdqn.dqn.elo import Result, ratings
from gdqn.dqn.heads import Heads
from gdqn.dqn.lineup import Lineup, RandomOpening
from gdqn.dqn.match import team_size
from gdqn.dqn.replay import Replay
from gdqn.dqn.sparring import Sparring
from gdqn.dqn.trend import is_rising
from gdqn.dqn.turns import Turns
from handmade import linear_model
from support import layout_of

HEADS = Heads((3,), is_joint=False)


def always(choice):
    return Actor(HEADS, lambda x: np.eye(3)[[choice] * len(x.agents)])


def decisions_of(count, ended=()):
    endings = [Ending(agent, 0.0, {}) for agent in ended]
    return Decisions(
        np.arange(count), np.zeros((count, 2), np.float32), np.zeros(count), None, endings
    )


def choices(actor, decisions):
    actor.act(decisions)
    return decisions.choices[:, 0]


def test_odds_of_ten_to_one_are_400_points_and_leads_add_up():
    # With its added draw, each result is 10,000 to 1,000.
    games = 10_999
    found = ratings([Result(*pair, 9_999.5 / games, games) for pair in ("ba", "cb")])
    assert [found[name] for name in "abc"] == pytest.approx([-400, 0, 400])


def test_a_player_that_never_lost_has_a_finite_rating():
    found = ratings([Result("a", "b", 1.0, 49)])
    assert found["a"] - found["b"] == pytest.approx(400 * np.log10(99))


@pytest.mark.parametrize(
    ("results", "size"),
    [("10 01 00 10", 1), ("1100 0011", 2), ("1010 0101", 1), ("111000", 3), ("00 00", None)],
)
def test_teams_show_in_who_wins_together(results, size):
    assert team_size(np.array([x == "1" for x in results.replace(" ", "")])) == size


def test_a_lineup_gives_each_agent_to_its_side():
    lineup = Lineup([always(2), always(1)], lambda agents: agents // 2 % 2)
    assert choices(lineup, decisions_of(6)).tolist() == [2, 2, 1, 1, 2, 2]


def test_each_episode_opens_at_random_and_goes_on_greedily():
    actor = RandomOpening(always(2), 2, [0])
    rounds = [choices(actor, decisions_of(60)) for _ in range(3)]
    assert [set(own) for own in rounds] == [{0, 1, 2}, {0, 1, 2}, {2}]
    again = choices(actor, decisions_of(60, ended=range(30)))
    assert (set(again[:30]), set(again[30:])) == ({0, 1, 2}, {2})


def test_a_snapshot_plays_its_share_of_the_agents_and_only_legal_moves():
    layout = layout_of({"move": {"size": 3, "action_type": "discrete"}})
    sparring = Sparring(HEADS, 0.25, np.random.default_rng(0))
    sparring.pool = [linear_model(layout, {}, [0, 1, 2])]
    sparring.draw_if_due(2000)
    decisions, values = decisions_of(2000), np.tile([1.0, 0, 0], (2000, 1))
    decisions.masks, decisions.explored = (
        np.tile([True, True, False], (2000, 1)),
        np.zeros(2000, bool),
    )
    sparring.take_over(decisions, values)
    assert decisions.explored.mean() == pytest.approx(0.25, abs=0.03)
    assert (values.argmax(axis=1) == decisions.explored).all()


def test_self_play_is_improving_while_a_recent_snapshot_leads():
    assert is_rising([100, 300, 290, 280, 330])
    assert not is_rising([100, 300, 290, 280, 320])


def test_a_move_is_worth_the_opposite_of_the_next_position_unless_its_player_moves_again():
    turns, replay = Turns(gamma=0.81), Replay(10, spaces.Box(-9, 9, (1,)), (3,), 0.81)
    result = [Ending(2, -1.0, {}), Ending(3, 1.0, {})]
    for agent, endings in [(2, []), (3, []), (3, []), (2, result)]:
        move = Decisions(np.array([agent]), np.zeros((1, 1)), np.zeros(1), None, endings)
        move.choices = np.zeros((1, 1), int)
        replay.add(*turns.by_board(move))
    stored = replay.get(np.arange(3))
    assert stored.discounts == pytest.approx([-0.9, 0.9, 0])
    assert stored.returns.tolist() == [0, 0, 1]
