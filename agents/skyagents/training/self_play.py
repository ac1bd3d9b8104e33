"""MaskablePPO in a league: one network learns against itself, its past and fixed captains."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skyagents.captains.loading import CAPTAIN_FILE
from skyagents.training.checkpoints import Scores
from skyagents.training.recipe import Recipe
from skyagents.training.run import Run
from skyagents.training.run_folder import LOGS
from skyenv import SkyenvError

OnStart = Callable[[Path], object]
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
    out: str | Path | None = None,
    *,
    on_start: OnStart = lambda folder: None,
    on_progress: OnProgress = lambda share: None,
    on_checkpoint: OnCheckpoint = lambda steps, scores: None,
) -> Trained:
    """Train a captain into a new folder. Ctrl-C stops early and keeps what has been learned."""
    return _finish(
        Run.begin(recipe, None if out is None else Path(out)), on_start, on_progress, on_checkpoint
    )


def resume(
    folder: str | Path,
    *,
    on_start: OnStart = lambda folder: None,
    on_progress: OnProgress = lambda share: None,
    on_checkpoint: OnCheckpoint = lambda steps, scores: None,
) -> Trained:
    """Go on with a run from its last whole checkpoint."""
    return _finish(Run.resume(Path(folder)), on_start, on_progress, on_checkpoint)


def _finish(
    run: Run, on_start: OnStart, on_progress: OnProgress, on_checkpoint: OnCheckpoint
) -> Trained:
    try:
        on_start(run.folder)
        with _patient_ctrl_c() as stopping:
            while run.spent < 1 and not stopping.is_set():
                run.update()
                on_progress(run.spent)
                if run.checkpoint_is_due:
                    on_checkpoint(run.steps, run.checkpoint())
        if not run.is_saved:
            run.checkpoint()
        captain_steps, scores = run.judge_the_best()
    except OSError as error:
        raise SkyenvError(
            f"cannot write to {run.folder}: {error.strerror}. No checkpoint is harmed; "
            "mend this, and go on with --resume"
        ) from None
    finally:
        run.close()
    paths = run.folder / CAPTAIN_FILE, run.folder / LOGS
    return Trained(run.recipe, *paths, run.steps, captain_steps, run.spent < 1, scores)


@contextmanager
def _patient_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event, so that no update is left half done. A second acts."""
    stopping = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield stopping
        return

    def stop_soon(*_: object) -> None:
        stopping.set()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, stop_soon)
    try:
        yield stopping
    finally:
        signal.signal(signal.SIGINT, usual)
