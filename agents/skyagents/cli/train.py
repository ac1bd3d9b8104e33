"""`skyenv train`"""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from skyagents.cli.options import SCENARIO, Json

if TYPE_CHECKING:
    from skyagents.training.checkpoints import Scores
    from skyagents.training.recipe import Recipe
    from skyagents.training.self_play import Trained

_TRAIN_EXTRA = ("onnx", "sb3_contrib", "tensorboard")


def train(
    recipe_file: Annotated[
        Path | None, Argument(metavar="RECIPE", help="A TOML file that changes the defaults.")
    ] = None,
    scenario: Annotated[str | None, SCENARIO] = None,
    steps: Annotated[int | None, Option(metavar="N", help="Decisions to learn from.")] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new or empty folder; by default a new one in runs/."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the whole run.")] = None,
    as_json: Json = False,
) -> None:
    """Train a captain by self-play. Options override the recipe; Ctrl-C keeps what is learned."""
    from skyagents.cli import output
    from skyagents.training.recipe import load_recipe
    from skyenv import SkyenvError

    recipe = load_recipe(recipe_file, scenario=scenario, steps=steps, seed=seed)
    if not all(map(find_spec, _TRAIN_EXTRA)):
        raise SkyenvError('training needs the train extra: in the checkout, pip install ".[train]"')
    from skyagents.training import self_play

    with output.progress_bar("Training", recipe.whole_steps) as progress:
        trained = self_play.train(
            recipe,
            out,
            on_progress=lambda steps: progress(completed=steps),
            on_checkpoint=_announce,
        )
    if as_json:
        output.show_json(_result(recipe, trained))
    else:
        _report(recipe, trained)


def _announce(steps: int, scores: "Scores") -> None:
    from skyagents.cli.output import notice

    rough = "".join(f"  {judge} {result.score:.2f}" for judge, result in scores.items())
    notice(f"{steps:>11,} steps{rough}")


def _result(recipe: "Recipe", trained: "Trained") -> dict[str, Any]:
    return {
        "captain": str(trained.captain),
        "tensorboard": str(trained.tensorboard),
        "scenario": recipe.scenario,
        "seed": recipe.seed,
        "steps": trained.steps,
        "interrupted": trained.interrupted,
        "scores": {
            judge: {
                "games": result.games,
                "score": result.score,
                "ci95": result.ci95,
                "held_out": not recipe.opponents.get(judge),
            }
            for judge, result in trained.scores.items()
        },
    }


def _report(recipe: "Recipe", trained: "Trained") -> None:
    from skyagents.cli.output import command, score_cells, show, table

    scores = [
        [
            judge if recipe.opponents.get(judge) else f"{judge} (not met in training)",
            *score_cells(result.games, result.score, result.ci95),
        ]
        for judge, result in trained.scores.items()
    ]
    fight = ["battle", "human", str(trained.captain), "--scenario", recipe.scenario]
    show(
        f"{'Stopped after' if trained.interrupted else 'Trained for'} {trained.steps:,} steps. "
        f"The captain is {trained.captain}\n",
        table(["against", "games", "score", "95% interval"], scores),
        f"\nFight it:        {command('skyenv', *fight)}",
        f"See its curves:  {command('tensorboard', '--logdir', str(trained.tensorboard))}",
    )
