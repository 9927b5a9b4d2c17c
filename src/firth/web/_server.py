"""Listening, and what must hold before anyone is let in."""

import ipaddress
import re
import socket
from collections.abc import Callable

from firth._api._corpus import Corpus
from firth._base._errors import InputError, import_extra
from firth._base._settings import checked_number
from firth._runtime._blas import serial_blas


def serve(
    corpus: Corpus,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    on_ready: Callable[[str], object] | None = None,
) -> None:
    """Answer requests until interrupted. `on_ready` is given the URL.

    Any address but loopback needs a `token`, which clients send as a bearer token or as the password.
    """
    uvicorn, *_ = (import_extra(name, "serve", "The server") for name in ("uvicorn", "fastapi", "cachetools"))
    from firth.web._application import application
    from firth.web._service import Service

    if not isinstance(corpus, Corpus):
        raise InputError(f"Give a Corpus, such as firth.Corpus.open(store), not {corpus!r}.")
    # Requests run side by side, so each gets one thread of BLAS.
    with _listener(host, checked_number("port", port, 0, 65535, whole=True), token) as listener, serial_blas():
        (service := Service(corpus)).warm_up()
        settings = uvicorn.Config(
            application(service, token),
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        if on_ready:
            address, port = listener.getsockname()[:2]
            on_ready(f"http://{f'[{address}]' if ':' in address else address}:{port}/")
        uvicorn.Server(settings).run([listener])


def _listener(host: str, port: int, token: str | None) -> socket.socket:
    if token is not None and not re.fullmatch(r"[!-~]{16,}", token):
        raise InputError("A token is 16 or more ASCII letters, digits or signs, with no spaces.")
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if not token and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(f"Other machines could read the store at {host}. Set FIRTH_TOKEN to a secret for them.")
        listener = socket.create_server(address, family=family, backlog=512)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot listen at {host}, port {port}: {error}. Try another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
