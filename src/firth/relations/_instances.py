"""Patterns between content words, in plain text or in parses, each known by a 64-bit code."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from firth._base._arrays import Array
from firth.contexts.pairs._meetings import Frame, in_parses
from firth.contexts.pairs._members import Locator
from firth.contexts.pairs._search import Occurrences, coded, mixed
from firth.corpus._analyser import Analyser
from firth.corpus._segment import Segment
from firth.text._scan import PUNCTUATION

# `left` and `right` are content words. From the token `place`, the pattern is over in `gap` tokens, and the text in
# `length`. An `article` may follow the pattern.
INSTANCE = np.dtype(
    [
        ("code", "u8"),
        ("left", "u2"),
        ("right", "u2"),
        ("place", "i8"),
        ("gap", "u1"),
        ("length", "u1"),
        ("article", "?"),
    ]
)

# This glue is no part of a pattern.
ARTICLES = {"en": "a an the this these its his her their some"}
_COPULAS = {"en": "is are was were be been being"}
_OTHER_GLUE = {"en": "has have had also often which that who can may will would could usually sometimes"}
_PARTICIPLE = ("ed", "en", "wn")
_LONGEST = 3


class Wordings:
    """Up to three words between two content words, with no punctuation or hyphen. One must be a content word.

    A copula before them tells "was given" from "has given", and "is part of" from "western part of". It adds nothing to
    a passive that ends in a function word, such as "used in" or "made by".
    """

    def __init__(self, locator: Locator) -> None:
        self._locator, self._exact = locator, Analyser(language := locator.index.language, "word")
        lists = (words.get(language, "").split() for words in (ARTICLES, _COPULAS, _OTHER_GLUE))
        self._articles, self._copulas, others = map(self._exact.terms, lists)
        self._glue = np.concatenate([self._articles, self._copulas, others])

    def code(self, typed: str) -> Array:
        words = [] if "*" in typed else [word for word, _ in self._locator.index.tokeniser.split(typed)]
        is_kept = ~np.isin(exact := self._exact.terms(words), self._glue)
        lead, kept = exact[: np.append(is_kept, True).argmax()], list(compress(words, is_kept))
        has_copula = np.isin(lead[~np.isin(lead, self._articles)][-1:], self._copulas).any()
        is_closed = kept and not self._locator.content_words_in(kept[-1])
        is_passive = is_closed and (kept[0].lower().endswith(_PARTICIPLE) or kept[-1].lower() == "by")
        code = np.array([has_copula and not is_passive], np.uint64)
        for term in self._locator.analyser.terms(kept):
            code = mixed(code, term)
        return code

    def instances(self, segment: Segment) -> Iterator[Array]:
        locator, tokens = self._locator, segment.tokens[:]
        words = Locator.of(locator.index, "word").terms(segment)
        is_glue, is_article, is_copula = (np.isin(words, own) for own in (self._glue, self._articles, self._copulas))
        # The other arrays have a value for each of these places.
        places = segment.live_among(np.flatnonzero(~is_glue[tokens]))
        numbers, terms = locator.content_numbers(segment)[tokens[places]], locator.terms(segment)[tokens[places]]
        is_hyphenated = segment.text[:][segment.arrays["starts"][:].astype(np.int64) - 1] == ord("-")
        clauses = np.cumsum((segment.breaks[:] >= PUNCTUATION) | is_hyphenated, dtype=np.int32)[places]
        has_article = is_article[tokens[places - 1]]
        has_copula = is_copula[tokens[places - 1 - has_article]]
        is_participle, is_by = _ending(segment, _PARTICIPLE)[tokens[places]], terms == locator.analyser.terms(["by"])
        heads, starts = self._heads(segment, places, numbers >= 0, clauses), np.flatnonzero(numbers >= 0)
        # A row of codes with no copula, and one with.
        codes, is_named = np.array([[0], [1]], np.uint64).repeat(len(starts), axis=1), np.zeros(len(starts), bool)
        for size in range(1, _LONGEST + 1):
            ends = starts + size + 1
            kept = (ends < len(places)) & (clauses.take(ends, mode="clip") == clauses[starts])
            starts, ends = starts[kept], ends[kept]
            codes, is_named = mixed(codes[:, kept], terms[ends - 1]), is_named[kept] | (numbers[ends - 1] >= 0)
            own = np.flatnonzero(is_named & (numbers[ends] >= 0))
            first, last = starts[own], ends[own]
            is_passive = (numbers[last - 1] < 0) & (is_participle[first + 1] | is_by[last - 1])
            chosen = codes[(has_copula[first + 1] & ~is_passive).astype(np.int64), own]
            spans = (np.minimum(places[end] - places[first], 255) for end in (last, heads[last]))
            yield _instances(chosen, numbers[first], numbers[heads[last]], places[first], *spans, has_article[last])

    def _heads(self, segment: Segment, places: Array, is_content: Array, clauses: Array) -> Array:
        """For each of the places, the last of a short run of words, which heads an English noun phrase."""
        heads = np.arange(len(places))
        if self._locator.index.language == "en":
            joins = is_content & ~_ending(segment, ("ed", "ing", "ly"))[segment.tokens[:][places]]
            goes_on = np.append(joins[1:] & (np.diff(places) == 1) & (np.diff(clauses) == 0), False)
            for _ in range(2):
                heads += goes_on[heads]
        return heads


def path_instances(locator: Locator, segment: Segment, labels: dict[int, str]) -> Iterator[Array]:
    """Paths between two arguments of one head. Each new one's label is added to `labels`."""
    for meetings in in_parses(locator.content_mentions(segment), None):
        if _is_between_arguments(meetings.frame):
            codes = coded(meetings, locator.lemma_terms(segment, meetings.words), [True])
            named = Occurrences(codes, codes, [(meetings, (True,))])
            for code, first in zip(*(a.tolist() for a in np.unique(codes, return_index=True)), strict=True):
                labels.setdefault(code, named.label(first))
            lengths = np.minimum(meetings.last - meetings.first, 255)
            yield _instances(codes, meetings.left, meetings.right, meetings.first, lengths, lengths)


def _instances(*columns: Array) -> Array:
    instances = np.zeros(len(columns[0]), INSTANCE)
    for name, column in zip(INSTANCE.names or (), columns, strict=False):
        instances[name] = column
    return instances


def _ending(segment: Segment, endings: tuple[str, ...]) -> Array:
    """For each form."""
    return np.array([key.endswith(endings) for key in segment.keys], bool)


def _is_between_arguments(frame: Frame) -> bool:
    relations = [part.strip("<>") for part in frame if part]
    return len(relations) > 1 and all(r in ("nsubj", "obj", "iobj", "poss") or r.startswith("prep_") for r in relations)
