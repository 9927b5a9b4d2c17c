"""Routes about phrases and sentences."""

from typing import Literal, TypeAlias

from fastapi import APIRouter

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._errors import UnknownItemError
from firth._base._table import Table
from firth.phrases import Phrases
from firth.phrases._rows import ComparedPhrases, Compositionality, DerivedRow, PhraseShare, Plausible
from firth.phrases.methods import METHODS
from firth.space._neighbours import Neighbour
from firth.web._queues import Lane
from firth.web._routing import Few, Text, Texts, table
from firth.web._service import Reply

router = APIRouter(prefix="/api", tags=["phrases"])

# With no settings, each of which could fit another model.
Method: TypeAlias = Literal[*(kind.spec_name() for kind in METHODS)]  # type: ignore[valid-type]


@table(router, "/phrases/similarity", ComparedPhrases, Lane.MODEL)
def similarity(
    corpus: Corpus, a: Text, b: Text, method: Method = "roles", space: Text = DEFAULT_SPACE
) -> Table[ComparedPhrases]:
    """How alike two phrases are."""
    rows = Phrases(corpus, space=space).compare([(a, b)], method=method)
    if rows[0].similarity is None:
        raise UnknownItemError(f"There is no similarity. {rows[0].status}.")
    return rows


@table(router, "/phrases/explain", PhraseShare, Lane.MODEL)
def explain(
    corpus: Corpus, a: Text, b: Text, k: Few = 10, method: Method = "roles", space: Text = DEFAULT_SPACE
) -> Table[PhraseShare]:
    """Two phrases' similarity split among the pairs of their words."""
    return Phrases(corpus, space=space).explain(a, b, k, method=method)


@table(router, "/phrases/similar", Neighbour, Lane.MODEL)
def similar(corpus: Corpus, phrase: Text, k: Few = 10, space: Text = DEFAULT_SPACE) -> Table[Neighbour]:
    """The words nearest to a phrase."""
    return Phrases(corpus, space=space).similar(phrase, k)


@table(router, "/phrases/derive", DerivedRow, Lane.MODEL)
def derive(
    corpus: Corpus, phrase: Text, format: Literal["json", "csv", "tsv", "svg"] = "json"
) -> Table[DerivedRow] | Reply:
    """How a phrase's pregroup types reduce. The format svg draws it."""
    (derivation,) = Phrases(corpus).derive(phrase, 1)
    if format == "svg":
        return Reply(derivation.svg().encode(), "image/svg+xml")
    return Table(DerivedRow, [DerivedRow.of(phrase, derivation)])


@table(router, "/phrases/compositionality", Compositionality, Lane.MODEL)
def compositionality(corpus: Corpus, phrase: Texts, space: Text = DEFAULT_SPACE) -> Table[Compositionality]:
    """How far each phrase's use follows from its words' meanings. An idiom scores low."""
    return Phrases(corpus, space=space).compositionality(phrase)


@table(router, "/phrases/plausibility", Plausible, Lane.MODEL)
def plausibility(corpus: Corpus, sentence: Texts, space: Text = DEFAULT_SPACE) -> Table[Plausible]:
    """How far each sentence makes sense, from 0 to 1."""
    return Phrases(corpus, space=space).plausibility(sentence)
