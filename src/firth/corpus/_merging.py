"""Keeping an index's segments few, and mostly live, as documents come and go."""

from firth.corpus._batch import DocumentBatch
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.store._transaction import Transaction

# Many small additions would slow every look-up, so this many small segments are merged into one.
SMALL_SEGMENTS = 8


def tidied_segments(index: Index, most_bytes: int, change: Transaction) -> tuple[Segment, ...]:
    """Return segments that hold the same live documents in the same order, writing any new ones to `change`.

    Empty segments are dropped, and those that are mostly removed are written again. A long run of small ones, with up
    to `most_bytes` of text in all, is merged.
    """

    def rewritten(segments: list[Segment]) -> Segment:
        batch = DocumentBatch.joining([DocumentBatch.of(segment) for segment in segments])
        arrays, details = batch.packed(index.language)
        return Segment(change.write("segment", arrays, details))

    tidied = []
    for run in _runs([segment for segment in index.segments if segment.document_count], most_bytes):
        if len(run) >= SMALL_SEGMENTS:
            tidied.append(rewritten(run))
            continue
        for segment in run:
            is_mostly_removed = 2 * segment.token_count < len(segment.tokens)
            tidied.append(rewritten([segment]) if is_mostly_removed else segment)
    return tuple(tidied)


def _runs(segments: list[Segment], most_bytes: int) -> list[list[Segment]]:
    """Cut the segments into runs of up to `most_bytes` of text. It starts from the end, where the small ones gather."""
    runs: list[list[Segment]] = []
    run_bytes = 0
    for segment in reversed(segments):
        run_bytes += len(segment.text)
        if not runs or run_bytes > most_bytes:
            runs.append([])
            run_bytes = len(segment.text)
        runs[-1].insert(0, segment)
    return runs[::-1]
