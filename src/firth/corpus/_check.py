"""Checking that a segment's arrays agree with one another."""

from collections.abc import Iterator

import numpy as np

from firth._base._arrays import Array
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.store._pack import damaged


def check_index(index: Index) -> None:
    seen: set[str] = set()
    for segment in index.segments:
        for claim, holds in _claims(segment):
            if not holds:
                raise damaged(segment.pack.path, f"breaks the rule that {claim}")
    for id_, (number, _) in index.places():
        if id_ in seen:
            raise damaged(index.segments[number].pack.path, f"repeats the id {id_}")
        seen.add(id_)


def _claims(segment: Segment) -> Iterator[tuple[str, bool]]:
    """In an order such that each may rely on those before it."""
    arrays = {name: array[:] for name, array in segment.arrays.items()}
    tokens, passages = arrays["tokens"], len(arrays["passage_fields"])
    for name, count, end in [
        ("document_passages", len(segment.ids), passages),
        ("passage_bytes", passages, len(segment.text)),
        ("passage_tokens", passages, len(tokens)),
        ("posting_offsets", len(segment.forms), len(tokens)),
    ]:
        offsets = arrays[name]
        is_whole = len(offsets) == count + 1 and offsets[0] == 0 and offsets[-1] == end
        yield f"{name} rise from 0 to {end}", is_whole and bool((np.diff(offsets) >= 0).all())
    parallel = [n for n in arrays if n in ("starts", "lengths", "breaks", "postings", "heads") or "layer." in n]
    yield "every token has one value in each array", all(len(arrays[n]) == len(tokens) for n in parallel)
    yield "every document has metadata", len(segment.metadata) == len(segment.live_mask) == len(segment.ids)
    keys = list(segment.keys)
    yield "forms are sorted by key", len(keys) == len(segment.forms) and keys == sorted(keys)
    yield "postings point at tokens", _below(arrays["postings"], len(tokens))
    forms = np.repeat(np.arange(len(keys)), np.diff(arrays["posting_offsets"]))
    yield "postings agree with tokens", np.array_equal(tokens[arrays["postings"]], forms)
    limits = np.repeat(arrays["passage_bytes"][1:], np.diff(arrays["passage_tokens"]))
    yield "tokens lie in their passages", bool((arrays["starts"] + arrays["lengths"] <= limits).all())
    for name in segment.layer_names:
        layer = segment.layer(name)
        yield f"the layer {name} has its values", _below(layer.ids, len(layer.values))
    if "heads" in arrays:
        yield "heads are tokens", _below(arrays["heads"] + np.arange(len(tokens)), len(tokens))


def _below(ids: Array, limit: int) -> bool:
    return bool(((ids >= 0) & (ids < limit)).all())
