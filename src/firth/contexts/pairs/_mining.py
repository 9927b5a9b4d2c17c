"""Finding the pairs of content words that a corpus relates."""

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts.pairs._meetings import neighbours
from firth.contexts.pairs._members import Locator, Pair
from firth.corpus._segment import Segment

# Without a limit, a common word would be in thousands of pairs, and a rare one in none.
_MOST_FOR_A_WORD = 60


def mined(locator: Locator, most: int) -> list[Pair]:
    """Those that stand one to three words apart most surprisingly often, each in its usual order."""
    labels = list(locator.content.labels)
    return [(labels[x], labels[y]) for x, y in mined_numbers(locator)[:most].tolist()]


def mined_numbers(locator: Locator) -> Array:
    """A row for each pair, with its members' numbers among the content words."""
    keys = locator.index.cached(("mined pairs", locator.analyser.settings), lambda: _ranked(locator))["keys"]
    return np.column_stack([keys >> 16, keys & 0xFFFF])


def _ranked(locator: Locator) -> dict[str, Array]:
    def tallied(segment: Segment) -> tuple[Array, ...]:
        mentions = locator.content_mentions(segment)
        keys = [mentions.members[a] << 16 | mentions.members[b] for a, b in neighbours(mentions, 1, 3)]
        return np.unique(np.concatenate([np.empty(0, np.int64), *keys]).astype(np.uint32), return_counts=True)

    from scipy import sparse

    size, segments = len(locator.content.terms), list(locator.index.segments)
    counts = sparse.csr_array((size, size), dtype=np.int32)
    with stage("Mining pairs", len(segments)) as advance:
        for keys, times in run(tallied, segments, most=2):
            counts += sparse.csr_array((times.astype(np.int32), (keys >> 16, keys & 0xFFFF)), shape=(size, size))
            advance(1)
    both = counts + counts.T
    totals, cells = both.sum(axis=1).astype(np.float64), sparse.triu(both, 1, format="coo")
    is_common = cells.data >= (3 if totals.sum() > 1e6 else 2 if totals.sum() > 1e4 else 1)
    x, y, observed = cells.row[is_common].astype(np.int64), cells.col[is_common].astype(np.int64), cells.data[is_common]
    # Local PMI, with the frequency damped.
    merits = np.sqrt(observed) * np.log(observed * totals.sum() / (totals[x] * totals[y]))
    order = np.lexsort((y, x, -merits))[: np.count_nonzero(merits > 0)]
    x, y, observed = x[order], y[order], observed[order]
    places = _places_among_equals(np.column_stack([x, y]).ravel()).reshape(-1, 2)
    is_kept = places.min(axis=1) < _MOST_FOR_A_WORD
    x, y, observed = x[is_kept], y[is_kept], observed[is_kept]
    is_usual = 2 * counts[x, y] >= observed if len(x) else np.empty(0, bool)
    return {"keys": np.where(is_usual, x << 16 | y, y << 16 | x)}


def _places_among_equals(values: Array) -> Array:
    order = np.argsort(values, kind="stable")
    places = np.empty(len(values), np.int64)
    places[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return places
