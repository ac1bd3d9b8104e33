"""Whether `skyenv exploit` finds a hole: an admiral who closes whenever the rules let it."""

import json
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


def write_hothead(path: Path) -> None:
    model = onnx.load(file_of("admiral"))
    tensor = next(each for each in model.graph.initializer if each.dims == [len(Action)])
    biases = numpy_helper.to_array(tensor).copy()
    biases[Action.CLOSE] += 50
    tensor.CopyFrom(numpy_helper.from_array(biases, tensor.name))
    about = json.loads(model.metadata_props[0].value)
    about["test_vectors"] = [v for v in about["test_vectors"] if not v["action_mask"][Action.CLOSE]]
    model.metadata_props[0].value = json.dumps(about)
    onnx.save(model, path)


def main(games: int = 10_000, seed: int = 101) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_hothead(holed := Path(folder, "holed.onnx"))
        found = exploit(str(holed), out=Path(folder, "runs"), seed=seed)

        def row(name: str, captain: str, side: int) -> list[str]:
            result = skyagents.match(captain, holed, games=games, seed=seed, seat=side)
            stances = [
                result.mean_orders[0].get(order, 0) for order in ("CLOSE", "TRACK", "WITHDRAW")
            ]
            shares = (f"{count / sum(stances):.0%}" for count in stances)
            return [f"{name} as side {side}", scored(result), *shares]

        rows = [
            row(name, captain, seat.side)
            for seat in found.seats
            for name, captain in (("admiral", "admiral"), ("exploiter", seat.captain))
        ]
    table("Against the captain with the hole", ["", "score", "closes", "tracks", "withdraws"], rows)
    print(
        f"\nskyenv exploit reports {found.score:.3f} ({found.ci95[0]:.3f} to {found.ci95[1]:.3f})"
    )


if __name__ == "__main__":
    typer.run(main)
