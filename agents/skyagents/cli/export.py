"""`skyenv export`"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from skyagents.cli.options import Json


def export(
    captain: Annotated[
        str, Argument(metavar="CAPTAIN", help="One of the roster, such as admiral, or a file.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write in.")] = Path("export"),
    cases: Annotated[int, Option(metavar="N", help="Conformance cases to record.")] = 1000,
    seed: Annotated[int, Option(metavar="N", help="Fixes the cases.")] = 0,
    as_json: Json = False,
) -> None:
    """Write a trained captain for other programs: ONNX, plain JSON weights, and test cases."""
    from skyagents.captains.loading import CAPTAIN_FILE, load_network
    from skyagents.cli.output import show, show_json
    from skyagents.files import check_new, write_whole
    from skyagents.porting.cases import as_cases, record
    from skyagents.porting.weights import plain_weights

    network = load_network(captain)
    decisions = record(network, cases, seed)
    files = {
        "onnx": (out / CAPTAIN_FILE, network.model),
        "weights": (out / "captain.json", _encoded(plain_weights(network, captain, decisions))),
        "cases": (out / "cases.json", _encoded(as_cases(decisions))),
    }
    # The same export again, or one into the captain's own folder, overwrites nothing.
    due = [
        (p, content)
        for p, content in files.values()
        if not p.is_file() or p.read_bytes() != content
    ]
    for path, _ in due:
        check_new(path)
    for path, content in due:
        write_whole(path, content)
    if as_json:
        show_json({kind: str(path) for kind, (path, _) in files.items()})
    else:
        show(*(f"Wrote {path}." for path, _ in files.values()))


def _encoded(tables: dict[str, Any]) -> bytes:
    return json.dumps(tables, separators=(",", ":")).encode()
