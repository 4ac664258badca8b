import pytest
from matplotlib.figure import Figure

from gdqn.dqn.curve import draw_curve
from gdqn.dqn.history import History


@pytest.mark.parametrize(
    ("was_cut", "title", "heights"),
    [(False, "Mean episode reward", [500, 50]), (True, "Reward per step", [0.5, 0.5])],
)
def test_episodes_that_were_cut_short_do_not_look_like_a_fall(
    tmp_path, monkeypatch, was_cut, title, heights
):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    point = {"timesteps": 1_000, "reward_per_step": 0.5}
    history = History(1, has_partial_rank=was_cut)
    history.training = [point | {"mean_reward": 500}]
    history.evaluations = [point | {"mean_reward": 50}]

    draw_curve(tmp_path / "curve.png", history)

    (axes,) = figures[0].axes
    assert axes.get_title() == title
    assert [line.get_ydata()[0] for line in axes.lines] == heights
