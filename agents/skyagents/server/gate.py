"""Keeps other sites' pages out. CORS alone would hide the answer, but still run the request."""

import functools
import ipaddress
import logging
import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from skyagents.server.refusals import Refusal, refusal, too_large
from skyenv import SkyenvError

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(\[[0-9a-f:]+\]|[a-z0-9_.-]+)(:\d+)?")
_log = logging.getLogger(__name__)


def origin_of(typed: str) -> str:
    """An origin as a browser would send it."""
    origin = typed.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise SkyenvError(f"{typed!r} is not an origin; write it as in http://localhost:5173")
    return origin.removesuffix({"http": ":80", "https": ":443"}.get(origin.split(":")[0], ""))


def host_of(address: str) -> str:
    """An origin or a Host header, without its scheme and port."""
    return re.sub(r"^.*://|:\d*$", "", address.lower()).strip("[]")


class Gate:
    def __init__(self, app: ASGIApp, hosts: Collection[str], origins: Collection[str]) -> None:
        self._app, self._origins = app, origins
        self._hosts = {"localhost", "127.0.0.1", *map(str.lower, hosts), *map(host_of, origins)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        fault = self._fault(Headers(scope=scope)) if scope["type"] == "http" else None
        await (fault.response() if fault else self._app)(scope, receive, send)

    def _fault(self, headers: Headers) -> Refusal | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Another site can point a name of its own at this machine, but it cannot own an address.
        if (name := host_of(host)) not in self._hosts and not _is_an_address(name):
            mend = "use its address, or name it with --allow-origin"
            return refusal(403, "header.host", f"this server does not go by that name; {mend}")
        if origin not in (None, f"http://{host}", f"https://{host}", *self._origins):
            _explain(str(origin))
            return refusal(403, "header.origin", "that site's pages need --allow-origin to call")
        return None


class BodyLimit(RequestBodyLimitMiddleware):
    """Starlette's, but a stated length is refused in our own form."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        stated = Headers(scope=scope).get("content-length", 0) if scope["type"] == "http" else 0
        answer = too_large().response() if int(stated) > self.max_body_size else super().__call__
        await answer(scope, receive, send)


@functools.lru_cache(maxsize=100)
def _explain(origin: str) -> None:
    """Once for each, since a browser hides the refusal from its page."""
    _log.warning("Refused a page of %.100r. If it is yours, give that to --allow-origin.", origin)


def _is_an_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
