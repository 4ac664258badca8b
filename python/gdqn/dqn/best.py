"""A run's best models: choosing them, and keeping them on disk."""

import dataclasses
import shutil
from collections.abc import Mapping
from pathlib import Path

from gdqn import atomic, interrupts
from gdqn.dqn import rivalry, run_folder
from gdqn.dqn.actor import Actor
from gdqn.dqn.config import TrainConfig
from gdqn.dqn.history import History
from gdqn.dqn.metadata import Metadata
from gdqn.dqn.model import Model
from gdqn.dqn.model_zip import read_zip, zipped
from gdqn.errors import GdqnError
from gdqn.scoring.score import Score
from gdqn.scoring.stop_rule import StopRule

Rank = tuple[float, float]


class BestModels:
    """One for each behaviour. They are held in memory too, so a deleted file is written again."""

    def __init__(
        self, names: list[str], config: TrainConfig, history: History, may_drift: bool
    ) -> None:
        """`may_drift` is for a game whose reset may leave something as it was, such as a level."""
        self.models: dict[str, Model] = {}
        self._names, self._config, self._history = names, config, history
        self._may_drift = may_drift and config.n_eval_episodes == "auto"
        self._unsaved: set[str] = set()

    @property
    def depend_on_each_other(self) -> bool:
        """Then a score from earlier was made in other company, and says little now."""
        return len(self._names) > 1 or self._history.is_contest

    def read(self, folder: Path) -> None:
        """A model carries its own rank, as it may be newer than the checkpoint."""
        for name in self._names:
            path = self._path(folder, name)
            if not path.exists():
                continue
            try:
                model = read_zip(path)
            except GdqnError:
                raise GdqnError(
                    f"{path} is damaged. Delete it and resume: the next evaluation saves a new one."
                ) from None
            if model.metadata and model.metadata.rank:
                self.models[name] = model

    def rank_of(self, score: Score) -> Rank:
        if self._history.is_endless:
            return -1.0, score.reward_per_step  # Below any score with an ending in it.
        return score.success_rate or 0.0, score.mean_reward

    def rank(self, name: str) -> Rank | None:
        metadata = self.models[name].metadata if name in self.models else None
        return metadata.rank if metadata else None

    def is_clearly_worse(self, score: Score) -> bool:
        """A poor agent often stalls until time runs out, which makes it the dearest to score."""
        if self.depend_on_each_other or self._history.is_endless or self._history.has_partial_rank:
            return False
        best_so_far = StopRule(*(self.rank(self._names[0]) or ()))
        target = self._config.stop_rule
        return best_so_far.is_clearly_missed(score) or target.is_clearly_missed(score)

    def consider(
        self, latest: Mapping[str, Model], scores: Mapping[str, Score], play: rivalry.Play
    ) -> None:
        """Keeps each of the `latest` models that is no worse than its behaviour's best."""
        actors = actors_of(latest)
        for name, model in latest.items():
            if not self._holds_out(name, actors, scores[name], play):
                self.keep(name, model, scores[name])

    def keep(self, name: str, model: Model, score: Score | None) -> None:
        """With no `score`, the model stands in until the first evaluation."""
        self._store(name, model, self.rank_of(score) if score else None)

    def keep_rated(self, name: str, model: Model, rating: float) -> None:
        """A rating from self-play ranks below any score, should a resumed run go by scores."""
        self._store(name, model, (-1.0, rating))

    def rescore(self, name: str, score: Score, metadata: Metadata | None = None) -> None:
        """Ranks the best model by a new score. `metadata` is that of the game as it is now."""
        model = self.models[name]
        self.keep(name, dataclasses.replace(model, metadata=metadata or model.metadata), score)

    def save(self, folder: Path, epsilon: float) -> None:
        for name, model in self.models.items():
            path = self._path(folder, name)
            if name in self._unsaved or not path.exists():
                with interrupts.held():
                    atomic.write_bytes(path, zipped(model, self._config, epsilon))
                    self._unsaved.discard(name)

    def set_aside(self, folder: Path) -> None:
        """Copies the models of a game that has since changed, before any can be replaced."""
        for name in self.models:
            path = self._path(folder, name)
            shutil.copy(path, path.with_stem(f"{path.stem}_before_{self._history.timesteps}"))

    def _store(self, name: str, model: Model, rank: Rank | None) -> None:
        assert model.metadata
        metadata = model.metadata.model_copy(update={"rank": rank})
        with interrupts.held():
            self.models[name] = dataclasses.replace(model, metadata=metadata)
            self._unsaved.add(name)

    def _holds_out(
        self, name: str, actors: Mapping[str, Actor], score: Score, play: rivalry.Play
    ) -> bool:
        rank = self.rank(name)
        if rank is None:
            return False
        if not self.depend_on_each_other:
            if self._history.has_partial_rank:
                return self._wins_again(name, score, play)
            seems_better = rank > self.rank_of(score) and self._is_trusted_over(score)
            if seems_better and self._may_drift:
                return self._wins_again(name, score, play)
            return seems_better
        best = actors_of(self.models)[name]
        if len(actors) > 1:
            return rivalry.beats_in_same_company(play, best, name, actors, score)
        return rivalry.beats_head_to_head(play, best, name, actors[name])

    def _wins_again(self, name: str, score: Score, play: rivalry.Play) -> bool:
        """The best model's score may come from easier or shorter episodes, so it plays anew."""
        again = play(actors_of(self.models)).scores()[name]
        self.rescore(name, again)
        self._history.has_partial_rank = False
        if self._history.is_endless:
            return again.reward_per_step > score.reward_per_step
        return again.is_clearly_above(score)

    def _is_trusted_over(self, score: Score) -> bool:
        """`auto` evaluations are small. Where luck could explain a lower score, the later model
        is the likelier to be better."""
        if self._config.n_eval_episodes != "auto" or self._history.is_endless:
            return True
        first = self._history.first_timestep
        points = [point for point in self._history.evaluations if point["timesteps"] >= first]
        rates = [point["success_rate"] or 0 for point in points]
        if score.success_interval and score.success_interval[1] < max(rates, default=0):
            return True
        as_successful = (x for x in points if (x["success_rate"] or 0) >= (score.success_rate or 0))
        return any(score.reward_interval[1] < point["mean_reward"] for point in as_successful)

    def _path(self, folder: Path, name: str) -> Path:
        return run_folder.best_model(folder, name if len(self._names) > 1 else None)


def actors_of(models: Mapping[str, Model]) -> dict[str, Actor]:
    """For models that gdqn trained."""
    return {name: model.greedy_actor(model.heads.branch_sizes) for name, model in models.items()}
