"""Checking that a segment's arrays agree with one another."""

from collections.abc import Iterator

import numpy as np

from firth._base._arrays import Array
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.store._pack import damaged

# These have one value for each token, as the layers do.
_TOKEN_ARRAYS = ("starts", "lengths", "breaks", "postings", "heads")


def check_index(index: Index) -> None:
    """Raise `StoreError` if a segment breaks a rule of the format, or if two live documents share an id."""
    for segment in index.segments:
        for rule, holds in _rules(segment):
            if not holds:
                raise damaged(segment.pack.path, f"breaks the rule that {rule}")
    seen: set[str] = set()
    for id_, (segment_number, _) in index.places():
        if id_ in seen:
            raise damaged(index.segments[segment_number].pack.path, f"repeats the id {id_}")
        seen.add(id_)


def _rules(segment: Segment) -> Iterator[tuple[str, bool]]:
    """Yield each rule and whether it holds, in an order such that each test may rely on those before it."""
    arrays = {name: array[:] for name, array in segment.arrays.items()}
    tokens = arrays["tokens"]
    passage_count = len(arrays["passage_fields"])

    for name, runs, end in [
        ("document_passages", len(segment.ids), passage_count),
        ("passage_bytes", passage_count, len(segment.text)),
        ("passage_tokens", passage_count, len(tokens)),
        ("posting_offsets", len(segment.forms), len(tokens)),
    ]:
        yield f"{name} rise from 0 to {end}", _are_offsets(arrays[name], runs, end)

    token_arrays = [array for name, array in arrays.items() if name in _TOKEN_ARRAYS or "layer." in name]
    yield "every token has one value in each array", all(len(array) == len(tokens) for array in token_arrays)
    yield "every document has metadata", len(segment.metadata) == len(segment.live_mask) == len(segment.ids)

    keys = list(segment.keys)
    yield "forms are sorted by key", len(keys) == len(segment.forms) and keys == sorted(keys)

    yield "postings point at tokens", _are_below(arrays["postings"], len(tokens))
    posting_forms = np.repeat(np.arange(len(keys)), np.diff(arrays["posting_offsets"]))
    yield "postings agree with tokens", np.array_equal(tokens[arrays["postings"]], posting_forms)

    passage_ends = np.repeat(arrays["passage_bytes"][1:], np.diff(arrays["passage_tokens"]))
    yield "tokens lie in their passages", bool((arrays["starts"] + arrays["lengths"] <= passage_ends).all())

    for name in segment.layer_names:
        layer = segment.layer(name)
        yield f"the layer {name} has its values", _are_below(layer.ids, len(layer.values))
    if "heads" in arrays:
        yield "heads are tokens", _are_below(arrays["heads"] + np.arange(len(tokens)), len(tokens))


def _are_offsets(offsets: Array, runs: int, end: int) -> bool:
    """Return whether `offsets` cut the range from 0 to `end` into so many `runs`."""
    if len(offsets) != runs + 1 or offsets[0] != 0 or offsets[-1] != end:
        return False
    return bool((np.diff(offsets) >= 0).all())


def _are_below(ids: Array, limit: int) -> bool:
    return bool(((ids >= 0) & (ids < limit)).all())
