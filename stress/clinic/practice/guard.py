"""Keeps other web pages away from the server: a browser lets any of them reach loopback."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class OwnPageOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"])
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _refusal(headers: Headers, path: str) -> str | None:
    host = headers.get("host", "").lower()
    if not _LOOPBACK.fullmatch(host):  # another site's name, pointed at this computer
        return "this server answers only to 127.0.0.1 and localhost"
    # A link from anywhere may open the page itself.
    elsewhere = path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "requests from other web pages are refused"
    return None
