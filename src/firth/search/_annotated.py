"""Cutting a query up as an annotator cut the text, by the evidence of the index."""

import numpy as np

from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.text._characters import is_unspaced
from firth.text._fold import fold
from firth.text._scan import FIELD

_MARKS_BUT_STOP = "\"'“”‘’«»,;:!?()[]"
_MARKS = _MARKS_BUT_STOP + "."
# The most tokens of a script without spaces that are tried as one word.
_LONGEST_WORD = 8


def units_of(index: Index, chunk: str) -> list[tuple[str, ...]] | None:
    """Return the words of some text without spaces, each in a tuple, with a contraction's words in the same one.

    None means that the index knows no better than the tokeniser.
    """
    # C++ or U.S. may have been left whole.
    for word in (chunk, chunk.rstrip(_MARKS_BUT_STOP), chunk.strip(_MARKS)):
        if not word:
            continue
        if _is_known(index, word):
            return [(word,)]
        for segment in index.segments:
            contracted = _contractions(segment, index.language).get(fold(word, index.language))
            if contracted:
                return [contracted]
    if index.tokeniser.method == "segmenter" or not any(map(is_unspaced, chunk)):
        return None
    return [(word,) for word in _longest_known_words(index, chunk)]


def _is_known(index: Index, word: str) -> bool:
    key = fold(word, index.language)
    return any(segment.keys.equal_to(key) for segment in index.segments)


def _longest_known_words(index: Index, chunk: str) -> list[str]:
    """Cut the text from the left, each time taking the longest run of tokens that the index has as one word."""
    tokens = [token for token, _ in index.tokeniser.split(chunk)]
    words = []
    while tokens:
        length = min(len(tokens), _LONGEST_WORD)
        while length > 1 and not _is_known(index, "".join(tokens[:length])):
            length -= 1
        words.append("".join(tokens[:length]))
        del tokens[:length]
    return words


def _contractions(segment: Segment, language: str) -> dict[str, tuple[str, ...]]:
    """Return each folded spelling that was made into two words, such as don't or the German im, with those words."""
    return segment.pack.memo.get("contractions", lambda: _find_contractions(segment, language))


def _find_contractions(segment: Segment, language: str) -> dict[str, tuple[str, ...]]:
    tokens = segment.tokens[:]
    starts = segment.arrays["starts"][:]
    lengths = segment.arrays["lengths"][:]
    # The second word of a contraction touches or overlaps the first. A run of three or more is something else.
    seconds = np.flatnonzero((starts[1:] <= starts[:-1] + lengths[:-1]) & (segment.breaks[1:] < FIELD)) + 1
    is_only_pair = (np.diff(seconds, prepend=-1) > 1) & (np.diff(seconds, append=len(tokens) + 1) > 1)
    seconds = seconds[is_only_pair]

    kinds = np.column_stack([tokens[seconds - 1], tokens[seconds], lengths[seconds]])
    _, first_of_each_kind = np.unique(kinds, axis=0, return_index=True)
    contractions: dict[str, tuple[str, ...]] = {}
    for second in seconds[first_of_each_kind].tolist():
        start = int(starts[second - 1])
        end = int(starts[second]) + int(lengths[second])
        spelling = fold(str(segment.text[start:end], "utf-8"), language)
        contractions[spelling] = (segment.forms[int(tokens[second - 1])], segment.forms[int(tokens[second])])
    return contractions
