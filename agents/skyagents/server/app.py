"""Puts the server together."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from font_source_sans_pro import font_directory

from skyagents.server import battles, decisions, limits
from skyagents.server.gate import BodyLimit, Gate, origin_of
from skyagents.server.offer import Offer
from skyagents.server.refusals import Faults, answer_refusals

_PAGE = Path(__file__).with_name("page")
_OWN_FILES_ONLY = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}


def create_app(offer: Offer, hosts: Sequence[str] = (), origins: Sequence[str] = ()) -> FastAPI:
    """`hosts` are further names of this server, and `origins` the other sites that may call it."""
    origins = [origin_of(origin) for origin in origins]
    app = FastAPIOffline(
        title="Skyenv",
        version=version("skyenv"),
        summary="Ask a captain for an order, or fight a whole battle against one.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # it would be sent our address
        responses={"4XX": {"model": Faults, "description": "Refused, and nothing has changed."}},
    )
    app.include_router(decisions.routes(offer))
    app.include_router(battles.routes(offer))
    app.mount("/fonts", StaticFiles(directory=font_directory))
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def front_page() -> FileResponse:
        return FileResponse(_PAGE.with_name("index.html"), headers=_OWN_FILES_ONLY)

    answer_refusals(app)
    # The last added is the first met.
    app.add_middleware(BodyLimit, max_body_size=limits.BODY_BYTES)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"])
    app.add_middleware(Gate, hosts=hosts, origins=origins)
    return app
