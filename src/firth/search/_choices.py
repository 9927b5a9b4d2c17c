"""A searcher's settings, and what they come to on one commit of a store."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._memo import Memo
from firth._base._report import some
from firth._base._settings import checked_number
from firth.corpus._analyser import FUNCTION_WORDS, Analyser
from firth.corpus._columns import plain
from firth.corpus._index import Index
from firth.corpus._where import select
from firth.search._collection import Collection, field_names
from firth.search._expansion import neighbours
from firth.search._latent import Translations
from firth.search._pagerank import Links, prior
from firth.search._rankers import Ranker
from firth.search._reader import QueryReader
from firth.search._scoring import ScoringMethod
from firth.text._fold import language_code
from firth.text._terms import TermMap, Terms, language_stop_words

if TYPE_CHECKING:
    from firth.space._space import Space

MAX_FEEDBACK = 100
MAX_NEIGHBOURS = 20


@dataclass(frozen=True)
class Plan:
    """`allowed` is a mask of the documents that may be hits."""

    collection: Collection
    reader: QueryReader
    method: ScoringMethod
    allowed: Array | None


@dataclass
class Choices:
    """See `Corpus.searcher`."""

    ranker: Ranker
    fields: Mapping[str, float]
    terms: str | None
    stop_words: bool | Sequence[str] | None
    expand: int
    space: Callable[[], "Space"]
    feedback: int | None
    pagerank: float
    links: Links | None
    aligned: Callable[[], Index] | None
    query_language: str | None
    _priors: Memo = field(default_factory=Memo)

    def __post_init__(self) -> None:
        if not isinstance(self.fields, Mapping):
            raise InputError(f'Give each field its weight, as in {{"title": 2}}, not {self.fields!r}.')
        self.fields = {name: checked_number(f"The weight of {name}", w, 0, 1000) for name, w in self.fields.items()}
        self.expand = checked_number("expand", self.expand, 0, MAX_NEIGHBOURS, whole=True)
        usual = 0 if self.aligned else self.ranker._feedback
        self.feedback = (
            usual if self.feedback is None else checked_number("feedback", self.feedback, 0, MAX_FEEDBACK, whole=True)
        )
        self.pagerank = checked_number("pagerank", self.pagerank, 0, 1000)
        if self.links is not None and not self.pagerank:
            raise InputError("Links are only used by PageRank. Give it a weight, as in --pagerank 0.1")
        if self.aligned and not self.ranker._is_latent:
            raise InputError("Searching across languages needs --rank lsi or --rank best.")
        if self.query_language and not self.aligned:
            raise InputError("Queries in another language need a store of translations, given with --aligned.")

    def applied(self, index: Index, where: str | Sequence[str] = ()) -> Plan:
        analyser = Analyser.of(index.language, self.terms)
        names = {plain(name): name for name in field_names(index)}
        if index.segments and (unknown := [name for name in self.fields if plain(name) not in names]):
            raise InputError(f"There is no text field {unknown[0]!r}. The fields are: {some(list(names), 30)}.")
        weights = {names[plain(n)]: w for n, w in {**self.ranker._fields, **self.fields}.items() if plain(n) in names}
        collection = Collection.of(index, analyser, weights)
        translations = self._translations(self.aligned(), analyser) if self.aligned else None
        reader = QueryReader(
            collection, self._stop_words(translations.other.analyser.language if translations else index.language)
        )
        expand = partial(neighbours, self.space(), reader, each=self.expand) if self.expand else None
        weighted = None
        if self.pagerank and collection.size:
            weighted = self._priors.get(index.basis, lambda: self.pagerank * prior(collection, self.links))
        allowed = collection.joined([s.live_mask for s in select(index, where).segments]) if where else None
        return Plan(
            collection, reader, ScoringMethod(self.ranker, self.feedback or 0, expand, translations, weighted), allowed
        )

    def _stop_words(self, language: str) -> set[str]:
        listed = self.stop_words
        if listed is None:
            # Foreign function words are rare in the documents, so that a chance match would weigh heavily.
            listed = FUNCTION_WORDS.get(language, "").split() or (language_stop_words(language) if self.aligned else [])
        return TermMap(Terms(stop_words=listed), language).stop_words()

    def _translations(self, training: Index, analyser: Analyser) -> Translations:
        fields, own = field_names(training), analyser.language
        others = [language_code(self.query_language)] if self.query_language else [f for f in fields if f != own]
        if own not in fields or not others or others[0] not in fields:
            raise InputError(
                f"The aligned store needs a field for each language, named by its code, and has {some(fields)}. "
                f"Build it with --text-column {own} and one for the language of the queries."
            )
        if len(others) > 1:
            raise InputError(f"Say which language the queries are in, with --query-language: {some(others)}.")
        other = Analyser.of(language_code(others[0]), self.terms)
        return Translations(
            Collection.of(training, analyser).within(own), Collection.of(training, other).within(others[0])
        )
