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
from firth.corpus._index import Index, Where
from firth.corpus._where import select
from firth.search._analysis import QueryAnalyser
from firth.search._collection import Collection, field_names
from firth.search._expansion import neighbour_boosts
from firth.search._latent import Translations
from firth.search._pagerank import Links, pagerank_prior
from firth.search._rankers import Ranker
from firth.search._scoring import ScoringMethod
from firth.text._fold import language_code
from firth.text._terms import TermMap, Terms, language_stop_words

if TYPE_CHECKING:
    from firth.space._space import Space

MAX_FEEDBACK = 100
MAX_NEIGHBOURS = 20
_MAX_WEIGHT = 1000


@dataclass(frozen=True)
class Plan:
    """All that it takes to answer queries on one commit. `allowed` masks the documents that may be hits, if not all."""

    collection: Collection
    analyser: QueryAnalyser
    method: ScoringMethod
    allowed: Array | None


@dataclass
class Choices:
    """The arguments of `Corpus.searcher`, checked. `space` and `aligned` give their latest state when called."""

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
        self.fields = {
            name: checked_number(f"The weight of {name}", weight, 0, _MAX_WEIGHT)
            for name, weight in self.fields.items()
        }
        self.expand = checked_number("expand", self.expand, 0, MAX_NEIGHBOURS, whole=True)
        if self.feedback is None:
            self.feedback = 0 if self.aligned else self.ranker.default_feedback
        else:
            self.feedback = checked_number("feedback", self.feedback, 0, MAX_FEEDBACK, whole=True)
        self.pagerank = checked_number("pagerank", self.pagerank, 0, _MAX_WEIGHT)
        if self.links is not None and not self.pagerank:
            raise InputError("Links are only used by PageRank. Give it a weight, as in --pagerank 0.1")
        if self.aligned and not self.ranker.is_latent:
            raise InputError("Searching across languages needs --rank lsi or --rank best.")
        if self.query_language and not self.aligned:
            raise InputError("Queries in another language need a store of translations, given with --aligned.")

    def applied(self, index: Index, where: Where = ()) -> Plan:
        """Return the plan for searching this index, or say which setting does not suit it."""
        analyser = Analyser.of(index.language, self.terms)
        collection = Collection.of(index, analyser, self._field_weights(index))
        translations = self._translations(self.aligned(), analyser) if self.aligned else None
        query_language = translations.of_queries.analyser.language if translations else index.language
        query_analyser = QueryAnalyser(collection, self._stop_words(query_language))
        expand = None
        if self.expand:
            expand = partial(neighbour_boosts, self.space(), query_analyser, per_word=self.expand)
        method = ScoringMethod(
            ranker=self.ranker,
            feedback=self.feedback or 0,
            expand=expand,
            translations=translations,
            prior=self._prior(collection),
        )
        allowed = None
        if where:
            allowed = collection.joined([segment.live_mask for segment in select(index, where).segments])
        return Plan(collection, query_analyser, method, allowed)

    def _field_weights(self, index: Index) -> dict[str, float]:
        """Return the ranker's weights, overridden by the user's, under the names that the index has for its fields."""
        stored_names = {plain(name): name for name in field_names(index)}
        unknown = [name for name in self.fields if plain(name) not in stored_names]
        if unknown and index.segments:
            raise InputError(f"There is no text field {unknown[0]!r}. The fields are: {some(list(stored_names), 30)}.")
        weights = {**self.ranker.default_field_weights, **self.fields}
        return {stored_names[plain(name)]: weight for name, weight in weights.items() if plain(name) in stored_names}

    def _stop_words(self, language: str) -> set[str]:
        listed = self.stop_words
        if listed is None:
            listed = FUNCTION_WORDS.get(language, "").split()
            if self.aligned and not listed:
                # Foreign function words are rare in the documents, so that a chance match would weigh heavily.
                listed = language_stop_words(language)
        return TermMap(Terms(stop_words=listed), language).stop_words()

    def _prior(self, collection: Collection) -> Array | None:
        if not self.pagerank or not collection.size:
            return None
        return self._priors.get(
            collection.index.fingerprint, lambda: self.pagerank * pagerank_prior(collection, self.links)
        )

    def _translations(self, aligned: Index, analyser: Analyser) -> Translations:
        """Return the aligned store's fields for the language of the documents and for that of the queries."""
        fields = field_names(aligned)
        document_field = analyser.language
        if self.query_language:
            query_fields = [language_code(self.query_language)]
        else:
            query_fields = [name for name in fields if name != document_field]
        if document_field not in fields or not query_fields or query_fields[0] not in fields:
            raise InputError(
                f"The aligned store needs a field for each language, named by its code, and has {some(fields)}. "
                f"Build it with --text-column {document_field} and one for the language of the queries."
            )
        if len(query_fields) > 1:
            raise InputError(f"Say which language the queries are in, with --query-language: {some(query_fields)}.")
        (query_field,) = query_fields
        foreign_analyser = Analyser.of(language_code(query_field), self.terms)
        return Translations(
            of_documents=Collection.of(aligned, analyser).within(document_field),
            of_queries=Collection.of(aligned, foreign_analyser).within(query_field),
        )
