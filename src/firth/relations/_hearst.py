"""Hearst's patterns, and their like for parts and causes: phrases that state a relation outright."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from firth._base._errors import InputError
from firth.contexts.pairs._members import Locator
from firth.corpus._segment import Segment
from firth.relations._rules import between_slots
from firth.text._scan import PUNCTUATION, SENTENCE, SPACE

# X is the kind, the part or the effect. A list may stand in its place.
PATTERNS = {
    "kinds": [
        "Y such as X",
        "Y including X",
        "Y especially X",
        "Y notably X",
        "X and other Y",
        "X or other Y",
        "X is a kind of Y",
        "X is a type of Y",
        "X is a form of Y",
        "X is a species of Y",
        "X are a type of Y",
    ],
    "parts": [
        "X is part of Y",
        "X is a part of Y",
        "X are part of Y",
        "X is a component of Y",
        "X are components of Y",
        "Y consists of X",
        "Y consist of X",
        "Y consisting of X",
        "Y is composed of X",
        "Y are composed of X",
        "Y composed of X",
        "Y is made up of X",
        "Y made up of X",
        "Y comprises X",
        "Y contains X",
        "Y contain X",
    ],
    "causes": [
        "Y causes X",
        "Y can cause X",
        "Y may cause X",
        "X is caused by Y",
        "X are caused by Y",
        "X caused by Y",
        "Y leads to X",
        "Y can lead to X",
        "Y may lead to X",
        "Y results in X",
        "Y can result in X",
        "X results from Y",
        "X resulting from Y",
        "X due to Y",
    ],
}
_ARTICLES = {"a", "an", "the"}
_CONJUNCTIONS = {"and", "or"}
_NOUNS = ("NOUN", "PROPN")
_LONGEST_TERM = 3
# How many tokens from a cue a list may run.
_REACH = 24


@dataclass(frozen=True)
class Statement:
    """One place where a pattern joins two terms, which are folded words. It runs from the token `first` to `last`."""

    lower: str
    upper: str
    pattern: str
    segment: Segment
    first: int
    last: int


class _NearbyTerm(NamedTuple):
    """A term beside a cue, and the position of its token that is farthest from the cue."""

    text: str
    far_end: int


def patterns_for(relation: str, language: str, users_patterns: Sequence[str]) -> list[str]:
    """Return the user's patterns if there are any, and else the built-in ones for this relation."""
    if relation not in PATTERNS:
        raise InputError(f"The relation is one of {', '.join(PATTERNS)}, not {relation!r}.")
    if not users_patterns and language != "en":
        raise InputError('The built-in patterns are English. Give your own, as in --pattern "Y wie X".')
    return list(users_patterns or PATTERNS[relation])


def statements(locator: Locator, patterns: Sequence[str], *, plural_heads: bool) -> Iterator[Statement]:
    """Yield every two terms that the text joins by one of the patterns, whose words between X and Y are its cue.

    With `plural_heads`, a plural ends an upper term, as in *and other animals live*.
    """
    exact = Locator.of(locator.index, "word")
    cue_members = exact.members([between_slots(pattern)[0] for pattern in patterns])
    pattern_of_cue = dict(zip(cue_members, patterns, strict=True))
    distinct_patterns = list(pattern_of_cue.values())
    are_upper_first = [between_slots(pattern)[1] for pattern in distinct_patterns]
    for segment in locator.index.segments:
        finder = _TermFinder(locator, segment)
        cues = exact.mentions(segment, list(pattern_of_cue))
        # "caused by" must not count again inside "is caused by".
        is_outermost = cues.starts > np.append(-1, cues.ends)[:-1]
        for start, end, cue in np.column_stack([cues.starts, cues.ends, cues.members])[is_outermost].tolist():
            is_upper_first = are_upper_first[cue]
            before = finder.before(start, many=not is_upper_first)
            after = finder.after(end, many=is_upper_first, until_plural=plural_heads and not is_upper_first)
            for left, right in product(before, after):
                lower, upper = (right, left) if is_upper_first else (left, right)
                yield Statement(lower.text, upper.text, distinct_patterns[cue], segment, left.far_end, right.far_end)


class _TermFinder:
    """Finds the terms beside a cue. With no tags, a term is a short run of content words."""

    def __init__(self, locator: Locator, segment: Segment) -> None:
        self._keys = list(segment.keys)
        self._tokens = segment.tokens[:]
        self._breaks = segment.breaks[:]
        self._is_english = locator.index.language == "en"
        is_content_form = ~locator.is_function_word(segment) & [key[:1].isalpha() for key in self._keys]
        self._is_content = is_content_form[self._tokens]
        self._is_noun = None
        tags = segment.layer("pos") if "pos" in segment.layer_names else None
        if tags is not None and set(_NOUNS) & set(tags.values):
            self._is_noun = np.isin(tags.values, _NOUNS)[tags.ids]
            self._is_content &= np.isin(tags.values, [*_NOUNS, "ADJ"])[tags.ids]

    def _window(self, low: int, high: int) -> tuple[list[str], list[bool], list[int]]:
        """Return some words, which of them are content words, and the break before each and after the last."""
        words = [self._keys[form] for form in self._tokens[low:high].tolist()]
        return words, self._is_content[low:high].tolist(), [*self._breaks[low : high + 1].tolist(), SENTENCE]

    def _is_head(self, word: str, position: int) -> bool:
        """Return whether a term may end with this word: a noun, or else no likely participle or adverb."""
        if self._is_noun is not None:
            return bool(self._is_noun[position])
        if not self._is_english or len(word) <= 5:
            return True
        return not word.endswith(("ed", "ly")) or word.endswith(("eed", "fly", "ily"))

    def after(self, cue: int, *, many: bool, until_plural: bool) -> list[_NearbyTerm]:
        """Return the term that follows a cue's last token, or the list of terms if there may be `many`."""
        words, is_content, breaks = self._window(cue + 1, cue + 1 + _REACH)
        terms: list[_NearbyTerm] = []
        end = 0
        is_last = not many
        while end < len(words) and breaks[end] < SENTENCE:
            if terms and words[end] in _CONJUNCTIONS and not is_last:
                end += 1
                is_last = True
            if end < len(words) and words[end] in _ARTICLES:
                end += 1
            start = end
            while end < len(words) and is_content[end] and breaks[end] <= (SPACE if end > start else PUNCTUATION):
                end += 1
                if until_plural and _looks_plural(words[end - 1]):
                    break
            next_word = words[end] if end < len(words) and breaks[end] <= SPACE else None
            is_term = 0 < end - start <= _LONGEST_TERM and self._is_head(words[end - 1], cue + end)
            if not is_term or next_word == "of":
                break
            leaves_the_list = next_word is not None and next_word not in _CONJUNCTIONS
            if terms and not is_last and leaves_the_list:
                break  # After the comma, the sentence has moved on.
            text = words[end - 1] if until_plural else " ".join(words[start:end])
            terms.append(_NearbyTerm(text, cue + end))
            if is_last or leaves_the_list:
                break
        # With no conjunction, the last comma may have closed the list: dogs, including poodles, bark.
        return terms if is_last or len(terms) < 2 else terms[:-1]

    def before(self, cue: int, *, many: bool) -> list[_NearbyTerm]:
        """Return the term or terms before a cue's first token. Where a term's start is unclear, it is its last word."""
        low = max(0, cue - _REACH)
        words, is_content, breaks = self._window(low, cue)
        terms = []
        end = len(words)
        while end and breaks[end] < SENTENCE and is_content[end - 1] and self._is_head(words[end - 1], low + end - 1):
            start = end - 1
            while start and is_content[start - 1] and breaks[start] <= SPACE:
                start -= 1
            follows_a_comma = start > 0 and breaks[start] == PUNCTUATION
            follows_content = start > 0 and is_content[start - 1]
            # With no tags, the first of several content words may be a verb.
            cannot_hold_a_verb = end - start == 1 or self._is_noun is not None
            has_clear_start = follows_a_comma or (not follows_content and cannot_hold_a_verb)
            is_whole = many and end - start <= _LONGEST_TERM and has_clear_start
            terms.append(_NearbyTerm(" ".join(words[start:end]) if is_whole else words[end - 1], low + start))
            if not many or not follows_a_comma:
                break
            end = start
        return terms


def _looks_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))
