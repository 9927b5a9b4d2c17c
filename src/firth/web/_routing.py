"""From a function that gives a table to a route, and the limits on what it may be asked."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import parse_qsl

from fastapi import APIRouter, Query, Request, Response
from pydantic import StringConstraints

from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._formats import Rows, formatted
from firth._base._table import Table
from firth.web._queues import Lane
from firth.web._service import Reply, Service

MAX_ROWS = 1000
MAX_START = 10_000
MAX_CHARACTERS = 1000
MAX_REPEATS = 20

Text = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS)]
Texts = Annotated[tuple[Text, ...], Query(max_length=MAX_REPEATS)]
Conditions = Annotated[tuple[Text, ...], Query(max_length=MAX_REPEATS, description="A condition, such as year>=1900.")]
Count = Annotated[int, Query(ge=1, le=MAX_ROWS, description="The most rows.")]
Few = Annotated[int, Query(ge=1, le=100, description="The most rows.")]

Work = TypeVar("Work", bound=Callable[..., Any])

_MEDIA = {"json": "application/json", "csv": "text/csv", "tsv": "text/tab-separated-values"}


@dataclass(frozen=True)
class TablePage:
    """A table whose columns depend on the request. `total` counts the rows of all pages."""

    columns: list[str]
    rows: Rows
    total: int | None = None


@dataclass(frozen=True)
class Refusal:
    """The body of an error, as the OpenAPI description shows it."""

    error: str


REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal, "description": "The cause."}}


def parameters_of(query: bytes) -> list[tuple[str, str]]:
    """Return the names and values in a query string or a form, in order."""
    try:
        return parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise InputError("The parameters are not in UTF-8.") from None


async def respond(request: Request, asked: object, lane: Lane, work: Callable[[Corpus], Reply]) -> Response:
    """Answer a request by `work`, in its lane. `asked` is all that the answer depends on, beside the route."""
    service: Service = request.app.state.service
    reply = await service.reply(request, asked, lane, work)
    return Response(reply.body, headers=reply.headers, media_type=reply.media_type)


def table(
    router: APIRouter, path: str, row: Any, lane: Lane | Callable[[dict[str, Any]], Lane]
) -> Callable[[Work], Work]:
    """Return a decorator that serves a function at `path`, as a table of `row` records.

    The function takes a `corpus`, and then the route's parameters. Every route also takes a `format`. `lane` may be a
    function that chooses by the arguments.
    """

    def register(function: Work) -> Work:
        declared = dict(inspect.signature(function).parameters)
        del declared["corpus"]
        takes_format = "format" in declared
        declared.setdefault("format", _keyword("format", Literal["json", "csv", "tsv"], "json"))

        async def endpoint(request: Request, **arguments: Any) -> Response:
            _check_names([name for name, _ in parameters_of(request.scope["query_string"])], arguments)
            passed = {name: value for name, value in arguments.items() if name != "format" or takes_format}

            def work(corpus: Corpus) -> Reply:
                return _encoded(function(corpus, **passed), arguments["format"], function.__name__)

            return await respond(request, arguments, lane if isinstance(lane, Lane) else lane(arguments), work)

        # FastAPI learns the parameters, and their limits, from the signature.
        keywords = [_keyword(name, parameter.annotation, parameter.default) for name, parameter in declared.items()]
        endpoint.__signature__ = inspect.Signature([_keyword("request", Request), *keywords])  # type: ignore[attr-defined]
        other_formats: dict[int | str, dict[str, Any]] = {200: {"content": {_MEDIA["csv"]: {}, _MEDIA["tsv"]: {}}}}
        router.add_api_route(
            path,
            endpoint,
            response_model=list[row],
            responses=other_formats | REFUSALS,
            summary=path[1:].replace("/", " "),
            description=inspect.getdoc(function),
            operation_id=path[1:].replace("/", "_"),
        )
        return function

    return register


def _keyword(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _check_names(names: list[str], known: dict[str, Any]) -> None:
    """Refuse an unknown or repeated parameter, since to pass over a mistyped filter would give a wrong answer."""
    for name in names:
        if name not in known:
            raise InputError(f"There is no parameter {name[:50]!r}. The parameters are: {', '.join(known)}.")
        if names.count(name) > 1 and not isinstance(known[name], tuple):
            raise InputError(f"Give {name} only once.")


def _encoded(result: Table[Any] | TablePage | Reply, format_: str, name: str) -> Reply:
    if isinstance(result, Reply):
        return result
    page = result if isinstance(result, TablePage) else TablePage(*result.columns_and_rows())
    body = "".join(formatted(page.columns, page.rows, format_)).encode(errors="replace")
    headers = {} if page.total is None else {"Firth-Total": str(page.total)}
    if format_ != "json":
        headers["Content-Disposition"] = f'attachment; filename="{name}.{format_}"'
    return Reply(body, _MEDIA[format_], headers)
