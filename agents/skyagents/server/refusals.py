"""Every 4xx has one shape, FastAPI's own: a list of faults, each with its place in the request."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from skyagents.server import limits
from skyagents.server.messages import REQUEST_KEYS
from skyenv.errors import nearest

_LONGEST = 300  # a request's own text is never sent back at length


class Fault(BaseModel):
    loc: list[str | int]
    msg: str


class Faults(BaseModel):
    detail: list[Fault]


class Refusal(Exception):  # noqa: N818
    def __init__(self, status: int, faults: Iterable[tuple[Sequence[str | int], str]]) -> None:
        self.status, self.faults = status, list(faults)[: limits.FAULTS]

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        detail = [
            {"loc": [p[:_LONGEST] if isinstance(p, str) else p for p in place], "msg": message}
            for place, message in self.faults
        ]
        # As ASCII, since a request can hold half of a surrogate pair.
        return Response(json.dumps({"detail": detail}), self.status, headers, "application/json")


def refusal(status: int, place: str, message: str) -> Refusal:
    """For one fault, at a place such as "body.order"."""
    return Refusal(status, [(place.split("."), message)])


def too_large() -> Refusal:
    return refusal(413, "body", f"this is past the limit of {limits.BODY_BYTES:,} bytes")


def _worded(error: Mapping[str, Any]) -> str:
    if error["type"] != "extra_forbidden":
        return str(error["msg"]).removeprefix("Value error, ")
    meant = nearest(error["loc"][-1], REQUEST_KEYS)
    return "unknown key" + f"; did you mean {meant!r}?" * (meant not in (None, error["loc"][-1]))


def answer_refusals(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, error: Refusal) -> Response:
        return error.response()

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return refusal(415, "header.content-type", "must be application/json").response()
        errors = error.errors()
        if (first := errors[0])["type"] == "json_invalid":
            fault = f"{first['ctx']['error']} at character {first['loc'][1]}"
            return refusal(400, "body", f"this is not valid JSON: {fault}").response()
        # A misspelt key comes first, since it explains a missing one.
        errors = sorted(errors, key=lambda each: each["type"] != "extra_forbidden")
        return Refusal(422, ((e["loc"], _worded(e)) for e in errors[: limits.FAULTS])).response()

    @app.exception_handler(HTTPException)
    async def unserved(_: Request, error: HTTPException) -> Response:
        if error.status_code == 413:
            return too_large().response()
        place = {400: "body", 405: "method"}.get(error.status_code, "path")
        return refusal(error.status_code, place, error.detail).response(error.headers)
