"""The stretch of a document that shows best why it was found."""

import math
from collections.abc import Sequence
from operator import add

import numpy as np

from firth._base._arrays import Array
from firth.corpus._lines import one_line
from firth.corpus._segment import Segment
from firth.search._documents import passages_of
from firth.search._matching import MatchedClause, Matcher
from firth.text._scan import SENTENCE

_TOKENS, _LEAD = 32, 8
_MOST_BYTES = 600

Highlights = list[tuple[int, int]]


def snippet(
    matcher: Matcher, clauses: Sequence[MatchedClause], document: int, title: str | None, only: str | None = None
) -> tuple[str, Highlights]:
    """The text, and the start and end in characters of each matching run. The `title` field serves only alone."""
    collection = matcher.collection
    part, passages = passages_of(collection, document)
    segment, postings, best = collection.segments[part], collection.postings[part], None
    held = [clause for clause in clauses if _holds(clause.documents, document)]
    for field, passage in passages.items():
        tokens = slice(*segment.arrays["passage_tokens"][passage : passage + 2].tolist())
        if tokens.start == tokens.stop or only not in (None, field):
            continue
        own = [c for c in held if c.text.field == field or (c.text.field is None and collection.weights[field])]
        terms = postings.terms[postings.term_of_form[segment.tokens[tokens]]]
        found = [
            np.unique(matcher.finder.occurrences(clause.text, part, tokens)[0])
            if clause.text.term is None
            else (terms == np.uint64(clause.text.term)).nonzero()[0] + tokens.start
            for clause in own
        ]
        worth = [clause.boost * math.log1p(collection.size / len(clause.documents)) for clause in own]
        marked = np.unique(np.concatenate([np.empty(0, np.int64), *found]))
        cover = sum(
            w * (f.searchsorted(marked + _TOKENS - _LEAD) > f.searchsorted(marked))
            for w, f in zip(worth, found, strict=True)
        )
        merit = (field != title, float(np.max(cover, initial=0)))
        if best is None or merit > best[0]:
            best = merit, passage, tokens, marked, int(marked[np.argmax(cover)]) if len(marked) else tokens.start
    return _cut(segment, *best[1:]) if best else ("", [])


def _holds(documents: Array, document: int) -> bool:
    at = documents.searchsorted(np.int32(document))
    return bool(at < len(documents) and documents[at] == document)


def _cut(segment: Segment, passage: int, tokens: slice, marked: Array, anchor: int) -> tuple[str, Highlights]:
    earliest = max(tokens.start, min(anchor - _LEAD, tokens.stop - _TOKENS))
    openings = np.flatnonzero(segment.breaks[earliest : anchor + 1] >= SENTENCE)
    first = earliest + int(openings[0]) if len(openings) else earliest
    window = slice(first, min(first + _TOKENS, tokens.stop))
    starts = segment.arrays["starts"][window].tolist()
    ends = list(map(add, starts, segment.arrays["lengths"][window].tolist()))
    low, high = segment.arrays["passage_bytes"][passage : passage + 2].tolist()
    # Long runs of punctuation, or very long words, must not flood the page.
    lead = starts[anchor - first] - _MOST_BYTES // 2
    start = max(low if first == tokens.start else starts[0], lead)
    end = min(high if window.stop == tokens.stop else ends[-1], start + _MOST_BYTES)
    stretch = segment.text[start:end].tobytes()

    def text(a: int, b: int) -> str:
        return one_line(str(stretch[a - start : b - start], "utf-8", "ignore"))

    shown, at, highlights = "…" * (start > low and not len(openings)), start, Highlights()
    for token in (marked[(marked >= first) & (marked < window.stop)] - first).tolist():
        if at <= starts[token] < end:
            shown = (shown + text(at, starts[token])).lstrip()
            opening = highlights.pop()[0] if highlights and not shown[highlights[-1][1] :].strip(" -") else len(shown)
            shown += text(starts[token], at := min(ends[token], end))
            highlights.append((opening, len(shown)))
    return (shown + text(at, end)).strip() + "…" * (end < high), highlights
