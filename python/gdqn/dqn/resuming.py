"""Starting a run, or taking one up from its checkpoint on a game that may have changed since."""

from collections.abc import Callable

from gdqn.bridge.decisions import Games
from gdqn.bridge.fingerprint import fingerprint
from gdqn.bridge.fleet import Fleet
from gdqn.demos import read_demos
from gdqn.dqn import demonstrations, warm_start
from gdqn.dqn.best import actors_of
from gdqn.dqn.checkpoint import Checkpoint
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.history import History
from gdqn.dqn.training import Run
from gdqn.errors import GdqnError

# A best model's reward may differ from its record by this many margins of error, and this share.
LUCK_MARGINS, LUCK_SHARE = 2, 0.1


def new_run(
    config: TrainConfig,
    fleet: Fleet,
    games: Games | None = None,
    tell: Callable[[str], None] = lambda _message: None,
) -> Run:
    run = Run(config, fleet, games)
    if config.from_model:
        models = warm_start.models_for(config.from_model, fleet.layouts)
        warm_start.adopt(models, run.practice, tell)
    if config.demos:
        demonstrations.show(read_demos(config.demos), run.practice, tell)
    for trainee in run.practice.trainees.values():
        if trainee.imitation and not trainee.learner.has_learned:
            demonstrations.pretrain(trainee)
    run.history.fingerprint = fingerprint(fleet)
    return run


def resumed_run(
    checkpoint: Checkpoint,
    config: TrainConfig,
    fleet: Fleet,
    games: Games | None,
    has_new_budget: bool,
    tell: Callable[[str], None],
) -> Run:
    """With `has_new_budget`, all of `minutes` is still to come."""
    folder, history = checkpoint.path.parent, History(**checkpoint.history)
    # A run ends on a whole round, so it may have passed its total by less than one.
    total = config.total_timesteps
    if isinstance(total, int) and total <= history.timesteps - history.n_agents:
        raise GdqnError(
            f"{folder} already has {history.timesteps:,} steps, and --timesteps is the new total, "
            "not the steps to add. Give a larger one."
        )
    if has_new_budget:
        history.budget_seconds = 0
    if not config.self_play:
        history.ratings = {}
    run = Run(config, fleet, games, history)
    for name, trainee in run.practice.trainees.items():
        checkpoint.restore(name, trainee)
    # The checkpoint holds the demonstrations too, so their file may be gone.
    has_demos = any(trainee.imitation for trainee in run.practice.trainees.values())
    if config.demos and (config.demos.exists() or not has_demos):
        demonstrations.show(read_demos(config.demos), run.practice, tell)
    run.best.read(folder)
    changes = _changes(run, checkpoint)
    history.fingerprint = fingerprint(fleet)
    if changes:
        history.forget_game(" and ".join(changes))
        tell(
            f"Since this run was saved, {' and '.join(changes)} changed. The weights are kept. The "
            "stored transitions are dropped, exploration starts again, and the best model is "
            "scored anew."
        )
        run.best.set_aside(folder)
        _start_afresh(run)
    elif run.league and checkpoint.league:
        run.league.restore(checkpoint.league)
    return run


def _changes(run: Run, checkpoint: Checkpoint) -> list[str]:
    metadata = next(iter(checkpoint.metadata_by_name.values()))
    before, now = run.history.fingerprint, fingerprint(run.fleet)
    changes = []
    if sorted(metadata.game_args) != sorted(run.config.game_args):
        was, given = (" ".join(x) or "none" for x in (metadata.game_args, run.config.game_args))
        changes.append(f"the game's arguments (from {was} to {given})")
    if metadata.parameters != next(iter(run.practice.metadata_by_name().values())).parameters:
        changes.append("the game's parameters")
    if before is not None and now is not None:
        return changes + [name for name in {**before, **now} if before.get(name) != now.get(name)]
    if not changes and _scores_differently(run):
        changes.append("the best model's score, and so the game,")
    return changes


def _scores_differently(run: Run) -> bool:
    """For a game whose files cannot be compared."""
    if not run.best.models or run.best.depend_on_each_other or run.league:
        return False
    if run.history.has_partial_rank:
        return False
    (name,) = run.best.models
    recorded, score = run.best.rank(name), run.judge.play(actors_of(run.best.models)).score()
    assert recorded
    rank = run.best.rank_of(score)
    margin = (score.reward_interval[1] - score.mean_reward) * abs(
        rank[1] / (score.mean_reward or 1)
    )
    if abs(rank[1] - recorded[1]) > LUCK_MARGINS * margin + LUCK_SHARE * abs(recorded[1]):
        return True
    # A smaller change passes for luck, but the old score must still not compete with new ones.
    if rank < recorded:
        run.best.rescore(name, score)
    return False


def _start_afresh(run: Run) -> None:
    for trainee in run.practice.trainees.values():
        trainee.forget_game()
    if len(run.best.models) < len(run.practice.trainees):
        run.best.models.clear()
        return
    metadata_by_name = run.practice.metadata_by_name()
    for name, score in run.judge.play(actors_of(run.best.models)).scores().items():
        run.best.rescore(name, score, metadata_by_name[name])
