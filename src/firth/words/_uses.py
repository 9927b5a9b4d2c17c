"""A word's uses, in the corpus or in typed text, as the text on each side of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from firth._base._arrays import offsets_of
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._lines import Span, one_line
from firth.text._characters import is_unspaced
from firth.text._terms import Terms


@dataclass(frozen=True)
class Use:
    """A `word` as it was written in one place, with the text to its `left` and `right`, and its document's `id`."""

    left: str
    word: str
    right: str
    id: str = ""

    def line(self, width: int = 50) -> str:
        """Return the word with the whole words that stand within `width` characters on each side."""
        left = self.left if len(self.left) <= width else self.left[-width:].split(" ", 1)[-1]
        right = self.right if len(self.right) <= width else self.right[:width].rsplit(" ", 1)[0]
        return (left + self.word + right).strip()


def stored_uses(index: Index, word: str, *, most: int, width: int) -> tuple[list[Use], int]:
    """Return up to `most` uses, spread evenly through the corpus, and the number that there are in all.

    Each has `width` characters of text on each side.
    """
    matches_by_segment = CorpusLexicon(index, Terms()).find(word)
    offsets = offsets_of([len(matches.starts) for matches in matches_by_segment])
    frequency = int(offsets[-1])
    uses = []
    for number in np.linspace(0, frequency - 1, min(most, frequency)).astype(int).tolist():
        part = int(offsets.searchsorted(number, "right")) - 1
        matches = matches_by_segment[part]
        match = number - offsets[part]
        span = Span.of(matches.segment, int(matches.starts[match]), int(matches.ends[match]))
        uses.append(Use(span.left(width), span.match(), span.right(width), span.segment.ids[span.document]))
    return uses, frequency


def typed_uses(text: str, words: Sequence[str], *, width: int) -> Iterator[tuple[int, Use]]:
    """Yield where each use of any of the words starts in the text, and that use. Case is ignored."""
    longest_first = sorted(words, key=len, reverse=True)
    for match in regex.finditer("|".join(map(_pattern_of, longest_first)), text, regex.IGNORECASE):
        start, end = match.span()
        left = text[max(0, start - width) : start]
        right = text[end : end + width]
        yield start, Use(one_line(left), match[0], one_line(right))


def _pattern_of(word: str) -> str:
    """Return a pattern for the whole word, with any spacing and either apostrophe. *They* is not in *they're*."""
    pieces = word.replace("’", "'").split()
    body = r"\s+".join(map(regex.escape, pieces)).replace("'", "['’]")
    return body if is_unspaced(word[0]) else rf"(?<!\w['’]?){body}(?!['’]?\w)"
