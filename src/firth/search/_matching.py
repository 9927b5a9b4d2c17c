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
    """A text of the query, with its `counts` in all the `documents` that hold it, which are in order.

    - `times`: how often its group has it. `boost` is the sum of those uses' boosts.
    - `kind`: where it came from: `query`, `near`, `neighbour` or `feedback`.
    - `scoring`: an index into `documents` that picks those in which it scores.
    """

    text: QueryText
    documents: Array
    counts: Array
    boost: float
    times: int = 1
    kind: str = "query"
    scoring: Array | slice = field(default_factory=lambda: slice(None))


class Matcher:
    """Matches one query against a collection. It remembers each text's row, so it serves no other query."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.finder = Finder(collection)
        # The documents that hold each text, and its counts in them.
        self._rows: dict[QueryText, tuple[Array, Array]] = {}

    def match(self, query: Node) -> tuple[Array, list[MatchedClause]]:
        """Return a mask of the documents that match, and the clauses that score."""
        self._fetch_rows(leaf for leaf in leaves(query) if isinstance(leaf, QueryText))
        return self.mask(query), list(self._clauses(query, boost=1, gate=None))

    def added(self, boosts: dict[QueryText, float], kind: str) -> list[MatchedClause]:
        """Return a clause for each text that joins the query with this boost. It scores wherever it occurs."""
        self._fetch_rows(boosts)
        return [MatchedClause(text, *self._rows[text], boost, kind=kind) for text, boost in boosts.items()]

    def mask(self, node: Node) -> Array:
        """Return whether each document matches a part of the query that `match` was given."""
        mask = np.zeros(self.collection.size, bool)
        self._mark(node, mask)
        return mask

    def _fetch_rows(self, texts: Iterable[QueryText]) -> None:
        """Fill in `_rows`. Single words come from the postings, all those of a field at once."""
        words_by_field: dict[str | None, list[QueryText]] = {}
        for text in dict.fromkeys(texts):
            if text in self._rows:
                continue
            if text.term is None:
                self._rows[text] = self.finder.row(text).row(0)
            else:
                words_by_field.setdefault(text.field, []).append(text)
        for field_name, words in words_by_field.items():
            terms = np.array([word.term for word in words], np.uint64)
            rows = self.collection.within(field_name).rows(terms)
            for number, word in enumerate(words):
                self._rows[word] = rows.row(number)

    def _mark(self, node: Node, mask: Array) -> None:
        """Add the node's matches to the mask."""
        collection = self.collection
        match node:
            case QueryText():
                documents, _ = self._rows[node]
                mask[documents] = True
            case Everything(field=None):
                mask[:] = True
            case Everything(field=field_name):
                mask |= collection.within(field_name).lengths > 0
            case Filter(column, test):
                passing = [
                    column_of(segment, column).having(test, segment.live_mask) for segment in collection.segments
                ]
                mask |= collection.joined(passing)
            case Group(is_optional=True):
                for child in node.should:
                    self._mark(child, mask)
            case Group():
                needs_an_option = node.should and not node.must
                candidates = self.mask(Group(should=node.should) if needs_an_option else Everything())
                for child in node.must:
                    candidates &= self.mask(child)
                mask |= candidates & ~self.mask(Group(should=node.excluded))

    def _clauses(self, node: Node, boost: float, gate: Array | None) -> Iterator[MatchedClause]:
        """Yield the node's clauses. Repeats within a group become one.

        A clause scores only where each group around it matches. `gate` is a mask of those documents, or None for all.
        """
        if isinstance(node, QueryText):
            yield self._clause(node, boost, gate)
        if not isinstance(node, Group):
            return
        if not node.is_optional:
            gate = self.mask(node) if gate is None else gate & self.mask(node)
        boost = boost * node.boost
        children = (*node.must, *node.should)
        clauses: dict[QueryText, MatchedClause] = {}
        for child in children:
            if not isinstance(child, QueryText):
                continue
            if child in clauses:
                clauses[child].boost += boost
                clauses[child].times += 1
            else:
                clauses[child] = self._clause(child, boost, gate)
        yield from clauses.values()
        for child in children:
            if isinstance(child, Group):
                yield from self._clauses(child, boost, gate)

    def _clause(self, text: QueryText, boost: float, gate: Array | None) -> MatchedClause:
        documents, counts = self._rows[text]
        scoring = slice(None) if gate is None else gate[documents]
        return MatchedClause(text, documents, counts, boost, scoring=scoring)
