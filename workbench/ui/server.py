"""What surrounds the pages: who may connect, and start-up work."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import Popen
from threading import Thread
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from workbench.core.errors import WorkbenchError
from workbench.warmup import start_compiling

_POLICY = b"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


class LocalOnly:
    """Refuse foreign ``Host`` and ``Origin`` headers, and forbid pages to load from elsewhere.

    Streamlit checks the host of web sockets alone, and on a foreign origin it asks an outside
    service for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = TrustedHostMiddleware(app, st.get_option("server.allowedHosts") or ["*"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
            return await PlainTextResponse("Foreign origin", 403)(scope, receive, send)

        async def send_with_policy(message: Scope) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"content-security-policy", _POLICY)]
            await send(message)

        return await self.app(scope, receive, send_with_policy)


_compilers: list[Popen[bytes]] = []


def _get_ready() -> None:
    from workbench.ui import home, session  # noqa: F401 - imported for the first page's sake

    for compiler in _compilers:  # Otherwise an early click would compile a kernel itself.
        compiler.wait()
    with suppress(WorkbenchError):  # The first page meets the same error, and shows it.
        session.default_project()


_getting_ready = Thread(target=_get_ready, daemon=True)


def wait_until_ready() -> None:
    """Two threads that import the same packages can each be handed a half-made module."""
    if _getting_ready.is_alive():
        with st.spinner("Getting ready. The first start after installing takes about a minute."):
            _getting_ready.join()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """While the browser starts, import the library and compile what set-up did not."""
    _compilers.extend(start_compiling())
    _getting_ready.start()
    try:
        yield
    finally:
        for compiler in _compilers:
            compiler.terminate()
