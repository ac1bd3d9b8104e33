"""`skyenv serve`"""

import socket
from typing import Annotated

from typer import Option

_OFFER = "Also offer this {}, by default under its file's or folder's name. Repeat it for more."


def serve(
    captain: Annotated[
        list[str] | None, Option(metavar="[NAME=]CAPTAIN", help=_OFFER.format("captain"))
    ] = None,
    scenario: Annotated[
        list[str] | None, Option(metavar="[NAME=]FILE", help=_OFFER.format("scenario"))
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen; by default this machine alone.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="URL", help="Let this site's pages call the API. Repeat it for more."),
    ] = None,
) -> None:
    """Serve the HTTP API, its docs at /docs, and a page to play on."""
    from skyagents.cli.output import notice
    from skyenv.errors import missing_extra

    try:
        import uvicorn

        from skyagents.server.app import create_app
        from skyagents.server.offer import Offer
    except ModuleNotFoundError as error:
        raise missing_extra(f"serving lacks {error.name}, and", "serve") from None

    with _listen(host, port) as listener:
        notice("Loading the captains and scenarios.")
        offer = Offer.of(captain or (), scenario or ())
        app = create_app(offer, [host], allow_origin or ())
        offer.warm_up()
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        notice(f"Play at {address} and read the API at {address}/docs. Ctrl-C stops it.")
        # At this level it logs no paths, which hold battles' secret ids.
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Before anything slow, so that a port in use is known at once."""
    from skyenv import SkyenvError

    if not host.strip():  # which would mean every address
        raise SkyenvError("--host is empty; leave it out to serve this machine alone")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        mend = "check --host, or take a free port with --port 0"
        raise SkyenvError(f"cannot listen: {error.strerror}; {mend}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio would not, on this one
    return listener
