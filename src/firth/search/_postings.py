"""How often each term occurs in each passage of a segment."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.corpus._analyser import Analyser, places_in
from firth.corpus._segment import Segment


@dataclass(frozen=True)
class Postings:
    """`terms` are sorted. Term `i` has the part of `passages` and `counts` from `offsets[i]` to `offsets[i + 1]`."""

    terms: Array
    term_of_form: Array
    offsets: Array
    passages: Array
    counts: Array

    @classmethod
    def of(cls, segment: Segment, analyser: Analyser) -> "Postings":
        return cls(**segment.cached(("postings", analyser.settings), lambda: _derived(segment, analyser)))

    def spans(self, terms: Array) -> tuple[Array, Array]:
        """Where each term's postings start, and how many they are."""
        places, is_known = places_in(self.terms, terms)
        starts = self.offsets[places]
        return starts, self.offsets[places + is_known] - starts

    def forms(self, term: int) -> Array:
        (place,), (is_known,) = places_in(self.terms, np.array([term], np.uint64))
        return np.flatnonzero(self.term_of_form == int(place)) if is_known else np.empty(0, np.int64)


def _derived(segment: Segment, analyser: Analyser) -> dict[str, Array]:
    terms, term_of_form = np.unique(analyser.terms_in(segment), return_inverse=True)
    lengths = np.diff(segment.arrays["passage_tokens"][:])
    cells = (term_of_form.astype(np.int64) << 32).take(segment.tokens[:])
    cells |= np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    cells.sort()
    is_edge = np.ones(len(cells) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    cells = cells[edges[:-1]]
    return {
        "terms": terms,
        "term_of_form": term_of_form.astype(np.int32),
        "offsets": cells.searchsorted(np.arange(len(terms) + 1, dtype=np.int64) << 32),
        "passages": cells.astype(np.int32),
        "counts": np.diff(edges).astype(np.float32),
    }
