"""Whether `skyenv exploit` finds a hole: an admiral who strikes whenever the rules let it."""

import tempfile
from pathlib import Path

import onnx
import typer
from onnx import numpy_helper
from report import scored, table

import skyagents
from skyagents.captains.roster import file_of
from skyagents.training.exploit import exploit
from skyenv import Action


def write_faint_heart(path: Path) -> None:
    model = onnx.load(file_of("admiral"))
    tensor = next(each for each in model.graph.initializer if each.dims == [len(Action)])
    biases = numpy_helper.to_array(tensor).copy()
    biases[Action.STRIKE] += 50
    tensor.CopyFrom(numpy_helper.from_array(biases, tensor.name))
    onnx.save(model, path)


def main(steps: int = 2_000_000, games: int = 10_000, seed: int = 101) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_faint_heart(holed := Path(folder, "holed.onnx"))
        found = exploit(str(holed), out=Path(folder, "runs"), steps=steps, seed=seed)

        def row(name: str, captain: str, side: int) -> list[str]:
            result = skyagents.match(captain, holed, games=games, seed=seed, seat=side)
            struck = result.ships[1 - side].fates["struck"] / games
            return [f"{name} as side {side}", scored(result), f"{struck:.0%}"]

        rows = [
            row(name, captain, seat.side)
            for seat in found.seats
            for name, captain in (("admiral", "admiral"), ("exploiter", seat.captain))
        ]
    table("Against the captain with the hole", ["", "score", "it strikes"], rows)
    print(
        f"\nskyenv exploit reports {found.score:.3f} ({found.ci95[0]:.3f} to {found.ci95[1]:.3f})"
    )


if __name__ == "__main__":
    typer.run(main)
