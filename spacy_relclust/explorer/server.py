"""Serves the explorer to this machine's browser, and to nobody else."""

import re
import socket
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from ..errors import RelclustError
from ..record import Record
from ..runs.browse import Browser
from ..runs.run import Run
from .bundle import read, script, styles
from .cluster_routes import cluster_routes
from .rule_routes import rule_routes

#: Tried first, so that an open tab finds a restarted server.
USUAL_PORT = 8421
_LOOPBACK = "127.0.0.1"
#: With any port, since an SSH tunnel may change it.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(run: Run, labelled: Iterable[Record] = ()) -> FastAPI:
    app = FastAPI(openapi_url=None)
    browser = Browser(run, labelled)
    app.include_router(cluster_routes(browser), prefix="/api")
    app.include_router(rule_routes(browser), prefix="/api/rules")

    @app.get("/")
    def page() -> Response:
        return HTMLResponse(read("templates/explorer.html"))

    @app.get("/static/app.js")
    def page_script() -> Response:
        return Response(script("app"), media_type="text/javascript")

    @app.get("/static/app.css")
    def page_styles() -> Response:
        return Response(styles("explorer"), media_type="text/css")

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        """Any site can make a browser call loopback, or point a name of its own at it."""
        host = request.headers.get("host", "")
        origin = request.headers.get("origin")
        if not _OWN_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
            return _error(403, "The explorer answers only its own page, at 127.0.0.1.")
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    @app.exception_handler(RelclustError)
    @app.exception_handler(OSError)
    def refuse(_: Request, error: Exception) -> Response:
        return _error(400 if isinstance(error, RelclustError) else 500, str(error))

    @app.exception_handler(RequestValidationError)
    def refuse_malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _error(422, f"{first['loc'][-1]}: {first['msg']}.")

    return app


class Explorer:
    """Listens on loopback from the moment that it is made. Port 0 is any free one."""

    def __init__(
        self, run: Run, *, port: int | None = None, labelled: Iterable[Record] = ()
    ) -> None:
        config = uvicorn.Config(create_app(run, labelled), log_level="warning", ws="none")
        self._server = uvicorn.Server(config)
        self._socket = _listen(port)
        self.url = f"http://{_LOOPBACK}:{self._socket.getsockname()[1]}/"

    def serve(self) -> None:
        """Answer until Ctrl+C or `stop`."""
        # Slow work runs in threads, and a request would wait 5 ms for it at every database row.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(0.0002)
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])
        sys.setswitchinterval(interval)

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        reason = (error.strerror or "").partition(" (")[0]
        raise RelclustError(f"Cannot use port {port}: {reason}. Give another --port.") from None
    # Connections inherit this. Without it a small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
