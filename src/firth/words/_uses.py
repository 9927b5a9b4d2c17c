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
    left: str
    word: str
    right: str
    id: str = ""

    def line(self, width: int = 50) -> str:
        """Whole words only."""
        left = self.left if len(self.left) <= width else self.left[-width:].split(" ", 1)[-1]
        right = self.right if len(self.right) <= width else self.right[:width].rsplit(" ", 1)[0]
        return (left + self.word + right).strip()


def stored_uses(index: Index, word: str, most: int, width: int) -> tuple[list[Use], int]:
    """Some that are spread evenly through the corpus, and how many there are in all."""
    found = CorpusLexicon(index, Terms()).find(word)
    offsets, uses = offsets_of([len(matches.starts) for matches in found]), []
    for number in np.linspace(0, offsets[-1] - 1, min(most, offsets[-1])).astype(int).tolist():
        part = int(offsets.searchsorted(number, "right")) - 1
        matches, at = found[part], number - offsets[part]
        span = Span.of(matches.segment, int(matches.starts[at]), int(matches.ends[at]))
        uses.append(Use(span.left(width), span.match(), span.right(width), span.segment.ids[span.document]))
    return uses, int(offsets[-1])


def typed_uses(text: str, words: Sequence[str], width: int) -> Iterator[tuple[int, Use]]:
    """Each use of any of the words, with where it starts."""

    def pattern(word: str) -> str:
        body = r"\s+".join(map(regex.escape, word.replace("’", "'").split())).replace("'", "['’]")
        return body if is_unspaced(word[0]) else rf"(?<!\w['’]?){body}(?!['’]?\w)"

    for match in regex.finditer("|".join(map(pattern, sorted(words, key=len, reverse=True))), text, regex.IGNORECASE):
        left, right = text[max(0, match.start() - width) : match.start()], text[match.end() : match.end() + width]
        yield match.start(), Use(one_line(left), match[0], one_line(right))
