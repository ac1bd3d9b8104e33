"""`skyenv train`"""

from dataclasses import asdict, astuple
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from skyagents.cli.options import SCENARIO, Cluster, Json, Out

if TYPE_CHECKING:
    from skyagents.training.checkpoints import Scores
    from skyagents.training.recipe import Recipe
    from skyagents.training.seeds import TrainedSeeds
    from skyagents.training.self_play import Trained

_TRAIN_EXTRA = ("jinja2", "joblib", "onnx", "sb3_contrib", "tensorboard")


def train(
    recipe_file: Annotated[
        Path | None, Argument(metavar="RECIPE", help="A TOML file that changes the defaults.")
    ] = None,
    scenario: Annotated[str | None, SCENARIO] = None,
    steps: Annotated[int | None, Option(metavar="N", help="Decisions to learn from.")] = None,
    minutes: Annotated[float | None, Option(metavar="M", help="A time, instead of steps.")] = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="CAPTAIN", help="A trained captain to adapt.")
    ] = None,
    out: Out = None,
    resume: Annotated[
        Path | None, Option(metavar="DIR", help="Go on with a run that was stopped.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the whole run.")] = None,
    seeds: Annotated[
        str | None, Option(metavar="LIST", help="A run for each, as in 1,2,3 or 1..5.")
    ] = None,
    cores: Annotated[
        int | None, Option(metavar="N", help="Seeds at once; by default a core each.")
    ] = None,
    cluster: Cluster = None,
    device: Annotated[
        str | None, Option(metavar="cpu|cuda", help="Where the battles and the network run.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train a captain by self-play. Options override the recipe; Ctrl-C keeps what is learned."""
    from skyagents.cli import output
    from skyagents.training.recipe import load_recipe
    from skyenv import SkyenvError

    changes = {"scenario": scenario, "steps": steps, "minutes": minutes, "seed": seed}
    changes |= {"start_from": start_from, "device": device}
    if resume and any(given is not None for given in (recipe_file, out, seeds, *changes.values())):
        raise SkyenvError(
            "a run resumes with its own recipe and folder; leave the others out, or train further "
            f"with --from {resume}"
        )
    if seeds is None and (cores is not None or cluster is not None):
        raise SkyenvError("--cores and --cluster share out several runs; add --seeds, as in 1,2,3")
    if seeds is not None and seed is not None:
        raise SkyenvError("give --seed or --seeds, not both")
    recipe = load_recipe(recipe_file, **changes)
    require_train_extra()
    if seeds is not None:
        return _train_seeds(recipe, seeds, out, cores, cluster, as_json)
    from skyagents.training import self_play

    run = partial(self_play.resume, resume) if resume else partial(self_play.train, recipe, out)
    stopped = "Stopped. The last checkpoint is kept, and --resume goes on from it."
    with output.on_ctrl_c(stopped), output.progress_bar("Training", 1) as progress:
        trained = run(
            on_start=lambda folder: output.notice(f"Training into {folder}"),
            on_progress=lambda share: progress(completed=share),
            on_checkpoint=_announce,
        )
    if as_json:
        output.show_json(_result(trained))
    else:
        _report(trained)


def _train_seeds(
    recipe: "Recipe",
    seeds: str,
    out: Path | None,
    cores: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    from skyagents.cli import output
    from skyagents.lab.sweeps import read_values
    from skyagents.training.seeds import train_seeds

    stopped = "Stopped. Each seed's last checkpoint is kept; --resume its folder to go on from it."
    with output.on_ctrl_c(stopped), output.progress_bar("Training", 1) as progress:
        trained = train_seeds(
            recipe, read_values(seeds), out, cores=cores, cluster=cluster,
            on_start=lambda folder: output.notice(f"Training into {folder}"),
            on_progress=lambda share: progress(completed=share),
            on_checkpoint=lambda seed, steps, scores: _announce(steps, scores, f"seed {seed}: "),
        )  # fmt: skip
    if as_json:
        runs = [_result(run) | {"seed": str(run.recipe.seed)} for run in trained.runs]
        spread = {judge: asdict(each) for judge, each in trained.spread.items()}
        output.show_json({"folder": str(trained.folder), "runs": runs, "spread": spread})
    else:
        _report_seeds(trained)


def require_train_extra() -> None:
    from skyenv.errors import missing_extra

    if not all(map(find_spec, _TRAIN_EXTRA)):
        raise missing_extra("this", "train")


def _announce(steps: int, scores: "Scores", whose: str = "") -> None:
    from skyagents.cli.output import notice

    rough = "".join(f"  {judge} {result.score:.2f}" for judge, result in scores.items())
    notice(f"{whose}{steps:>11,} steps{rough}")


def _result(trained: "Trained") -> dict[str, Any]:
    recipe = trained.recipe
    return {
        "captain": str(trained.captain),
        "tensorboard": str(trained.tensorboard),
        "scenario": recipe.mix or recipe.scenario,
        "seed": recipe.seed,
        "steps": trained.steps,
        "captain_steps": trained.captain_steps,
        "interrupted": trained.interrupted,
        "scores": {
            judge: {
                "games": result.games,
                "score": result.score,
                "ci95": result.ci95,
                "opponent": bool(recipe.opponents.get(judge)),
            }
            for judge, result in trained.scores.items()
        },
    }


def _report(trained: "Trained") -> None:
    from skyagents.cli.output import command, score_cells, show, table

    recipe = trained.recipe
    scores = [
        [
            judge if recipe.opponents.get(judge) else f"{judge} (not an opponent)",
            *score_cells(result.games, result.score, result.ci95),
        ]
        for judge, result in trained.scores.items()
    ]
    scenario = max(recipe.mix, key=recipe.mix.__getitem__, default=recipe.scenario)
    fight = ["battle", "human", str(trained.captain), "--scenario", scenario]
    show(
        f"{'Stopped after' if trained.interrupted else 'Trained for'} {trained.steps:,} steps. "
        f"The captain is {trained.captain}, from step {trained.captain_steps:,}.\n",
        table(["against", "games", "score", "95% interval"], scores),
        f"\nFight it:        {command('skyenv', *fight)}",
        f"See its curves:  {command('tensorboard', '--logdir', str(trained.tensorboard))}",
    )
    if trained.interrupted:
        resume = command("skyenv", "train", "--resume", str(trained.captain.parent))
        show(f"Go on:           {resume}")


def _report_seeds(trained: "TrainedSeeds") -> None:
    from skyagents.cli.output import command, show, table

    each_seed = [
        [str(run.recipe.seed), *(f"{result.score:.3f}" for result in run.scores.values())]
        for run in trained.runs
    ]
    spread = [
        [judge, *(f"{figure:.3f}" for figure in astuple(each))]
        for judge, each in trained.spread.items()
    ]
    folders = [str(run.captain.parent) for run in trained.runs]
    show(
        f"Trained {len(folders)} seeds in {trained.folder}. Their scores against each judge:\n",
        table(["seed", *trained.spread], each_seed),
        "",
        table(["against", "mean", "standard deviation", "least", "most"], spread),
        f"\nBenchmark them:    {command('skyenv', 'benchmark', *folders)}",
        f"See their curves:  {command('tensorboard', '--logdir', str(trained.folder))}",
    )
