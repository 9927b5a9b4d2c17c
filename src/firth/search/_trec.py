"""Hits as a TREC run, the format that evaluation tools read."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from firth._base._report import note
from firth.search._hits import Ranked

_SPACE = re.compile(r"\s")


def trec_lines(hits: Iterable[Ranked]) -> Iterator[str]:
    """Yield a line for each hit: its query, `Q0`, its id, rank and score, and `firth` as the name of the run.

    Spaces part the fields, so any in a query's name or an id are percent-encoded, with a note.
    """
    is_noted = False
    for hit in hits:
        query = hit.query
        id_ = hit.id
        if _SPACE.search(query + id_):
            query = _with_spaces_encoded(query)
            id_ = _with_spaces_encoded(id_)
            if not is_noted:
                note("A TREC run cannot have spaces in its ids, so they are written as %20.")
                is_noted = True
        yield f"{query} Q0 {id_} {hit.rank} {hit.score!r} firth\n"


def _with_spaces_encoded(name: str) -> str:
    return _SPACE.sub(lambda match: quote(match[0]), name)
