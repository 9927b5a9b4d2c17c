"""PageRank over the links between documents."""

from collections.abc import Iterable

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, some
from firth.corpus._columns import column_names, column_of
from firth.search._collection import Collection

COLUMN = "links"
DAMPING = 0.85

Links = tuple[tuple[str, str], ...]


def pagerank(sources: Array, targets: Array, size: int) -> Array:
    """A link counts once, and a self link not at all. A page with no links passes its rank to every page."""
    sources, targets = np.divmod(np.unique((sources.astype(np.int64) * size + targets)[sources != targets]), size)
    outgoing, ranks = np.bincount(sources, minlength=size), np.full(size, 1 / size)
    for _ in range(200):
        passed = DAMPING * np.bincount(targets, ranks[sources] / outgoing[sources], size)
        last, ranks = ranks, passed + (1 - passed.sum()) / size
        if np.abs(ranks - last).sum() < 1e-12:
            break
    return ranks


def prior(collection: Collection, links: Links | None) -> Array:
    """From 0 to 1, and ½ for a document of average rank."""
    if links is None:
        if COLUMN not in column_names(collection.index):
            raise InputError(
                f"PageRank needs links: a column {COLUMN!r} that lists ids, or a table given with --links."
            )
        ranks = collection.index.cached("pagerank", lambda: {"ranks": _ranks(collection, _stored(collection))})["ranks"]
    else:
        ranks = _ranks(collection, links)
    shares: Array = ranks / (ranks + 1 / collection.size)
    return shares


def _stored(collection: Collection) -> Iterable[tuple[str, str]]:
    for segment in collection.segments:
        column, ids = column_of(segment, COLUMN), list(segment.ids)
        kept = segment.live_mask[column.owners]
        for owner, code in zip(column.owners[kept].tolist(), column.codes[kept].tolist(), strict=True):
            yield ids[owner], str(column.values[code])


def _ranks(collection: Collection, links: Iterable[tuple[str, str]]) -> Array:
    numbers, links = collection.numbers, list(links)
    known = np.array([(numbers[a], numbers[b]) for a, b in links if a in numbers and b in numbers], int).reshape(-1, 2)
    if len(known) < len(links):
        unknown = some(list(dict.fromkeys(id_ for link in links for id_ in link if id_ not in numbers)), 3)
        if not len(known):
            raise InputError(f"No link joins two documents of the store. These are not ids: {unknown}.")
        note(f"PageRank leaves out {len(links) - len(known):,} of {len(links):,} links, for unknown ids: {unknown}.")
    return pagerank(known[:, 0], known[:, 1], collection.size)
