"""The stretch of a document that shows best why it was found."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth.corpus._lines import one_line
from firth.corpus._segment import Segment
from firth.search._documents import title_field
from firth.search._matching import MatchedClause, Matcher
from firth.text._scan import SENTENCE

# A snippet has up to so many tokens, and usually so many of them come before its anchor.
_TOKENS = 32
_LEADING_TOKENS = 8
# Long runs of punctuation, or very long words, must not flood the page.
_MOST_BYTES = 600

# The start and end, in characters, of each run of matching words.
Highlights = list[tuple[int, int]]


class _MarkedPassage(NamedTuple):
    """A passage, with its `tokens` and the sorted positions that are `marked` as matches.

    The `anchor` is the match from which a snippet would cover most, and `cover` is the worth of the clauses it covers.
    """

    passage: int
    tokens: slice
    marked: Array
    anchor: int
    cover: float


def snippet(
    matcher: Matcher, clauses: Sequence[MatchedClause], document: int, only_field: str | None = None
) -> tuple[str, Highlights]:
    """Return the stretch of the document that covers most of the clauses, rare ones first, and its highlights.

    The title is shown anyway, so it serves only if no other field has words.
    """
    collection = matcher.collection
    segment_number, number_there = collection.place(document)
    segment = collection.segments[segment_number]
    title = title_field(collection)
    present = [clause for clause in clauses if _holds(clause.documents, document)]
    best = None
    best_merit = None
    for field, passage in segment.passages_of(number_there).items():
        if only_field is not None and field != only_field:
            continue
        first, stop = segment.arrays["passage_tokens"][passage : passage + 2].tolist()
        if first == stop:
            continue
        sought = [
            clause
            for clause in present
            if clause.text.field == field or (clause.text.field is None and collection.weights[field])
        ]
        candidate = _marked_passage(matcher, sought, segment_number, passage, slice(first, stop))
        merit = (field != title, candidate.cover)
        if best_merit is None or merit > best_merit:
            best = candidate
            best_merit = merit
    return _cut(segment, best) if best else ("", [])


def _holds(documents: Array, document: int) -> bool:
    # A Python int would make NumPy widen the whole array.
    place = documents.searchsorted(np.int32(document))
    return bool(place < len(documents) and documents[place] == document)


def _marked_passage(
    matcher: Matcher, clauses: list[MatchedClause], segment_number: int, passage: int, tokens: slice
) -> _MarkedPassage:
    collection = matcher.collection
    postings = collection.postings[segment_number]
    terms = postings.terms[postings.term_of_form[collection.segments[segment_number].tokens[tokens]]]
    positions_by_clause = []
    for clause in clauses:
        term = clause.text.term
        if term is None:
            positions, _ = matcher.finder.occurrences(clause.text, segment_number, tokens)
            positions_by_clause.append(np.unique(positions))
        else:
            positions_by_clause.append((terms == np.uint64(term)).nonzero()[0] + tokens.start)
    marked = np.unique(np.concatenate([np.empty(0, np.int64), *positions_by_clause]))
    if not len(marked):
        return _MarkedPassage(passage, tokens, marked, anchor=tokens.start, cover=0.0)

    # With each match as the anchor, sum the worth of the clauses that occur from there to the snippet's end.
    snippet_ends = marked + (_TOKENS - _LEADING_TOKENS)
    cover = np.zeros(len(marked))
    for clause, positions in zip(clauses, positions_by_clause, strict=True):
        worth = clause.boost * math.log1p(collection.size / len(clause.documents))
        cover += worth * (positions.searchsorted(snippet_ends) > positions.searchsorted(marked))
    best = cover.argmax()
    return _MarkedPassage(passage, tokens, marked, anchor=int(marked[best]), cover=float(cover[best]))


def _cut(segment: Segment, marked_passage: _MarkedPassage) -> tuple[str, Highlights]:
    """Return the text around the anchor, from the start of a sentence if one is near, and its highlights."""
    passage, tokens, marked, anchor, _ = marked_passage

    # Choose the tokens.
    earliest = max(tokens.start, min(anchor - _LEADING_TOKENS, tokens.stop - _TOKENS))
    sentence_starts = np.flatnonzero(segment.breaks[earliest : anchor + 1] >= SENTENCE)
    starts_sentence = len(sentence_starts) > 0
    first = earliest + int(sentence_starts[0]) if starts_sentence else earliest
    stop = min(first + _TOKENS, tokens.stop)
    starts = segment.arrays["starts"][first:stop].tolist()
    lengths = segment.arrays["lengths"][first:stop].tolist()

    # Choose the bytes. At either end of the passage, its punctuation is shown too.
    passage_start, passage_end = segment.arrays["passage_bytes"][passage : passage + 2].tolist()
    start = passage_start if first == tokens.start else starts[0]
    start = max(start, starts[anchor - first] - _MOST_BYTES // 2)
    end = passage_end if stop == tokens.stop else starts[-1] + lengths[-1]
    end = min(end, start + _MOST_BYTES)

    shown_matches = (marked[(marked >= first) & (marked < stop)] - first).tolist()
    match_bytes = [(starts[token] - start, starts[token] + lengths[token] - start) for token in shown_matches]
    opening = "…" if start > passage_start and not starts_sentence else ""
    text, highlights = _highlighted(opening, segment.text[start:end].tobytes(), match_bytes)
    if end < passage_end:
        text += "…"
    return text, highlights


def _highlighted(opening: str, stretch: bytes, match_bytes: list[tuple[int, int]]) -> tuple[str, Highlights]:
    """Return the `opening` and then the stretch on one line, and where the matches, given in bytes, stand in that.

    Matches with only spaces or hyphens between them become one highlight.
    """

    def decoded(start: int, end: int) -> str:
        return one_line(str(stretch[start:end], "utf-8", "ignore"))

    text = opening
    highlights: Highlights = []
    done = 0
    for start, end in match_bytes:
        # The two words of a contraction may share their bytes.
        if not done <= start < len(stretch):
            continue
        text = (text + decoded(done, start)).lstrip()
        highlight_start = len(text)
        if highlights:
            previous_start, previous_end = highlights[-1]
            if not text[previous_end:].strip(" -"):
                highlights.pop()
                highlight_start = previous_start
        done = min(end, len(stretch))
        text += decoded(start, done)
        highlights.append((highlight_start, len(text)))
    return (text + decoded(done, len(stretch))).strip(), highlights
