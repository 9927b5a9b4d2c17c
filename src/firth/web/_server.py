"""Listening, and what must hold before anyone is let in."""

import ipaddress
import re
import socket
from collections.abc import Callable

from firth._api._arguments import checked_corpus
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
    """Serve the explorer, the JSON API and Solr's `select` for a corpus, until interrupted.

    - `host`, `port`: where to listen. The port 0 is any that is free.
    - `token`: a secret that clients send as a bearer token or as the password. Any address but loopback needs one.
    - `on_ready`: a function to call with the URL, once requests will be answered.
    """
    uvicorn = import_extra("uvicorn", "serve", "The server")
    for needed in ("fastapi", "cachetools"):
        import_extra(needed, "serve", "The server")
    from firth.web._application import application
    from firth.web._service import Service

    checked_corpus(corpus)
    port = checked_number("port", port, 0, 65535, whole=True)
    # Requests run side by side, so each gets one thread of BLAS.
    with _listener(host, port, token) as listener, serial_blas():
        service = Service(corpus)
        service.warm_up()
        settings = uvicorn.Config(
            application(service, token),
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        if on_ready:
            on_ready(_url_of(listener))
        uvicorn.Server(settings).run([listener])


def _url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if listener.family == socket.AF_INET6 else address
    return f"http://{host}:{port}/"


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
