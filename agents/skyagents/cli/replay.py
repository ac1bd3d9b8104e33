"""`skyenv replay`"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skyagents.cli.options import Json


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A battle saved by `skyenv battle`.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new .html or .gif file; by default FILE.html.")
    ] = None,
    side: Annotated[
        int | None, Option(metavar="0|1", min=0, max=1, help="Show only what this side saw.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Draw a saved battle step by step, as one self-contained web page or a GIF."""
    from skyagents.cli.output import progress_bar, show, show_json
    from skyagents.files import check_new, write_whole
    from skyagents.replay import formats
    from skyagents.replay.frames import Frame, frames
    from skyagents.table import saving
    from skyenv import SkyenvError

    saved = saving.read_save(file)
    names = saving.resume(saved, file).names
    out = out or file.with_suffix(".html")
    if (form := out.suffix.lower()) not in (".html", ".gif"):
        raise SkyenvError(f"--out must end in .html or .gif, and {out} does not")
    check_new(out)
    most = formats.MOST_GIF_FRAMES
    if form == ".gif" and any(islice(frames(saved, side), most, None)):
        raise SkyenvError(f"{file} is past the limit of {most} frames for a GIF; write it as .html")

    with progress_bar("Drawing", len(saved.orders)) as progress:

        def drawn() -> Iterator[Frame]:
            for frame in frames(saved, side):
                progress(completed=frame.orders)
                yield frame

        title = " against ".join(names)
        content = formats.as_gif(drawn()) if form == ".gif" else formats.as_page(drawn(), title)
    write_whole(out, content)
    if as_json:
        show_json({"file": str(out)})
    else:
        show(f"Wrote {out}.")
