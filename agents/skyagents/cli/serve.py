"""`skyenv serve`"""

from typing import Annotated

from typer import Option

_OFFER = "Also offer this {}, under NAME or its file's name. Repeat it for more."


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
    from skyenv import SkyenvError

    try:
        import uvicorn

        from skyagents.server.app import create_app
        from skyagents.server.offer import Offer
    except ModuleNotFoundError as error:
        mend = 'in the checkout, pip install ".[serve]"'
        raise SkyenvError(f"serving needs the serve extra, for {error.name}: {mend}") from None

    if not host.strip():  # which would mean every address
        raise SkyenvError("--host is empty; leave it out to serve this machine alone")
    notice("Loading the captains and scenarios.")
    offer = Offer.of(captain or (), scenario or ())
    app = create_app(offer, [host], allow_origin or ())
    offer.warm_up()
    uvicorn.run(app, host=host, port=port, access_log=False)  # a path holds a battle's secret id
