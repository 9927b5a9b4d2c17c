"""The routes and the page, put together."""

from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, StreamingResponse
from starlette.exceptions import HTTPException

from firth._base._errors import FirthError
from firth._base._version import VERSION
from firth.web import _phrase_routes, _relation_routes, _text_routes, _word_routes
from firth.web._faults import fault_of
from firth.web._guard import Guard, refusal
from firth.web._routing import REFUSALS
from firth.web._service import Service
from firth.web.solr import _routes as _solr_routes

_PAGE = Path(__file__).with_name("page")
_INDEX = (_PAGE / "index.html").read_bytes()
_VIEWS = ("", "word", "why", "lines", "search", "document", "relations", "phrases", "api")
_MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_replication = APIRouter(prefix="/replication", tags=["replication"], responses=REFUSALS)


def application(service: Service, token: str | None = None) -> Guard:
    """Return the ASGI application for a service, behind a guard that asks for `token` if there is one."""
    app = FastAPI(title=service.name, version=VERSION, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.service = service
    for module in (_text_routes, _word_routes, _relation_routes, _phrase_routes, _solr_routes):
        app.include_router(module.router)
    app.include_router(_replication)
    for kind in (FirthError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    for path in _PAGE.rglob("*.*"):
        if path.suffix in _MEDIA:
            _add_file(app, f"/page/{path.relative_to(_PAGE).as_posix()}", path)
    for view in _VIEWS:  # One page draws them all, by its address.
        _add_file(app, f"/{view}", _PAGE / "index.html")
    return Guard(app, token)


def _add_file(app: FastAPI, url: str, path: Path) -> None:
    """Serve a file at this URL. It is read now, so that no request ever names a file."""
    body = path.read_bytes()

    async def give(request: Request) -> Response:
        return Response(body, media_type=_MEDIA[path.suffix])

    app.add_route(url, give, include_in_schema=False)


async def _refuse(request: Request, error: Exception) -> Response:
    # A browser that opens an unknown address is given the explorer, which says so.
    if "route" not in request.scope and request.headers.get("sec-fetch-dest") == "document":
        return HTMLResponse(_INDEX, 404)
    return refusal(*fault_of(error), getattr(error, "headers", None))


@_replication.get("", operation_id="manifest")
async def manifest(request: Request) -> Response:
    """The latest commit's manifest, for firth replicate."""
    return Response(request.app.state.service.generation().snapshot.manifest, media_type="application/json")


@_replication.get("/{checksum}", operation_id="pack", response_class=StreamingResponse)
async def pack(request: Request, checksum: str) -> Response:
    """The pack that the manifest gives this checksum."""
    for stored in request.app.state.service.generation().snapshot.packs.values():
        if stored.seal["checksum"] == checksum:
            size = {"Content-Length": str(stored.seal["size"])}
            return StreamingResponse(stored.chunks(), headers=size, media_type="application/octet-stream")
    raise HTTPException(404, "The latest commit has no such pack.")
