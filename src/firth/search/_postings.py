"""How often each term occurs in each passage of a segment."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.corpus._analyser import Analyser, places_in
from firth.corpus._segment import Segment


@dataclass(frozen=True)
class Postings:
    """A segment's sparse matrix of terms × passages, whichever documents are live.

    `terms` are sorted. Term `i` has the part of `passages` and `counts` from `offsets[i]` to `offsets[i + 1]`.
    `term_of_form` gives that `i` for each of the segment's forms.
    """

    terms: Array
    term_of_form: Array
    offsets: Array
    passages: Array
    counts: Array

    @classmethod
    def of(cls, segment: Segment, analyser: Analyser) -> "Postings":
        """Return the segment's postings, which are derived on first use and cached."""
        return cls(**segment.cached(("postings", analyser.settings), lambda: _derived(segment, analyser)))

    def spans(self, terms: Array) -> tuple[Array, Array]:
        """Return where each term's postings start, and how many they are. An unknown term has none."""
        places, is_known = places_in(self.terms, terms)
        starts = self.offsets[places]
        stops = self.offsets[places + is_known]
        return starts, stops - starts

    def forms(self, term: int) -> Array:
        """Return the segment's forms that have this term, in order."""
        places, is_known = places_in(self.terms, np.array([term], np.uint64))
        if not is_known[0]:
            return np.empty(0, np.int64)
        return np.flatnonzero(self.term_of_form == int(places[0]))


def _derived(segment: Segment, analyser: Analyser) -> dict[str, Array]:
    terms, term_of_form = np.unique(analyser.terms_in(segment), return_inverse=True)
    passage_lengths = np.diff(segment.arrays["passage_tokens"][:])

    # Each token becomes one number, with its term in the high 32 bits and its passage in the low.
    cells = (term_of_form.astype(np.int64) << 32).take(segment.tokens[:])
    cells |= np.repeat(np.arange(len(passage_lengths), dtype=np.int32), passage_lengths)
    cells.sort()

    # A run of equal numbers is one posting, and its length is the count.
    starts_run = np.ones(len(cells) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=starts_run[1:-1])
    run_offsets = np.flatnonzero(starts_run)
    cells = cells[run_offsets[:-1]]
    return {
        "terms": terms,
        "term_of_form": term_of_form.astype(np.int32),
        "offsets": cells.searchsorted(np.arange(len(terms) + 1, dtype=np.int64) << 32),
        "passages": cells.astype(np.int32),
        "counts": np.diff(run_offsets).astype(np.float32),
    }
