"""`/solr/NAME/select`, where NAME is the store's."""

from time import perf_counter
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from firth._api._corpus import Corpus
from firth._base._errors import FirthError
from firth.web._faults import fault_of
from firth.web._guard import MAX_REQUEST_BYTES
from firth.web._routing import parameters_of, respond
from firth.web._service import Reply
from firth.web._text_routes import lane_of
from firth.web.solr._parameters import SelectRequest
from firth.web.solr._results import results
from firth.web.solr._writers import written

router = APIRouter(prefix="/solr/{name}", tags=["solr"])

_FIELDS = SelectRequest.model_json_schema()["properties"]
_DESCRIBED = {"parameters": [{"name": name, "in": "query", "schema": schema} for name, schema in _FIELDS.items()]}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    code: {"description": text, "content": {"application/json": {}, "application/xml": {}}}
    for code, text in (("200", "The hits."), ("4XX", "The cause, in error.msg."))
}


@router.get("/select", operation_id="solr_select", responses=_RESPONSES, openapi_extra=_DESCRIBED)
@router.api_route("/select/", methods=["GET", "POST"], include_in_schema=False)
@router.post("/select", include_in_schema=False)
async def select(request: Request, name: str) -> Response:
    """Search as Solr does, by BM25. The parameters may also be posted as a form."""
    parameters: list[tuple[str, str]] = []
    try:
        parameters += parameters_of(request.scope["query_string"])
        parameters += parameters_of(await _form(request))
        core = request.app.state.service.name
        if name.removesuffix(".firth") != core:
            raise HTTPException(404, f"The only core here is {core}.")
        asked = SelectRequest.of(parameters)

        def work(corpus: Corpus) -> Reply:
            started = perf_counter()
            answer = results(corpus, asked)
            header = {"status": 0, "QTime": round(1000 * (perf_counter() - started)), "params": _echoed(parameters)}
            return written({"responseHeader": header} | answer, asked.wt)

        return await respond(request, parameters, lane_of([asked.q, *asked.fq]), work)
    except (FirthError, HTTPException, ValidationError) as error:
        return _refusal(*fault_of(error), dict(parameters).get("wt", "json"))


@router.api_route("/{handler:path}", methods=["GET", "POST"], include_in_schema=False)
async def other_handlers() -> Response:
    """Refuse any other of Solr's handlers."""
    return _refusal(404, "The only handler here is select. To change the store, use firth add or firth remove.", "json")


def _refusal(status: int, cause: str, format_: str) -> Response:
    answer = written(
        {"responseHeader": {"status": status, "QTime": 0}, "error": {"msg": cause, "code": status}}, format_
    )
    return Response(answer.body, status, media_type=answer.media_type)


async def _form(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise HTTPException(413, f"The parameters may have up to {MAX_REQUEST_BYTES:,} bytes.")
    if body and not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        raise HTTPException(415, "Post the parameters as application/x-www-form-urlencoded.")
    return body


def _echoed(parameters: list[tuple[str, str]]) -> dict[str, Any]:
    """Return the parameters as Solr repeats them: one value as it is, and several as a list."""
    values_of = {name: [value for other, value in parameters if other == name] for name in dict(parameters)}
    return {name: values[0] if len(values) == 1 else values for name, values in values_of.items()}
