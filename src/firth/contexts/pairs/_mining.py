"""Finding the pairs of content words that a corpus relates."""

from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts.pairs._meetings import neighbours
from firth.contexts.pairs._members import CONTENT_WORD_BITS, Locator, Pair
from firth.corpus._segment import Segment

# Without a limit, a common word would be in thousands of pairs, and a rare one in none.
_MOST_FOR_A_WORD = 60


def mined_pairs(locator: Locator, most: int) -> list[Pair]:
    """Return up to `most` of the pairs that have one to three words between them most surprisingly often.

    The best comes first, and each is in the order that is usual in the text.
    """
    labels = list(locator.content.labels)
    return [(labels[first], labels[second]) for first, second in mined_numbers(locator)[:most].tolist()]


def mined_numbers(locator: Locator) -> Array:
    """Return a row for every mined pair, best first, with its two members' numbers among the content words."""
    cache_key = ("mined pairs", locator.analyser.settings)
    keys = locator.index.cached(cache_key, lambda: {"keys": _ranked_keys(locator)})["keys"]
    return np.column_stack(_members_of_keys(keys))


def _keys_of_members(firsts: Array, seconds: Array) -> Array:
    """Return one number, of 32 bits, for each ordered pair of content words."""
    keys: Array = (firsts << CONTENT_WORD_BITS) | seconds
    return keys


def _members_of_keys(keys: Array) -> tuple[Array, Array]:
    return keys >> CONTENT_WORD_BITS, keys & ((1 << CONTENT_WORD_BITS) - 1)


def _ranked_keys(locator: Locator) -> Array:
    """Return the keys of the mined pairs, best first."""
    counts = _count_neighbours(locator)
    x, y, observed = _associated_pairs(counts + counts.T)
    # A pair stays if it is among the best of either of its words.
    ranks = _places_among_equals(np.column_stack([x, y]).ravel()).reshape(-1, 2)
    is_kept = ranks.min(axis=1) < _MOST_FOR_A_WORD
    x = x[is_kept]
    y = y[is_kept]
    is_usual_order = 2 * counts[x, y] >= observed[is_kept] if len(x) else np.empty(0, bool)
    return np.where(is_usual_order, _keys_of_members(x, y), _keys_of_members(y, x))


def _count_neighbours(locator: Locator) -> Any:
    """Return a sparse matrix of how often each content word comes before each other, with one to three between."""
    from scipy import sparse

    def count_in(segment: Segment) -> tuple[Array, ...]:
        mentions = locator.content_mentions(segment)
        keys = [
            _keys_of_members(mentions.members[earlier], mentions.members[later])
            for earlier, later in neighbours(mentions, least=1, most=3)
        ]
        return np.unique(np.concatenate([np.empty(0, np.int64), *keys]).astype(np.uint32), return_counts=True)

    size = len(locator.content.terms)
    segments = list(locator.index.segments)
    counts = sparse.csr_array((size, size), dtype=np.int32)
    with stage("Mining pairs", len(segments)) as advance:
        for keys, key_counts in run(count_in, segments, max_threads=2):
            counts += sparse.csr_array((key_counts.astype(np.int32), _members_of_keys(keys)), shape=(size, size))
            advance(1)
    return counts


def _associated_pairs(counts: Any) -> tuple[Array, Array, Array]:
    """Return the row x, column y > x and count of the cells of a symmetric matrix that beat chance, best first.

    The merit is local PMI with the frequency damped: √observed × log(observed / expected).
    """
    from scipy import sparse

    totals = counts.sum(axis=1).astype(np.float64)
    grand_total = totals.sum()
    cells = sparse.triu(counts, 1, format="coo")
    is_common = cells.data >= _least_count(grand_total)
    x = cells.row[is_common].astype(np.int64)
    y = cells.col[is_common].astype(np.int64)
    observed = cells.data[is_common]
    merits = np.sqrt(observed) * np.log(observed * grand_total / (totals[x] * totals[y]))
    order = np.lexsort((y, x, -merits))[: np.count_nonzero(merits > 0)]
    return x[order], y[order], observed[order]


def _least_count(grand_total: float) -> int:
    """Return how often a pair must meet. A small corpus must make do with less."""
    if grand_total > 1e6:
        return 3
    return 2 if grand_total > 1e4 else 1


def _places_among_equals(values: Array) -> Array:
    """Return for each value how many equal ones come before it."""
    order = np.argsort(values, kind="stable")
    places = np.empty(len(values), np.int64)
    places[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return places
