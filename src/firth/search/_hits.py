"""The answer to one query, and the rows of the tables that a search gives."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.corpus._columns import Column, column_of, known_column
from firth.search._documents import metadata_of, title_of
from firth.search._order import value_key
from firth.search._scoring import Scores
from firth.search._snippets import Highlights, snippet
from firth.text._document import Scalar, Value


@dataclass(frozen=True)
class Hit:
    """One row of `Hits`. `highlights` has the start and end, in characters, of each match in the snippet."""

    rank: int
    id: str
    score: float
    title: str
    snippet: str
    highlights: list[tuple[int, int]]
    metadata: dict[str, Value]


@dataclass(slots=True)
class Ranked:
    """One row of `Searcher.run`: the document `id` has this `rank` and `score` for the `query` of that name."""

    query: str
    rank: int
    id: str
    score: float


@dataclass(frozen=True)
class TermShare:
    """One row of `Hits.explain`: what a `term` adds to the `score` of a hit."""

    rank: int
    id: str
    score: float
    term: str
    kind: str
    share: float


@dataclass(frozen=True)
class Added:
    """A term that joined the query. `kind` is `neighbour` or `feedback`. A typed word has the `weight` 1."""

    term: str
    kind: str
    weight: float


@dataclass(frozen=True)
class Facet:
    """One row of `Hits.facets`: so many matches have this `value` in this `column`."""

    column: str
    value: Scalar
    count: int


class Hits(Table[Hit]):
    """One page of hits, as a table of `rank`, `id`, `score`, `title`, `snippet`, `highlights` and `metadata`.

    - `total`: the number of matches on all pages.
    - `added`: a table of the terms that `expand` or `feedback` added to the query: `term`, `kind` and `weight`.
    """

    def __init__(self, scores: Scores, matched: Array, page: Array, start: int) -> None:
        self._scores = scores
        self._collection = scores.matcher.collection
        # Internal: each hit's number in the collection; a mask of the matches that have a word of the query or a
        # neighbour; and the highest score on any page, or 0 if none is positive.
        self.document_numbers: list[int] = page.tolist()
        self.is_direct_match = matched & scores.direct
        self.top_score = float(scores.totals.max(where=matched, initial=0))

        self.total = int(np.count_nonzero(matched))
        self.added = _added_terms(scores)
        ranked = enumerate(self.document_numbers, start + 1)
        super().__init__(Hit, [self._hit(rank, document) for rank, document in ranked])

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is the rows alone, since the rest needs the open store."""
        return Table, (Hit, list(self))

    def _hit(self, rank: int, document: int) -> Hit:
        text, highlights = self.snippet_of(document)
        return Hit(
            rank=rank,
            id=self._collection.id_of(document),
            score=float(self._scores.totals[document]),
            title=title_of(self._collection, document),
            snippet=text,
            highlights=highlights,
            metadata=metadata_of(self._collection, document),
        )

    def snippet_of(self, document: int, field: str | None = None) -> tuple[str, Highlights]:
        """Internal: return the snippet and highlights of one of `document_numbers`, from one field or the best."""
        shown = [clause for clause in self._scores.clauses if clause.kind in ("query", "neighbour")]
        return snippet(self._scores.matcher, shown, document, only_field=field)

    def explain(self) -> Table[TermShare]:
        """Return each hit's score in shares that sum to it, largest first.

        The columns are the hit's `rank`, `id` and `score`, and then `term`, `kind` and `share`. The kinds are:

        - `query`: a word or phrase that was typed.
        - `near`: two typed words that stand close together, with the ranker `best`.
        - `neighbour` and `feedback`: a term that was added to the query.
        - `latent`: a word's part of the cosine, with `lsi` or `best`.
        - `length`: what `lm` takes off for the document's length.
        - `pagerank`: what links to the document add.

        >>> import firth
        >>> corpus = firth.Corpus.build("birds.firth", texts=["barn owl", "tawny owl", "barn swallow", "snowy owl"],
        ...                             space=False)
        >>> hits = corpus.search("barn owl", k=1)
        >>> round(hits[0].score, 2)
        0.48
        >>> [(row.term, round(row.share, 2)) for row in hits.explain()]
        [('barn', 0.32), ('owl', 0.16)]
        """
        rows = Table[TermShare](TermShare)
        for hit, document in zip(self, self.document_numbers, strict=True):
            for (term, kind), share in self._shares(document):
                rows.append(TermShare(hit.rank, hit.id, hit.score, term, kind, share))
        return rows

    def _shares(self, document: int) -> list[tuple[tuple[str, str], float]]:
        """Return each term and kind with its share of the document's score, largest first."""
        shares = defaultdict[tuple[str, str], float](float)
        for part in self._scores.parts:
            for term, share in part.shares(document):
                shares[term, part.kind] += share
        if not shares:
            # A document that matched only a filter still has a row.
            shares["", "query"] = 0.0
        return sorted(shares.items(), key=lambda entry: -entry[1])

    def facets(self, column: str, k: int | None = 10) -> Table[Facet]:
        """Return the `k` commonest values of a metadata column, or all, as a table of `column`, `value` and `count`.

        They are counted over the matches on all pages, less those that only feedback or latent similarity gave.

        >>> import firth
        >>> records = [{"text": "barn owl", "habitat": "farm"}, {"text": "tawny owl", "habitat": "wood"},
        ...            {"text": "little owl", "habitat": "farm"}, {"text": "wood pigeon", "habitat": "wood"}]
        >>> corpus = firth.Corpus.build("birds.firth", records, space=False)
        >>> [(row.value, row.count) for row in corpus.search("owl").facets("habitat")]
        [('farm', 2), ('wood', 1)]
        """
        if k is not None:
            k = checked_number("k", k, 1, whole=True)
        name = known_column(column, self._collection.index)
        # The last entry is for removed documents, whose number is -1.
        is_counted = np.append(self.is_direct_match, False)
        counts = Counter[Scalar]()
        for segment, numbers in self._collection.numbered():
            _count_values(column_of(segment, name), is_counted[numbers], counts)
        commonest = sorted(counts, key=lambda value: (-counts[value], value_key(value), str(value)))[:k]
        return Table(Facet, [Facet(name, value, counts[value]) for value in commonest])


def _added_terms(scores: Scores) -> Table[Added]:
    typed = {clause.text for clause in scores.clauses if clause.kind == "query"}
    rows = [
        Added(clause.text.label, clause.kind, clause.boost)
        for clause in scores.clauses
        if clause.kind in ("neighbour", "feedback") and clause.text not in typed
    ]
    return Table(Added, rows)


def _count_values(column: Column, is_counted: Array, counts: Counter[Scalar]) -> None:
    """Add to `counts` how many of a segment's marked documents have each value. A list's repeats count once."""
    entries = is_counted[column.owners]
    width = max(len(column.values), 1)
    distinct_pairs = np.unique(column.owners[entries].astype(np.int64) * width + column.codes[entries])
    codes, documents = np.unique(distinct_pairs % width, return_counts=True)
    for code, count in zip(codes.tolist(), documents.tolist(), strict=True):
        counts[column.values[code]] += count
