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

MAX_ROWS, MAX_START, MAX_CHARACTERS, MAX_REPEATS = 1000, 10_000, 1000, 20

Text = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS)]
Texts = Annotated[tuple[Text, ...], Query(max_length=MAX_REPEATS)]
Where = Annotated[tuple[Text, ...], Query(max_length=MAX_REPEATS, description="A condition, such as year>=1900.")]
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
    error: str


REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal, "description": "The cause."}}


def parameters_of(query: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise InputError("The parameters are not in UTF-8.") from None


async def respond(request: Request, asked: object, lane: Lane, work: Callable[[Corpus], Reply]) -> Response:
    service: Service = request.app.state.service
    answer = await service.answer(request, asked, lane, work)
    return Response(answer.body, headers=answer.headers, media_type=answer.media_type)


def table(
    router: APIRouter, path: str, row: Any, lane: Lane | Callable[[dict[str, Any]], Lane]
) -> Callable[[Work], Work]:
    """The function takes a corpus, and then the parameters. All routes also take a `format`."""

    def register(function: Work) -> Work:
        declared = dict(list(inspect.signature(function).parameters.items())[1:])
        takes_format = "format" in declared
        declared.setdefault("format", _keyword("format", Literal["json", "csv", "tsv"], "json"))

        async def endpoint(request: Request, **given: Any) -> Response:
            _check_names([name for name, _ in parameters_of(request.scope["query_string"])], given)
            own = {name: value for name, value in given.items() if name != "format" or takes_format}

            def work(corpus: Corpus) -> Reply:
                return _encoded(function(corpus, **own), given["format"], function.__name__)

            return await respond(request, given, lane if isinstance(lane, Lane) else lane(given), work)

        keywords = [_keyword(name, own.annotation, own.default) for name, own in declared.items()]
        endpoint.__signature__ = inspect.Signature([_keyword("request", Request), *keywords])  # type: ignore[attr-defined]
        others: dict[int | str, dict[str, Any]] = {200: {"content": {_MEDIA["csv"]: {}, _MEDIA["tsv"]: {}}}}
        router.add_api_route(
            path,
            endpoint,
            response_model=list[row],
            responses=others | REFUSALS,
            summary=path[1:].replace("/", " "),
            description=inspect.getdoc(function),
            operation_id=path[1:].replace("/", "_"),
        )
        return function

    return register


def _keyword(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _check_names(names: list[str], known: dict[str, Any]) -> None:
    """To pass over a mistyped filter would give a wrong answer."""
    for name in names:
        if name not in known:
            raise InputError(f"There is no parameter {name[:50]!r}. The parameters are: {', '.join(known)}.")
        if names.count(name) > 1 and not isinstance(known[name], tuple):
            raise InputError(f"Give {name} only once.")


def _encoded(found: Table[Any] | TablePage | Reply, format_: str, name: str) -> Reply:
    if isinstance(found, Reply):
        return found
    cells = found if isinstance(found, TablePage) else TablePage(*found.columns_and_rows())
    body = "".join(formatted(cells.columns, cells.rows, format_)).encode(errors="replace")
    headers = {} if cells.total is None else {"Firth-Total": str(cells.total)}
    if format_ != "json":
        headers["Content-Disposition"] = f'attachment; filename="{name}.{format_}"'
    return Reply(body, _MEDIA[format_], headers)
