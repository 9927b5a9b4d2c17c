"""Hearst's patterns, and their like for parts and causes: phrases that state a relation outright."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._errors import InputError
from firth.contexts.pairs._members import Locator
from firth.corpus._segment import Segment
from firth.relations._rules import between_slots
from firth.text._scan import PUNCTUATION, SENTENCE, SPACE

# X is the kind, the part or the effect. A list may stand in its place.
PATTERNS = {
    "kinds": "Y such as X|Y including X|Y especially X|Y notably X|X and other Y|X or other Y|X is a kind of Y"
    "|X is a type of Y|X is a form of Y|X is a species of Y|X are a type of Y",
    "parts": "X is part of Y|X is a part of Y|X are part of Y|X is a component of Y|X are components of Y"
    "|Y consists of X|Y consist of X|Y consisting of X|Y is composed of X|Y are composed of X|Y composed of X"
    "|Y is made up of X|Y made up of X|Y comprises X|Y contains X|Y contain X",
    "causes": "Y causes X|Y can cause X|Y may cause X|X is caused by Y|X are caused by Y|X caused by Y|Y leads to X"
    "|Y can lead to X|Y may lead to X|Y results in X|Y can result in X|X results from Y|X resulting from Y|X due to Y",
}
_ARTICLES = {"a", "an", "the"}
_CONJUNCTIONS = {"and", "or"}
_NOUNS = ("NOUN", "PROPN")
_LONGEST_TERM, _REACH = 3, 24


@dataclass(frozen=True)
class Statement:
    """The terms are folded words. The text runs from the token `first` to `last`."""

    lower: str
    upper: str
    pattern: str
    segment: Segment
    first: int
    last: int


def patterns_for(relation: str, language: str, own: Sequence[str]) -> list[str]:
    if relation not in PATTERNS:
        raise InputError(f"The relation is one of {', '.join(PATTERNS)}, not {relation!r}.")
    if not own and language != "en":
        raise InputError('The built-in patterns are English. Give your own, as in --pattern "Y wie X".')
    return list(own) or PATTERNS[relation].split("|")


def statements(locator: Locator, patterns: Sequence[str], *, plural_heads: bool) -> Iterator[Statement]:
    """With `plural_heads`, a plural ends an upper term, as in *and other animals live*."""
    exact, slots = Locator.of(locator.index, "word"), list(map(between_slots, patterns))
    by_member = dict(
        zip(exact.members([between for between, _ in slots]), zip(patterns, slots, strict=True), strict=True)
    )
    members = list(by_member)
    for segment in locator.index.segments:
        reader, cues = _Reader(locator, segment), exact.mentions(segment, members)
        is_longest = cues.starts > np.append(-1, cues.ends)[:-1]
        for start, end, member in zip(
            *(a[is_longest].tolist() for a in (cues.starts, cues.ends, cues.members)), strict=True
        ):
            pattern, (_, is_upper_first) = by_member[members[member]]
            before = reader.before(start, many=not is_upper_first)
            after = reader.after(end, many=is_upper_first, until_plural=plural_heads and not is_upper_first)
            for left, first in before:
                for right, last in after:
                    lower, upper = (right, left) if is_upper_first else (left, right)
                    yield Statement(lower, upper, pattern, segment, first, last)


class _Reader:
    """Finds the terms beside a cue. With no tags, a term is a short run of content words."""

    def __init__(self, locator: Locator, segment: Segment) -> None:
        self._keys, self._tokens, self._breaks = list(segment.keys), segment.tokens[:], segment.breaks[:]
        is_content = ~locator.is_function_word(segment) & [key[:1].isalpha() for key in self._keys]
        self._is_content, self._is_noun = is_content[self._tokens], None
        if "pos" in segment.layer_names and set(_NOUNS) & set((tags := segment.layer("pos")).values):
            self._is_noun = np.isin(tags.values, _NOUNS)[tags.ids]
            self._is_content &= np.isin(tags.values, [*_NOUNS, "ADJ"])[tags.ids]
        self._is_english = locator.index.language == "en"

    def _window(self, low: int, high: int) -> tuple[list[str], list[bool], list[int]]:
        """Words, which are content words, and the break before each and after the last."""
        words = [self._keys[form] for form in self._tokens[low:high].tolist()]
        return words, self._is_content[low:high].tolist(), [*self._breaks[low : high + 1].tolist(), SENTENCE]

    def _is_head(self, word: str, position: int) -> bool:
        if self._is_noun is not None:
            return bool(self._is_noun[position])
        return not (
            self._is_english
            and len(word) > 5
            and word.endswith(("ed", "ly"))
            and not word.endswith(("eed", "fly", "ily"))
        )

    def after(self, cue: int, *, many: bool, until_plural: bool) -> list[tuple[str, int]]:
        """Each term with its last position."""
        words, is_content, breaks = self._window(cue + 1, cue + 1 + _REACH)
        found: list[tuple[str, int]] = []
        at, is_last = 0, not many
        while at < len(words) and breaks[at] < SENTENCE:
            if found and words[at] in _CONJUNCTIONS and not is_last:
                at, is_last = at + 1, True
            at += at < len(words) and words[at] in _ARTICLES
            start = at
            while at < len(words) and is_content[at] and breaks[at] <= (SPACE if at > start else PUNCTUATION):
                at += 1
                if until_plural and words[at - 1].endswith("s") and not words[at - 1].endswith(("ss", "us")):
                    break
            goes_on = at < len(words) and breaks[at] <= SPACE
            if (
                not 0 < at - start <= _LONGEST_TERM
                or not self._is_head(words[at - 1], cue + at)
                or (goes_on and words[at] == "of")
            ):
                break
            if found and not is_last and goes_on and words[at] not in _CONJUNCTIONS:
                break  # After the comma, the sentence has moved on.
            found.append((words[at - 1] if until_plural else " ".join(words[start:at]), cue + at))
            if is_last or (goes_on and words[at] not in _CONJUNCTIONS):
                break
        # With no conjunction, the last comma may have closed the list: dogs, including poodles, bark.
        return found if is_last or len(found) < 2 else found[:-1]

    def before(self, cue: int, *, many: bool) -> list[tuple[str, int]]:
        """Each term with its first position. Where a term's start is unclear, it is just its last word."""
        low = max(0, cue - _REACH)
        words, is_content, breaks = self._window(low, cue)
        found: list[tuple[str, int]] = []
        end = len(words)
        while end and breaks[end] < SENTENCE and is_content[end - 1] and self._is_head(words[end - 1], low + end - 1):
            start = end - 1
            while start and is_content[start - 1] and breaks[start] <= SPACE:
                start -= 1
            is_listed = start and breaks[start] == PUNCTUATION
            is_clear = (
                many
                and end - start <= _LONGEST_TERM
                and (is_listed or not start or not is_content[start - 1])
                and (is_listed or end - start == 1 or self._is_noun is not None)
            )
            found.append((" ".join(words[start:end]) if is_clear else words[end - 1], low + start))
            if not many or not is_listed:
                break
            end = start
        return found
