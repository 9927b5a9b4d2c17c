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
        self._corpus, index = corpus, corpus.store.index()
        names = (meant(name, field_names(index)) or known_column(name, index) for name in asked)
        self._names = [name for name in dict.fromkeys(map(plain, names)) if name != "id"]
        self.columns = [f"{name}_input" if name in taken else name for name in self._names]

    def of(self, id_: str) -> list[Any]:
        record = self._corpus.document(id_) if self._names else {}
        return list(map({plain(name): value for name, value in record.items()}.get, self._names))


class SearchView:
    """`values` names the columns that hold the documents' own values."""

    def __init__(
        self, corpus: Corpus, shown: Sequence[str], facets: Sequence[str], explain: bool, k: int, format_: str
    ) -> None:
        self.facets, self.k, self.explain = facets, k, explain
        self._shown = Shown(corpus, shown, [*_COLUMNS, "query", "highlights"])
        self._own = [*_COLUMNS, *["highlights"] * (format_ in ("table", "json"))]
        self.columns, self.values = self._own + self._shown.columns, self._shown.columns
        if facets:
            self.columns, self.values = ["column", "value", "count"], ["value"]
        elif explain:
            self.columns = ["rank", "id", "score", "term", "kind", "share"]

    def rows(self, hits: Hits) -> Rows:
        if self.facets:
            return [astuple(facet) for name in self.facets for facet in hits.facets(name, self.k)]
        if self.explain:
            return map(astuple, hits.explain())
        return [[*(getattr(hit, column) for column in self._own), *self._shown.of(hit.id)] for hit in hits]
