"""Related queries or bid terms, from a log of what went with what."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._api._arguments import is_blank
from firth._base._arrays import Numbering, top_labels
from firth._base._errors import InputError
from firth._base._report import note, some
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.space._plain_matrix import fit_matrix
from firth.space._retrieval_weights import TfIdf
from firth.words._arguments import words_of

# Each entry is an item, its context, and perhaps a count.
Log = Iterable[tuple[str, str] | tuple[str, str, float]]

_EVIDENCE_SHOWN = 3


@dataclass(frozen=True)
class Suggestion:
    """An item that is like another. The two have `shared` contexts, of which those in `evidence` count most."""

    item: str
    rank: int
    suggestion: str
    similarity: float
    shared: int
    evidence: list[str]


def suggest(log: Log, items: str | Iterable[str] | None = None, k: int = 10) -> Table[Suggestion]:
    """For some `items`, or all, return the `k` others with the most alike contexts, by the cosine of tf-idf weights.

    An entry of the `log` is an item, such as a query, and a context: a session, a clicked URL or an advertiser.
    It may have a count too. Items that differ only in case or spacing are one.

    Each row has the `item`, a `suggestion` with its `rank` and `similarity`, the number of contexts that they have
    `shared`, and as `evidence` those that count most.

    >>> import firth
    >>> log = [("cheap flights", "fly.example"), ("air fares", "fly.example"), ("hotels", "stay.example")]
    >>> [(row.suggestion, row.evidence) for row in firth.words.suggest(log, "cheap flights")]
    [('air fares', ['fly.example'])]
    """
    k = checked_number("k", k, 1, whole=True)
    weighted = _WeightedLog(*_checked_entries(log))
    asked = weighted.items if items is None else words_of(items, "The items")
    lacking = [item for item in asked if item.casefold() not in weighted.rows]
    if lacking:
        note(f"The log lacks {some(lacking)}.")
    suggestions = Table[Suggestion](Suggestion)
    for item in asked:
        if item.casefold() in weighted.rows:
            suggestions.extend(weighted.suggestions(weighted.rows[item.casefold()], k))
    if not suggestions and len(lacking) < len(asked):
        note("No other item shares a context.")
    return suggestions


def _checked_entries(log: Log) -> tuple[list[str], list[str], list[float]]:
    """Return the items, the contexts and the counts of the entries, less those that lack one of the three."""
    entries: list[Any] = [log] if isinstance(log, str) else list(log)
    items = []
    contexts = []
    counts = []
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) not in (2, 3):
            raise InputError(f"An entry is an item, its context and perhaps a count, not {repr(entry)[:80]}.")
        item = _tidied(entry[0])
        context = _tidied(entry[1])
        count = checked_number("A count", entry[2], 0) if len(entry) == 3 else 1
        if item and context and count:
            items.append(item)
            contexts.append(context)
            counts.append(count)
    if not items:
        raise InputError("The log has no entry with both an item and a context.")
    left_out = len(entries) - len(items)
    if left_out:
        note(f"Left out {left_out:,} of the {len(entries):,} entries, for an empty cell or a count of 0.")
    return items, contexts, counts


def _tidied(cell: object) -> str:
    return "" if is_blank(cell) else " ".join(str(cell).split())


class _WeightedLog:
    """A log as a sparse matrix of items × contexts, whose rows are tf-idf weights of length 1.

    `rows` gives the row of each case-folded item, and `items` each row's item as it was first spelled.
    """

    def __init__(self, items: list[str], contexts: list[str], counts: list[float]) -> None:
        from scipy import sparse

        self.rows = Numbering()
        columns = Numbering()
        cells = (self.rows.number(item.casefold() for item in items), columns.number(contexts))
        first_spellings = {item.casefold(): item for item in reversed(items)}
        self.items = [first_spellings[key] for key in self.rows]
        self._contexts = list(columns)
        matrix = sparse.csr_array((np.array(counts, np.float32), cells))
        # An empty row keeps a weight for a context that every item has.
        matrix.resize(len(self.items) + 1, len(self._contexts))
        self._weights = fit_matrix(matrix, [TfIdf()]).matrix
        self._by_context = self._weights.T.tocsr()

    def suggestions(self, row: int, k: int) -> Iterator[Suggestion]:
        """Yield the `k` items most like that of this row. Ties break by name."""
        weights = self._weights[row : row + 1]
        products = weights @ self._by_context
        is_other = products.indices != row
        others = products.indices[is_other]
        cosines = products.data[is_other].astype(float).round(6)
        is_near = cosines >= np.sort(cosines)[-k:].min(initial=np.inf)
        cosine_of = dict(zip(others[is_near].tolist(), cosines[is_near].tolist(), strict=True))
        best = sorted(cosine_of, key=lambda other: (-cosine_of[other], self.items[other]))[:k]
        for rank, other in enumerate(best, 1):
            shared = weights.multiply(self._weights[other : other + 1])
            evidence = top_labels(shared.data, self._contexts, _EVIDENCE_SHOWN, shared.indices)
            yield Suggestion(self.items[row], rank, self.items[other], cosine_of[other], shared.nnz, evidence)
