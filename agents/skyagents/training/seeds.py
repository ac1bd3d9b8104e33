"""One recipe trained from several seeds, as independent jobs."""

import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from skyagents.files import new_folder
from skyagents.jobs import Job, Workers
from skyagents.training.checkpoints import Scores
from skyagents.training.errands import Kit, News, run_as_job
from skyagents.training.recipe import Recipe
from skyagents.training.run import Run
from skyagents.training.run_folder import STATE, claim_folder, write_recipe
from skyagents.training.self_play import OnProgress, OnStart, Trained, resume
from skyenv import SkyenvError
from skyenv.inputs import SEED_LIMIT, whole_number

MOST_SEEDS = 100


@dataclass(frozen=True)
class Spread:
    """Of the seeds' scores against one judge."""

    mean: float
    deviation: float
    """The sample standard deviation."""
    least: float
    most: float


@dataclass(frozen=True)
class TrainedSeeds:
    folder: Path
    runs: list[Trained]
    """In the order of the seeds."""
    spread: dict[str, Spread]


def train_seeds(
    recipe: Recipe,
    seeds: Iterable[int],
    out: str | Path | None = None,
    *,
    cores: int | None = None,
    cluster: str | None = None,
    on_start: OnStart = lambda folder: None,
    on_progress: OnProgress = lambda share: None,
    on_checkpoint: Callable[[int, int, Scores], object] = lambda seed, steps, scores: None,
) -> TrainedSeeds:
    """Train each seed into `seed-N` in a new folder, on `cores` or on a Dask `cluster`.

    Each is the run that `train` makes of that seed, and `resume` goes on with one that was stopped.
    """
    seeds, workers = _checked(seeds), Workers(cores, cluster)
    recipe = _rehearsed(recipe)
    recipes = [recipe.model_copy(update={"seed": seed}) for seed in seeds]
    kit = Kit.of(recipe)
    folder = new_folder(None if out is None else Path(out), f"{kit.scenario.name}-seeds")
    folders = [claim_folder(folder / f"seed-{seed}", kit.scenario.name) for seed in seeds]
    jobs: list[Job[Trained]] = []
    for own, each in zip(folders, recipes, strict=True):
        write_recipe(own, each)  # so that even a seed which has not begun can be resumed
        here = partial(run_as_job, partial(resume, own))
        jobs.append(partial(kit.train, each, own) if cluster else here)

    def on_news(number: int, news: News) -> None:
        news.keep_in(folders[number])
        if news.scores is not None:
            on_checkpoint(seeds[number], news.steps, _as_judged(recipe, news.scores))

    on_start(folder)
    try:
        runs = workers.run(
            jobs, on_progress=lambda done: on_progress(done / len(jobs)), on_news=on_news
        )
    except SkyenvError as error:
        if any((own / STATE).exists() for own in folders):
            raise SkyenvError(f"{error}\nEach seed's last checkpoint is kept in {folder}") from None
        for own in folders if out is not None else [folder]:  # the same command can be given again
            shutil.rmtree(own, ignore_errors=True)
        raise
    runs = [
        replace(run, recipe=each, scores=_as_judged(recipe, run.scores))
        for run, each in zip(runs, recipes, strict=True)
    ]
    return TrainedSeeds(folder, runs, {judge: _spread(runs, judge) for judge in recipe.judges})


def _checked(seeds: Iterable[int]) -> list[int]:
    few = islice(seeds, MOST_SEEDS + 1)
    checked = [whole_number(seed, "a seed", 0, SEED_LIMIT - 1) for seed in few]
    if not 2 <= len(checked) <= MOST_SEEDS:
        raise SkyenvError(f"give from 2 to {MOST_SEEDS} seeds")
    if twice := [seed for seed in checked if checked.count(seed) > 1]:
        raise SkyenvError(f"seed {twice[0]} is given twice")
    return checked


def _rehearsed(recipe: Recipe) -> Recipe:
    """The recipe as a run takes it, so that a mistake or a notice shows once, before any job."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Run.begin(recipe, Path(scratch))) as run,
    ):
        return run.recipe


def _as_judged(recipe: Recipe, scores: Scores) -> Scores:
    """By the recipe's names for the judges, since a job finds their files by other paths."""
    return dict(zip(dict.fromkeys(recipe.judges), scores.values(), strict=True))


def _spread(runs: list[Trained], judge: str) -> Spread:
    scores = [run.scores[judge].score for run in runs]
    return Spread(statistics.mean(scores), statistics.stdev(scores), min(scores), max(scores))
