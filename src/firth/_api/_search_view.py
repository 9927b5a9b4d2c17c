"""The rows that answer one query: its hits, their shares, or its facets."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from firth._api._corpus import Corpus
from firth._base._formats import Rows
from firth.corpus._columns import known_column, meant, plain
from firth.search._collection import field_names
from firth.search._hits import Hits

_COLUMNS = ["rank", "id", "score", "title", "snippet"]


class Shown:
    """Fields or metadata of each row's document, as `columns` to stand beside those that are `taken`."""

    def __init__(self, corpus: Corpus, asked: Sequence[str], taken: Sequence[str]) -> None:
        self._corpus = corpus
        index = corpus.store.index()
        names = (meant(name, field_names(index)) or known_column(name, index) for name in asked)
        self._names = [name for name in dict.fromkeys(map(plain, names)) if name != "id"]
        self.columns = [f"{name}_input" if name in taken else name for name in self._names]

    def of(self, id_: str) -> list[Any]:
        """Return the document's value in each of `columns`, or None where it has none."""
        record = self._corpus.document(id_) if self._names else {}
        values = {plain(name): value for name, value in record.items()}
        return [values.get(name) for name in self._names]


class SearchView:
    """The table that the command line and the server both give for a query.

    It has the `k` commonest values of any `facets`; or, to `explain`, the shares of each score; or else the hits, with
    the `shown` fields or metadata. `values` names those of its `columns` that hold the documents' own values.
    """

    def __init__(
        self, corpus: Corpus, shown: Sequence[str], facets: Sequence[str], explain: bool, k: int, format_: str
    ) -> None:
        self.facets = facets
        self.k = k
        self.explain = explain
        self._shown = Shown(corpus, shown, [*_COLUMNS, "query", "highlights"])
        self._hit_columns = [*_COLUMNS, "highlights"] if format_ in ("table", "json") else _COLUMNS
        self.columns = self._hit_columns + self._shown.columns
        self.values = self._shown.columns
        if facets:
            self.columns = ["column", "value", "count"]
            self.values = ["value"]
        elif explain:
            self.columns = ["rank", "id", "score", "term", "kind", "share"]

    def rows(self, hits: Hits) -> Rows:
        """Return the rows for these hits, with a value for each of `columns`."""
        if self.facets:
            return [astuple(facet) for name in self.facets for facet in hits.facets(name, self.k)]
        if self.explain:
            return map(astuple, hits.explain())
        return [[*(getattr(hit, column) for column in self._hit_columns), *self._shown.of(hit.id)] for hit in hits]
