"""PageRank over the links between documents."""

from collections.abc import Iterable, Iterator

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, some
from firth.corpus._columns import column_names, column_of
from firth.search._collection import Collection

COLUMN = "links"
DAMPING = 0.85
_MOST_ROUNDS = 200
_TOLERANCE = 1e-12

# The ids of the source and the target of each link.
Links = tuple[tuple[str, str], ...]


def pagerank(sources: Array, targets: Array, size: int) -> Array:
    """Return the ranks, which sum to 1, of `size` pages where `sources[i]` links to `targets[i]`.

    A page's rank is (1 - d) / size + d × the sum of rank / outgoing links over the pages that link to it, where d is
    `DAMPING`. A link counts once, and a self link not at all. A page with no links passes its rank to every page.
    """
    distinct_links = np.unique((sources.astype(np.int64) * size + targets)[sources != targets])
    sources, targets = np.divmod(distinct_links, size)
    outgoing = np.bincount(sources, minlength=size)
    ranks = np.full(size, 1 / size)
    for _ in range(_MOST_ROUNDS):
        previous = ranks
        passed = DAMPING * np.bincount(targets, previous[sources] / outgoing[sources], size)
        ranks = passed + (1 - passed.sum()) / size
        if np.abs(ranks - previous).sum() < _TOLERANCE:
            break
    return ranks


def pagerank_prior(collection: Collection, links: Links | None) -> Array:
    """Return r / (r + 1) for each document, where r is its PageRank over the mean. So an average one has ½.

    With no `links`, those in the metadata column `COLUMN` are used.
    """
    if links is not None:
        ranks = _document_ranks(collection, links)
    elif COLUMN in column_names(collection.index):
        cache = collection.index.cached(
            "pagerank", lambda: {"ranks": _document_ranks(collection, _stored_links(collection))}
        )
        ranks = cache["ranks"]
    else:
        raise InputError(f"PageRank needs links: a column {COLUMN!r} that lists ids, or a table given with --links.")
    prior: Array = ranks / (ranks + 1 / collection.size)
    return prior


def _stored_links(collection: Collection) -> Iterator[tuple[str, str]]:
    for segment in collection.segments:
        column = column_of(segment, COLUMN)
        ids = list(segment.ids)
        is_live = segment.live_mask[column.owners]
        for document, code in zip(column.owners[is_live].tolist(), column.codes[is_live].tolist(), strict=True):
            yield ids[document], str(column.values[code])


def _document_ranks(collection: Collection, links: Iterable[tuple[str, str]]) -> Array:
    """Return each document's PageRank. Links with an unknown id are left out, with a note."""
    numbers = collection.numbers
    links = list(links)
    known = np.array(
        [(numbers[source], numbers[target]) for source, target in links if source in numbers and target in numbers], int
    ).reshape(-1, 2)
    if len(known) < len(links):
        unknown_ids = dict.fromkeys(id_ for link in links for id_ in link if id_ not in numbers)
        examples = some(list(unknown_ids), 3)
        if not len(known):
            raise InputError(f"No link joins two documents of the store. These are not ids: {examples}.")
        note(f"PageRank leaves out {len(links) - len(known):,} of {len(links):,} links, for unknown ids: {examples}.")
    return pagerank(known[:, 0], known[:, 1], collection.size)
