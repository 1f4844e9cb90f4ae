"""What the practice and review pages share: a guarded web server for this computer alone."""

import errno
import re
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from stress.errors import LexstressError

try:
    import uvicorn
    from starlette.applications import Starlette
    from starlette.datastructures import Headers, MutableHeaders
    from starlette.exceptions import HTTPException
    from starlette.middleware import Middleware
    from starlette.requests import ClientDisconnect, Request
    from starlette.responses import JSONResponse, Response
    from starlette.routing import BaseRoute, Route
    from starlette.types import ASGIApp, Message, Receive, Scope, Send
except ModuleNotFoundError as error:
    raise LexstressError(
        f"this command needs {error.name}; in the folder that you installed lexstress from,"
        ' run pip install ".[serve]"'
    ) from error

LOOPBACK = "127.0.0.1"
MAX_PARAMETER_LETTERS = 1_000
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:;"
        " frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Not the standard library's table: on Windows that reads the registry, where .js may be wrong.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def page_app(page: Path, routes: Sequence[BaseRoute]) -> Starlette:
    """Return a guarded app with `routes` and the static files of the folder `page`.

    `index.html` is served at `/`, and any other HTML, CSS, JavaScript or SVG file at `/NAME`.
    A failure answers `{"error": "..."}`: an `HTTPException` with its own status, a
    `LexstressError` with 422, and an `OSError` with 507. A route may set a header of its own
    in place of the guard's.
    """
    static = [_static_route(file) for file in page.iterdir() if file.suffix in _MEDIA_TYPES]
    failures = (HTTPException, LexstressError, OSError, ClientDisconnect, Exception)
    return Starlette(
        routes=[*routes, *static],
        middleware=[Middleware(_OwnPageOnly)],
        exception_handlers=dict.fromkeys(failures, _json_error),
    )


def listen(port: int) -> socket.socket:
    """Return a socket that listens on 127.0.0.1. Port 0 takes any free one."""
    if not 0 <= port < 2**16:
        raise LexstressError("--port must be from 0 to 65535")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "in use; if lexstress runs in another terminal, press Ctrl-C there, or else"
        else:
            cause = f"{error.strerror};"
        raise LexstressError(f"port {port}: {cause} choose another with --port") from error
    # Connections inherit this. Without it, each answer waits 40 ms between its header and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Return the page's address, such as `http://127.0.0.1:8731/`."""
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def serve(app: ASGIApp, listener: socket.socket, *, open_browser: bool) -> None:
    """Answer requests until Ctrl-C."""
    if open_browser:
        # With some browsers this call returns only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address_of(listener)], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def read_query(request: Request, *names: str) -> dict[str, str]:
    """Return the query's values with tidy spaces. Any parameter but `names` is refused with 400."""
    query = {name: " ".join(value.split()) for name, value in request.query_params.items()}
    for name, value in query.items():
        if name not in names:
            raise HTTPException(400, f"unknown parameter {name!r}; use {', '.join(names)}")
        if len(value) > MAX_PARAMETER_LETTERS or "\0" in value:
            raise HTTPException(
                400, f"{name} must be text of up to {MAX_PARAMETER_LETTERS} letters"
            )
    return query


async def read_body(request: Request, max_bytes: int) -> bytes:
    """Return the request's body. One over `max_bytes` is refused with 413."""
    too_large = HTTPException(413, f"the upload is over the limit of {max_bytes / 10**6:g} MB")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


def _static_route(file: Path) -> Route:
    async def send_file(_: Request) -> Response:
        return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])

    return Route("/" if file.name == "index.html" else f"/{file.name}", send_file)


def _json_error(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        case LexstressError():
            status, message = 422, str(error)
        case OSError():
            status, message = 507, f"it could not be saved: {error.strerror}"
        case ClientDisconnect():
            status, message = 400, "the upload was cut short"
        case _:  # Starlette raises it again afterwards, so the terminal shows the traceback.
            status, message = 500, f"lexstress failed: {error!r}"
    return JSONResponse({"error": message}, status)


class _OwnPageOnly:
    """Keeps other web pages away from the server: a browser lets any of them reach loopback."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"])
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _refusal(headers: Headers, path: str) -> str | None:
    host = headers.get("host", "").lower()
    if not _OWN_HOST.fullmatch(host):  # Another site may have pointed its name at this computer.
        return "this server answers only to 127.0.0.1 and localhost"
    # A link from anywhere may open the page itself.
    elsewhere = path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "requests from other web pages are refused"
    return None
