"""Which documents match a query, and which of its clauses score in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from firth._base._arrays import Array
from firth.corpus._columns import column_of
from firth.search._collection import Collection
from firth.search._positions import Finder
from firth.search._query import Everything, Filter, Group, Node, QueryText, leaves


@dataclass
class MatchedClause:
    """A text with its `counts` in all the `documents` that hold it. It scores in those that `scoring` picks.

    The query has it `times` times, and `boost` is the sum of their boosts. `kind` says where it came from.
    """

    text: QueryText
    documents: Array
    counts: Array
    boost: float
    times: int = 1
    kind: str = "query"
    scoring: Array | slice = field(default_factory=lambda: slice(None))


class Matcher:
    """It remembers each text's row, so it serves one query."""

    def __init__(self, collection: Collection) -> None:
        self.collection, self.finder = collection, Finder(collection)
        self._rows: dict[QueryText, tuple[Array, Array]] = {}

    def match(self, query: Node) -> tuple[Array, list[MatchedClause]]:
        self.fetch(leaf for leaf in leaves(query) if isinstance(leaf, QueryText))
        return self.mask(query), list(self._clauses(query, 1, None))

    def added(self, boosts: dict[QueryText, float], kind: str) -> list[MatchedClause]:
        self.fetch(boosts)
        return [MatchedClause(text, *self._rows[text], boost, kind=kind) for text, boost in boosts.items()]

    def fetch(self, texts: Iterable[QueryText]) -> dict[QueryText, tuple[Array, Array]]:
        words: dict[str | None, list[QueryText]] = {}
        for text in dict.fromkeys(texts):
            if text not in self._rows and text.term is None:
                self._rows[text] = self.finder.row(text).row(0)
            elif text not in self._rows:
                words.setdefault(text.field, []).append(text)
        for name, group in words.items():
            rows = self.collection.within(name).rows(np.array([text.term for text in group], np.uint64))
            self._rows |= {text: rows.row(n) for n, text in enumerate(group)}
        return self._rows

    def mask(self, node: Node) -> Array:
        self._mark(node, mask := np.zeros(self.collection.size, bool))
        return mask

    def _mark(self, node: Node, mask: Array) -> None:
        collection = self.collection
        match node:
            case QueryText():
                mask[self._rows[node][0]] = True
            case Everything(name):
                mask |= name is None or collection.within(name).lengths > 0
            case Filter(column, test):
                mask |= collection.joined([column_of(s, column).having(test, s.live_mask) for s in collection.segments])
            case Group(is_optional=True):
                for child in node.should:
                    self._mark(child, mask)
            case Group():
                own = self.mask(Group(should=node.should) if node.should and not node.must else Everything())
                for child in node.must:
                    own &= self.mask(child)
                mask |= own & ~self.mask(Group(should=node.excluded))

    def _clauses(self, node: Node, boost: float, gate: Array | None) -> Iterator[MatchedClause]:
        """A clause scores only where each group around it matches. Repeats within a group become one."""
        if isinstance(node, QueryText):
            documents, counts = self._rows[node]
            yield MatchedClause(
                node, documents, counts, boost, scoring=slice(None) if gate is None else gate[documents]
            )
        elif isinstance(node, Group):
            if not node.is_optional:
                gate = self.mask(node) if gate is None else gate & self.mask(node)
            texts: dict[QueryText, MatchedClause] = {}
            for child in (*node.must, *node.should):
                if isinstance(child, QueryText) and child in texts:
                    texts[child].boost += boost * node.boost
                    texts[child].times += 1
                elif isinstance(child, QueryText):
                    (texts[child],) = self._clauses(child, boost * node.boost, gate)
            yield from texts.values()
            for child in (*node.must, *node.should):
                if isinstance(child, Group):
                    yield from self._clauses(child, boost * node.boost, gate)
