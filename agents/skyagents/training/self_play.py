"""MaskablePPO in a league: one network learns against itself, its past and fixed captains."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from skyagents.captains.loading import CAPTAIN_FILE
from skyagents.training.checkpoints import Scores
from skyagents.training.recipe import Recipe
from skyagents.training.run import Run
from skyagents.training.run_folder import LOGS
from skyenv import SkyenvError

OnProgress = Callable[[float], object]
"""Is told what share of the budget is spent."""
OnCheckpoint = Callable[[int, Scores], object]


@dataclass(frozen=True)
class Trained:
    recipe: Recipe
    captain: Path
    tensorboard: Path
    steps: int
    captain_steps: int
    """Of the checkpoint that was written out."""
    interrupted: bool
    scores: Scores
    """On seeds that neither training nor the choice of checkpoint used."""


def train(
    recipe: Recipe,
    out: Path | None = None,
    *,
    on_progress: OnProgress = lambda share: None,
    on_checkpoint: OnCheckpoint = lambda steps, scores: None,
) -> Trained:
    """Train a captain into a new folder. Ctrl-C stops early and keeps what has been learned."""
    return _finish(Run.begin(recipe, out), on_progress, on_checkpoint)


def resume(
    folder: Path,
    *,
    on_progress: OnProgress = lambda share: None,
    on_checkpoint: OnCheckpoint = lambda steps, scores: None,
) -> Trained:
    """Go on with a run from its last whole checkpoint."""
    return _finish(Run.resume(folder), on_progress, on_checkpoint)


def _finish(run: Run, on_progress: OnProgress, on_checkpoint: OnCheckpoint) -> Trained:
    interrupted = False
    try:
        try:
            while run.spent < 1:
                run.update()
                on_progress(run.spent)
                if run.checkpoint_is_due:
                    on_checkpoint(run.steps, run.checkpoint())
        except KeyboardInterrupt:
            interrupted = True
            run.checkpoint()
        captain_steps, scores = run.judge_the_best()
    except OSError as error:
        raise SkyenvError(
            f"cannot write to {run.folder}: {error.strerror}. Its last checkpoint is whole; "
            "mend this, and go on with --resume"
        ) from None
    finally:
        run.close()
    paths = run.folder / CAPTAIN_FILE, run.folder / LOGS
    return Trained(run.recipe, *paths, run.steps, captain_steps, interrupted, scores)
