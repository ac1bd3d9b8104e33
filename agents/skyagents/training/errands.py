"""A training run as a job: in its own folder, or on a worker that sends the folder's files back."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from skyagents.arena.entrants import file_in
from skyagents.arena.pairings import quietly
from skyagents.captains.loading import CAPTAIN_FILE, load_network
from skyagents.files import write_whole
from skyagents.jobs import Tell
from skyagents.training.checkpoints import Scores
from skyagents.training.recipe import PAST, SELF, Recipe
from skyagents.training.run_folder import CHECKPOINTS, LOGS, STATE
from skyagents.training.self_play import Trained, train
from skyenv import Deck, Scenario


@dataclass(frozen=True)
class News:
    """Of a checkpoint, or of the end, which has no scores."""

    steps: int
    scores: Scores | None
    files: dict[str, bytes] = field(default_factory=dict)

    def keep_in(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            write_whole(folder / name, content)


def run_as_job(run: Callable[..., Trained], tell: Tell) -> Trained:
    """`run` is `train` or `resume`. Any notice about its captains has been given already."""
    with quietly():
        trained = run(
            on_progress=tell, on_checkpoint=lambda steps, scores: tell(0, News(steps, scores))
        )
    if trained.interrupted:
        raise KeyboardInterrupt  # a run that was cut short must not pass for one of the set
    return trained


class _LoadedRecipe(Recipe):
    loaded: Any = Field(exclude=True)

    def load_scenario(self) -> Scenario | Deck:
        scenario: Scenario | Deck = self.loaded
        return scenario


@dataclass(frozen=True)
class Kit:
    """What a recipe reads from files, for a worker that does not have them."""

    scenario: Scenario | Deck
    captains: dict[str, bytes]
    """The content of the file in each name that has one."""

    @classmethod
    def of(cls, recipe: Recipe) -> Self:
        names = {*recipe.opponents, *recipe.judges, recipe.start_from or SELF} - {SELF, PAST}
        models = {name: load_network(file).model for name in names if (file := file_in(name))}
        return cls(recipe.load_scenario(), models)

    def train(self, recipe: Recipe, folder: Path, tell: Tell) -> Trained:
        """As if into the caller's `folder`, whose files the news brings."""
        with tempfile.TemporaryDirectory(prefix="skyenv-") as scratch:
            unpacked, run = self._renamed(recipe, self._unpack(Path(scratch))), Path(scratch, "run")
            sent: set[str] = set()

            def tell_with_files(share: float, news: News | None = None) -> None:
                tell(share, news and replace(news, files=_changed_files(run, sent)))

            trained = run_as_job(partial(train, unpacked, run), tell_with_files)
            tell_with_files(1, News(trained.steps, None))
        return replace(trained, captain=folder / CAPTAIN_FILE, tensorboard=folder / LOGS)

    def _unpack(self, scratch: Path) -> dict[str, str]:
        """Each file keeps the last part of its name, which the captain's manifest records."""
        names = {}
        for number, (name, model) in enumerate(self.captains.items()):
            file = file_in(name) or name
            path = scratch / str(number) / (Path(name).name.lstrip(".") or CAPTAIN_FILE)
            path.parent.mkdir()
            path.write_bytes(model)
            names[name] = name.removesuffix(file) + str(path)
        return names

    def _renamed(self, recipe: Recipe, names: dict[str, str]) -> Recipe:
        changes = {
            "opponents": {names.get(name, name): share for name, share in recipe.opponents.items()},
            "judges": [names.get(name, name) for name in recipe.judges],
            "start_from": recipe.start_from and names.get(recipe.start_from, recipe.start_from),
        }
        return _LoadedRecipe(**dict(recipe) | changes, loaded=self.scenario)


def _changed_files(run: Path, sent: set[str]) -> dict[str, bytes]:
    """The state is last, so that it never names a file that is not there."""
    fresh = {f"{CHECKPOINTS}/{path.name}" for path in (run / CHECKPOINTS).iterdir()} - sent
    sent |= fresh
    # One name, so that a run which begins again on another worker replaces its curves.
    (curves,) = (run / LOGS).iterdir()
    files = {f"{LOGS}/events.out.tfevents": curves.read_bytes()}
    return files | {name: (run / name).read_bytes() for name in (*fresh, CAPTAIN_FILE, STATE)}
