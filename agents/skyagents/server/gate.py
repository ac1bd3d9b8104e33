"""Keeps other sites' pages out. CORS alone would hide the answer, but still run the request."""

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from skyagents.server import limits
from skyagents.server.refusals import Refusal, refusal, too_large
from skyenv import SkyenvError

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(\[[0-9a-f:]+\]|[a-z0-9_.-]+)(:\d+)?")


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
            mend = "start the server with --allow-origin"
            return refusal(403, "header.origin", f"that site's pages may not call; {mend}")
        return too_large() if int(headers.get("content-length", 0)) > limits.BODY_BYTES else None


def _is_an_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
