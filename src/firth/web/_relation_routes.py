"""Routes about relations. A pair is written mason:stone."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._table import Table
from firth.relations import Relations
from firth.relations._finding import FoundPair
from firth.relations._methods import PatternShare
from firth.relations._rows import ClassifiedPair, ComparedPairs, PairPattern, Paraphrase
from firth.web._queues import Lane
from firth.web._routing import Count, Few, Text, Texts, table

router = APIRouter(prefix="/api", tags=["relations"])

Method = Literal["joined", "lra", "offset"]
_MOST_MEMBERS = 6


@table(router, "/relations/patterns", PairPattern, Lane.MODEL)
def patterns(
    corpus: Corpus, pair: Text, k: Count = 20, wildcards: bool = False, paths: bool = False
) -> Table[PairPattern]:
    """The phrases that join a pair, such as mason:stone, each with a line."""
    return Relations(corpus).patterns(pair, k, wildcards=wildcards, paths=paths)


@table(router, "/relations/similarity", ComparedPairs, Lane.MODEL)
def similarity(
    corpus: Corpus, a: Text, b: Text, method: Method = "joined", space: Text = DEFAULT_SPACE
) -> Table[ComparedPairs]:
    """How alike two pairs' relations are."""
    if a.count(":") >= _MOST_MEMBERS:
        raise InputError(f"Here a tuple may have up to {_MOST_MEMBERS} members.")
    return Relations(corpus, space=space).compare([(a, b)], method=method)


@table(router, "/relations/explain", PatternShare, Lane.MODEL)
def explain(
    corpus: Corpus, a: Text, b: Text, k: Few = 10, method: Method = "joined", space: Text = DEFAULT_SPACE
) -> Table[PatternShare]:
    """Two pairs' similarity split into shares, with the text behind their patterns."""
    return Relations(corpus, space=space).explain(a, b, k, method=method)


@table(router, "/relations/search", FoundPair, Lane.MODEL)
def search(
    corpus: Corpus,
    query: Text = "",
    k: Few = 10,
    like: Texts = (),
    paraphrases: Annotated[int, Query(ge=0, le=20)] = 0,
    paths: bool = False,
    space: Text = DEFAULT_SPACE,
) -> Table[FoundPair]:
    """What fills a pattern such as X causes cancer, or the pairs that are like some examples."""
    return Relations(corpus, space=space).search(query, k, like=like, paraphrases=paraphrases, paths=paths)


@table(router, "/relations/paraphrases", Paraphrase, Lane.MODEL)
def paraphrases(corpus: Corpus, pattern: Text, k: Few = 10, paths: bool = False) -> Table[Paraphrase]:
    """The patterns that are like one such as X solves Y."""
    return Relations(corpus).paraphrases(pattern, k, paths=paths)


@table(router, "/relations/classify", ClassifiedPair, Lane.MODEL)
def classify(corpus: Corpus, name: Text, pair: Texts) -> Table[ClassifiedPair]:
    """Each pair's likeliest label, by a saved model."""
    return Relations(corpus).classify(name, pair)
