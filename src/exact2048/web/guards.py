"""What every request passes before it reaches a route, and the headers that every response carries."""

import ipaddress
import re
import time
from collections.abc import Callable, Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from exact2048 import api
from exact2048.api import Refusal, limits
from exact2048.api.responses import refusal_of
from exact2048.api.table import check_length
from exact2048.errors import InputError
from exact2048.text import quoted
from exact2048.web.page import CONTENT_POLICY

HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")


class Hosts:
    """The names by which the server may be called.

    Another site can point its own name at this machine, so a name must be on the list. It cannot do that with
    an IP address, so a server that is open to the network answers to any address.

    >>> [host in Hosts() for host in ("localhost:2048", "[::1]", "localhost.example", "192.0.2.7")]
    [True, True, False, False]
    """

    def __init__(self, names: Iterable[str] = (), *, any_address: bool = False) -> None:
        self._names = {"localhost", *(name.lower() for name in names)}
        self._any_address = any_address

    def __contains__(self, host: str) -> bool:
        match = _HOST.fullmatch(host.lower())
        name = (match[1] or match[2]) if match else ""
        try:
            return name in self._names or ipaddress.ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False


class RateLimit:
    """A token bucket for each client."""

    def __init__(self, per_second: float, burst: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_second, self._burst, self._clock = per_second, burst, clock
        self._full_at: dict[str, float] = {}

    def allows(self, client: str) -> bool:
        now = self._clock()
        self._full_at = {other: when for other, when in self._full_at.items() if when > now}
        full_at = self._full_at.get(client, now)
        if (full_at - now) * self.per_second > self._burst - 1:
            return False
        self._full_at[client] = full_at + 1 / self.per_second
        return True


class Guards:
    """ASGI middleware. A refused request never reaches its route, and its body is never stored."""

    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self._app, self._hosts = app, hosts
        self._rate = RateLimit(limits.REQUESTS_PER_SECOND, limits.REQUEST_BURST)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            try:
                self._check_host(headers)
                _check_origin(headers, scope["path"])
                _check_length(headers, scope["path"])
                self._check_rate(scope["client"][0] if scope.get("client") else "")
            except Refusal as refusal:
                app = refuse(refusal)
        await app(scope, receive, send_with_headers)

    def _check_host(self, headers: Headers) -> None:
        if (host := headers.get("host", "")) not in self._hosts:
            remedy = "Use the address that `exact2048 serve` printed, or start it with --allow-host NAME"
            raise Refusal(403, "Host", f"this server does not answer to {quoted(host)}", remedy)

    def _check_rate(self, client: str) -> None:
        if not self._rate.allows(client):
            cause = f"there were more than {self._rate.per_second:g} a second"
            raise Refusal(429, "requests", cause, "Wait a second and try again")


def _check_origin(headers: Headers, path: str) -> None:
    """Another site may link to the page, and nothing more. Browsers send no Origin with a plain GET."""
    origin = headers.get("origin")
    foreign_origin = origin is not None and origin.partition("://")[2].lower() != headers["host"].lower()
    foreign_fetch = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
    if foreign_origin or foreign_fetch:
        raise Refusal(403, "Origin", "the request comes from another site", "Use this server's own page")


def _check_length(headers: Headers, path: str) -> None:
    """The HTTP server holds a body to its declared length, so checking that length is enough."""
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not re.fullmatch(r"[0-9]{1,20}", length):
        raise Refusal(411, "request", "its length is not declared", "Send a Content-Length header")
    check_length(path.removeprefix("/api/"), int(length))


def sendable(response: api.Response) -> Response:
    retry = {"Retry-After": "1"} if response.status == 429 else {}
    return Response(response.body, response.status, {**response.headers, **retry})


def refuse(error: InputError) -> Response:
    return sendable(refusal_of(error))
