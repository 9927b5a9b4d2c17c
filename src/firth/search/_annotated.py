"""Cutting a query up as an annotator cut the text, by the evidence of the index."""

import numpy as np

from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.text._characters import is_unspaced
from firth.text._fold import fold
from firth.text._scan import FIELD

_EDGES = "\"'“”‘’«».,;:!?()[]"
_LONGEST_WORD = 8


def units_of(index: Index, chunk: str) -> list[tuple[str, ...]] | None:
    """The words of some text without spaces, with a contraction's together. None leaves it to the tokeniser."""

    def is_known(word: str) -> bool:
        return any(segment.keys.equal_to(fold(word, index.language)) for segment in index.segments)

    # C++ or U.S. may have been left whole.
    for word in filter(None, (chunk, chunk.rstrip(_EDGES.replace(".", "")), chunk.strip(_EDGES))):
        if is_known(word):
            return [(word,)]
        for segment in index.segments:
            if parts := _contractions(segment, index.language).get(fold(word, index.language)):
                return [parts]
    if index.tokeniser.method == "segmenter" or not any(map(is_unspaced, chunk)):
        return None
    pieces, units = [word for word, _ in index.tokeniser.split(chunk)], list[tuple[str, ...]]()
    while pieces:
        size = next((n for n in range(min(len(pieces), _LONGEST_WORD), 1, -1) if is_known("".join(pieces[:n]))), 1)
        units.append(("".join(pieces[:size]),))
        del pieces[:size]
    return units


def _contractions(segment: Segment, language: str) -> dict[str, tuple[str, ...]]:
    """Each spelling that was made into two words, such as don't or the German im."""

    def find() -> dict[str, tuple[str, ...]]:
        tokens, starts, lengths = segment.tokens[:], segment.arrays["starts"][:], segment.arrays["lengths"][:]
        seconds = np.flatnonzero((starts[1:] <= starts[:-1] + lengths[:-1]) & (segment.breaks[1:] < FIELD)) + 1
        seconds = seconds[(np.diff(seconds, prepend=-1) > 1) & (np.diff(seconds, append=len(tokens) + 1) > 1)]
        kinds = np.column_stack([tokens[seconds - 1], tokens[seconds], lengths[seconds]])
        found: dict[str, tuple[str, ...]] = {}
        for at in seconds[np.unique(kinds, axis=0, return_index=True)[1]].tolist():
            spelling = str(segment.text[int(starts[at - 1]) : int(starts[at]) + int(lengths[at])], "utf-8")
            found[fold(spelling, language)] = segment.forms[int(tokens[at - 1])], segment.forms[int(tokens[at])]
        return found

    return segment.pack.memo.get("contractions", find)
