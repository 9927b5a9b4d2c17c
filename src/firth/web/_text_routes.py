"""Routes that answer from the index."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._preferences import Preference
from firth._api._records import Frequency, Info, ModelInfo, SpaceInfo
from firth._api._search_view import SearchView
from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note
from firth._base._table import Table
from firth.corpus._analyser import Analyser
from firth.corpus._collocations import Collocation
from firth.corpus._concordance import Line
from firth.search._collection import Collection
from firth.search._documents import title_of
from firth.web._queues import Lane
from firth.web._routing import MAX_START, Conditions, Count, TablePage, Text, Texts, table

router = APIRouter(prefix="/api", tags=["text"])

_MOST_INEXACT = 8
# Not a field's name, nor the open end of a range.
_INEXACT = re.compile(r"\*(?![:\]}]| TO)(?<!\*:\*)|[?~]")


def lane_of(queries: Iterable[str], usual: Lane = Lane.LOOK_UP) -> Lane:
    """Return the lane for some queries. A wildcard or a fuzzy word may have to visit all of the text."""
    inexact = sum(len(_INEXACT.findall(query)) for query in queries)
    if inexact > _MOST_INEXACT:
        raise InputError(f"Here a request may have up to {_MOST_INEXACT} of the signs *, ? and ~.")
    return Lane.TEXT if inexact else usual


@table(router, "/info", Info, Lane.TEXT)
def info(corpus: Corpus, where: Conditions = ()) -> Table[Info]:
    """What the store holds."""
    return Table(Info, [corpus.info(where=where)])


@table(router, "/spaces", SpaceInfo, Lane.LOOK_UP)
def spaces(corpus: Corpus) -> Table[SpaceInfo]:
    """The saved spaces."""
    return corpus.spaces()


@table(router, "/models", ModelInfo, Lane.LOOK_UP)
def models(corpus: Corpus) -> Table[ModelInfo]:
    """The trained models."""
    return corpus.models()


@table(router, "/document", dict[str, Any], Lane.LOOK_UP)
def document(corpus: Corpus, id: Text) -> TablePage:
    """One row: the document's id, the text of each field, and its metadata."""
    try:
        record = corpus.document(id)
    except InputError as error:
        raise UnknownItemError(str(error)) from None
    return TablePage(list(record), [list(record.values())])


@dataclass(frozen=True)
class Title:
    """A document's title, or else its first words."""

    id: str
    title: str


@table(router, "/titles", Title, Lane.LOOK_UP)
def titles(corpus: Corpus, id: Texts) -> Table[Title]:
    """The titles of those documents that exist, as search gives them."""
    index = corpus.store.index()
    collection = Collection.of(index, Analyser.of(index.language, None))
    numbers = collection.numbers
    return Table(Title, (Title(id_, title_of(collection, numbers[id_])) for id_ in id if id_ in numbers))


@table(router, "/frequency", Frequency, Lane.LOOK_UP)
def frequency(corpus: Corpus, word: Texts, where: Conditions = (), space: Text | None = None) -> Table[Frequency]:
    """How often each word or phrase occurs, and why any has no vector."""
    return corpus.frequency(word, where=where, space=space)


def _concordance_lane(arguments: dict[str, Any]) -> Lane:
    return Lane.TEXT if arguments["context"] else lane_of([arguments["query"]])


@table(router, "/concordance", Line, _concordance_lane)
def concordance(
    corpus: Corpus,
    query: Text,
    k: Count = 20,
    width: Annotated[int, Query(ge=0, le=500)] = 50,
    context: Text | None = None,
    window: Annotated[int | None, Query(ge=1, le=20)] = None,
    where: Conditions = (),
    space: Text | None = None,
) -> Table[Line]:
    """A word or phrase in its lines of text. With a context, as explain names it, only the lines that have both."""
    return corpus.concordance(query, k, width=width, where=where, context=context, window=window, space=space)


@table(router, "/collocations", Collocation, Lane.TEXT)
def collocations(
    corpus: Corpus,
    word: Text,
    k: Count = 20,
    window: Annotated[int, Query(ge=1, le=20)] = 5,
    by_relation: bool = False,
    where: Conditions = (),
    space: Text | None = None,
) -> Table[Collocation]:
    """The words that occur with a word, by logDice. In parsed text, they can be listed by grammatical relation."""
    return corpus.collocations(word, k, window=window, by_relation=by_relation, where=where, space=space)


@table(router, "/preferences", Preference, Lane.MODEL)
def preferences(
    corpus: Corpus, word: Text, relation: Text, filler: Texts = (), k: Count = 10, space: Text = DEFAULT_SPACE
) -> Table[Preference]:
    """How well words fit an argument slot, such as the obj of drink."""
    return corpus.preferences(word, relation, filler or None, k=k, space=space)


def _search_lane(arguments: dict[str, Any]) -> Lane:
    lane = lane_of([arguments["query"]], Lane.TEXT if arguments["like"] or arguments["feedback"] else Lane.LOOK_UP)
    return Lane.MODEL if arguments["rank"] in ("best", "lsi") else lane


@table(router, "/search", dict[str, Any], _search_lane)
def search(
    corpus: Corpus,
    query: Text = "",
    k: Count = 10,
    start: Annotated[int, Query(ge=0, le=MAX_START)] = 0,
    sort: Texts = (),
    where: Conditions = (),
    like: Texts = (),
    show: Texts = (),
    facet: Texts = (),
    explain: bool = False,
    rank: Literal["bm25", "best", "tfidf", "lm", "lsi"] = "bm25",
    syntax: Literal["auto", "lucene", "plain"] = "auto",
    expand: Annotated[int, Query(ge=0, le=10)] = 0,
    feedback: Annotated[int | None, Query(ge=0, le=20)] = None,
    space: Text = DEFAULT_SPACE,
    format: Literal["json", "csv", "tsv"] = "json",
) -> TablePage:
    """The documents that suit a query best, their facets, or their scores' shares. Firth-Total counts all the hits."""
    if sum(map(bool, (show, facet, explain))) > 1:
        raise InputError("Choose one of show, facet and explain.")
    searcher = corpus.searcher(rank, expand=expand, feedback=feedback, space=space)
    view = SearchView(corpus, show, facet, explain, k, format)
    hits = searcher.search(query, 1 if facet else k, start=start, sort=sort, where=where, like=like, syntax=syntax)
    direct = int(hits.is_direct_match.sum())
    if not facet and direct < hits.total:
        note(f"Of these, {direct:,} match as typed, and the rest are related. Facets and orders take only the former.")
    return TablePage(view.columns, view.rows(hits), hits.total)
