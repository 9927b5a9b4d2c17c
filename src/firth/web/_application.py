"""The routes and the page, put together."""

from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, StreamingResponse
from starlette.exceptions import HTTPException

import firth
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
    app = FastAPI(title=service.name, version=firth.__version__, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.service = service
    for module in (_text_routes, _word_routes, _relation_routes, _phrase_routes, _solr_routes):
        app.include_router(module.router)
    app.include_router(_replication)
    for kind in (firth.FirthError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    files = {f"page/{path.relative_to(_PAGE).as_posix()}": path for path in _PAGE.rglob("*.*") if path.suffix in _MEDIA}
    for url, path in (files | dict.fromkeys(_VIEWS, _PAGE / "index.html")).items():
        _add_file(app, f"/{url}", path)
    return Guard(app, token)


def _add_file(app: FastAPI, url: str, path: Path) -> None:
    """Each is read now, so that no request ever names a file."""
    body = path.read_bytes()

    async def give(request: Request) -> Response:
        return Response(body, media_type=_MEDIA[path.suffix])

    app.add_route(url, give, include_in_schema=False)


async def _refuse(request: Request, error: Exception) -> Response:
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
    for own in request.app.state.service.generation().snapshot.packs.values():
        if own.seal["checksum"] == checksum:
            size = {"Content-Length": str(own.seal["size"])}
            return StreamingResponse(own.chunks(), headers=size, media_type="application/octet-stream")
    raise HTTPException(404, "The latest commit has no such pack.")
