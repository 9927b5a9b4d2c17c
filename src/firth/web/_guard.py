"""Who may ask, how much they may send, and what a browser may do with the answer."""

import base64
import re
from contextlib import suppress
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 16_384
_LOOPBACK = re.compile(r"(?i)(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> Response:
    """Return an error as JSON."""
    return JSONResponse({"error": cause.encode(errors="replace").decode()}, status, headers)


class Guard:
    """Middleware that refuses what may not be asked, and puts the browser's safety headers on every response."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refused = self._refused(scope) if scope["type"] == "http" else None
        responder = refused or self._app
        await responder(scope, receive, with_headers)

    def _refused(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if self._token and not compare_digest(_secret(headers), self._token.encode()):
            cause = "Give the token as a bearer token, or as the password with any name."
            return refusal(401, cause, {"WWW-Authenticate": 'Basic realm="firth"'})
        # Another site can point a name of its own at this machine.
        if not self._token and not _LOOPBACK.fullmatch(headers.get("host", "")):
            return refusal(403, "Without a token, the Host header must be localhost or a loopback address.")
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and headers.get("sec-fetch-dest") != "document":
            return refusal(403, "Other sites' pages may link here, but may not make requests.")
        if len(scope["query_string"]) > MAX_REQUEST_BYTES:
            return refusal(414, f"The parameters may have up to {MAX_REQUEST_BYTES:,} bytes.")
        return None


def _secret(headers: Headers) -> bytes:
    """Return the bearer token, or the password of basic authentication."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.strip().encode()
