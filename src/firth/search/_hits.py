"""The answer to one query."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.corpus._columns import column_of, known_column
from firth.search._documents import metadata_of, title_field, title_of
from firth.search._order import value_key
from firth.search._scoring import Scores
from firth.search._snippets import Highlights, snippet
from firth.text._document import Scalar, Value


@dataclass(frozen=True)
class Hit:
    """`highlights` has the start and end, in characters, of each match in the snippet."""

    rank: int
    id: str
    score: float
    title: str
    snippet: str
    highlights: list[tuple[int, int]]
    metadata: dict[str, Value]


@dataclass(frozen=True)
class TermShare:
    """`kind` is `query`, `near`, `neighbour`, `feedback`, `latent`, `length` or `pagerank`."""

    rank: int
    id: str
    score: float
    term: str
    kind: str
    share: float


@dataclass(frozen=True)
class Added:
    """`kind` is `neighbour` or `feedback`. A typed word has the `weight` 1."""

    term: str
    kind: str
    weight: float


@dataclass(frozen=True)
class Facet:
    column: str
    value: Scalar
    count: int


class Hits(Table[Hit]):
    """One page of hits. `total` counts all the matches, and `added` lists the terms that joined the query."""

    def __init__(self, scores: Scores, matched: Array, page: Array, start: int) -> None:
        self._scores, self.is_direct_match, self.document_numbers = scores, matched & scores.direct, page.tolist()
        self._collection = scores.matcher.collection
        super().__init__(Hit, map(self._hit, range(start + 1, start + len(page) + 1), self.document_numbers))
        self.total = int(np.count_nonzero(matched))
        self.top_score = float(scores.totals.max(where=matched, initial=0))
        typed = {clause.text for clause in scores.clauses if clause.kind == "query"}
        new = [c for c in scores.clauses if c.kind in ("neighbour", "feedback") and c.text not in typed]
        self.added = Table(Added, [Added(clause.text.label, clause.kind, clause.boost) for clause in new])

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is the rows alone, since the rest needs the open store."""
        return Table, (Hit, list(self))

    def _hit(self, rank: int, document: int) -> Hit:
        collection, score = self._collection, float(self._scores.totals[document])
        (id_,), title = collection.ids(np.array([document])), title_of(collection, document)
        return Hit(rank, id_, score, title, *self.snippet_of(document), metadata_of(collection, document))

    def snippet_of(self, document: int, field: str | None = None) -> tuple[str, Highlights]:
        shown = [clause for clause in self._scores.clauses if clause.kind in ("query", "neighbour")]
        return snippet(self._scores.matcher, shown, document, title_field(self._collection), field)

    def explain(self) -> Table[TermShare]:
        """Each hit's score in shares that sum to it, largest first."""
        rows = Table[TermShare](TermShare)
        for hit, document in zip(self, self.document_numbers, strict=True):
            sums = defaultdict[tuple[str, str], float](float)
            for term, kind, share in (entry for part in self._scores.parts for entry in part.shares(document)):
                sums[term, kind] += share
            shares = sorted(sums.items(), key=lambda entry: -entry[1]) or [(("", "query"), 0.0)]
            rows += [TermShare(hit.rank, hit.id, hit.score, *name, share) for name, share in shares]
        return rows

    def facets(self, column: str, k: int | None = 10) -> Table[Facet]:
        """The commonest values of a metadata column among the documents that have words of the query."""
        k = k if k is None else checked_number("k", k, 1, whole=True)
        name, counts = known_column(column, self._collection.index), Counter[Scalar]()
        matched = np.append(self.is_direct_match, False)
        for segment, numbers in self._collection.numbered():
            held = column_of(segment, name)
            kept, width = matched[numbers[held.owners]], max(len(held.values), 1)
            codes = np.unique(held.owners[kept].astype(np.int64) * width + held.codes[kept]) % width
            for code, count in zip(*(array.tolist() for array in np.unique(codes, return_counts=True)), strict=True):
                counts[held.values[code]] += count
        best = sorted(counts, key=lambda value: (-counts[value], value_key(value), str(value)))[:k]
        return Table(Facet, [Facet(name, value, counts[value]) for value in best])
