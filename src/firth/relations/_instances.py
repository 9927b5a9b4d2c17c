"""Patterns between content words, in plain text or in parses, each known by a 64-bit code."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from firth._base._arrays import Array
from firth.contexts.pairs._meetings import Frame, meetings_in_parses
from firth.contexts.pairs._members import Locator
from firth.contexts.pairs._search import Occurrences, mix_hashes, pattern_codes
from firth.corpus._analyser import Analyser
from firth.corpus._segment import Segment
from firth.text._scan import PUNCTUATION

# One use of a pattern. `left` and `right` are the numbers of the content words that fill it. It starts at the token
# `place`. The first word after the pattern is `gap` tokens on, and the right filler `length` tokens on. `article` says
# whether one follows the pattern.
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
_LONGEST_SPAN = 255
_ARGUMENTS = ("nsubj", "obj", "iobj", "poss")


class Wordings:
    """Up to three words between two content words, with no punctuation or hyphen. One must be a content word.

    A copula before them tells "was given" from "has given", and "is part of" from "western part of". It adds nothing to
    a passive that ends in a function word, such as "used in" or "made by".
    """

    def __init__(self, locator: Locator) -> None:
        language = locator.index.language
        self._locator = locator
        self._exact = Analyser(language, "word")
        self._articles = self._exact.terms(ARTICLES.get(language, "").split())
        self._copulas = self._exact.terms(_COPULAS.get(language, "").split())
        other_glue = self._exact.terms(_OTHER_GLUE.get(language, "").split())
        self._glue = np.concatenate([self._articles, self._copulas, other_glue])

    def code(self, typed: str) -> Array:
        """Return, as an array of one, the code that `instances` gives to a pattern with these words."""
        words = [] if "*" in typed else [word for word, _ in self._locator.index.tokeniser.split(typed)]
        terms = self._exact.terms(words)
        is_kept = ~np.isin(terms, self._glue)
        kept = list(compress(words, is_kept))
        leading_glue = terms[: np.append(is_kept, True).argmax()]
        last_before_articles = leading_glue[~np.isin(leading_glue, self._articles)][-1:]
        has_copula = np.isin(last_before_articles, self._copulas).any()
        ends_in_function_word = bool(kept) and not self._locator.content_words_in(kept[-1])
        is_passive = ends_in_function_word and (kept[0].lower().endswith(_PARTICIPLE) or kept[-1].lower() == "by")
        code = np.array([has_copula and not is_passive], np.uint64)
        for term in self._locator.analyser.terms(kept):
            code = mix_hashes(code, term)
        return code

    def instances(self, segment: Segment) -> Iterator[Array]:
        """Yield the segment's instances: an array of those with one word between the fillers, then two, then three."""
        locator = self._locator
        tokens = segment.tokens[:]
        exact_terms = Locator.of(locator.index, "word").terms(segment)
        is_glue = np.isin(exact_terms, self._glue)
        is_article = np.isin(exact_terms, self._articles)
        is_copula = np.isin(exact_terms, self._copulas)
        # The tokens that are not glue. The arrays below have a value for each of these places.
        places = segment.live_among(np.flatnonzero(~is_glue[tokens]))
        content_numbers = locator.content_numbers(segment)[tokens[places]]
        is_content = content_numbers >= 0
        terms = locator.terms(segment)[tokens[places]]
        follows_hyphen = segment.text[:][segment.arrays["starts"][:].astype(np.int64) - 1] == ord("-")
        clauses = np.cumsum((segment.breaks[:] >= PUNCTUATION) | follows_hyphen, dtype=np.int32)[places]
        follows_article = is_article[tokens[places - 1]]
        follows_copula = is_copula[tokens[places - 1 - follows_article]]
        is_participle = _forms_ending_in(segment, _PARTICIPLE)[tokens[places]]
        is_by = terms == locator.analyser.terms(["by"])
        heads = self._heads(segment, places, is_content, clauses)
        # Each pattern grows a word at a time from its left filler. It has a code with no copula, and one with.
        starts = np.flatnonzero(is_content)
        codes = np.array([[0], [1]], np.uint64).repeat(len(starts), axis=1)
        has_content = np.zeros(len(starts), bool)
        for size in range(1, _LONGEST + 1):
            ends = starts + size + 1
            in_one_clause = (ends < len(places)) & (clauses.take(ends, mode="clip") == clauses[starts])
            starts = starts[in_one_clause]
            ends = ends[in_one_clause]
            codes = mix_hashes(codes[:, in_one_clause], terms[ends - 1])
            has_content = has_content[in_one_clause] | is_content[ends - 1]
            whole = np.flatnonzero(has_content & is_content[ends])
            first = starts[whole]
            last = ends[whole]
            is_passive = ~is_content[last - 1] & (is_participle[first + 1] | is_by[last - 1])
            has_copula = follows_copula[first + 1] & ~is_passive
            yield _instances(
                code=codes[has_copula.astype(np.int64), whole],
                left=content_numbers[first],
                right=content_numbers[heads[last]],
                place=places[first],
                gap=np.minimum(places[last] - places[first], _LONGEST_SPAN),
                length=np.minimum(places[heads[last]] - places[first], _LONGEST_SPAN),
                article=follows_article[last],
            )

    def _heads(self, segment: Segment, places: Array, is_content: Array, clauses: Array) -> Array:
        """Return, for each of the places, the last of a short run of words, which heads an English noun phrase."""
        heads = np.arange(len(places))
        if self._locator.index.language == "en":
            may_be_noun = is_content & ~_forms_ending_in(segment, ("ed", "ing", "ly"))[segment.tokens[:][places]]
            goes_on = np.append(may_be_noun[1:] & (np.diff(places) == 1) & (np.diff(clauses) == 0), False)
            for _ in range(2):
                heads += goes_on[heads]
        return heads


def path_instances(locator: Locator, segment: Segment, labels: dict[int, str]) -> Iterator[Array]:
    """Yield the instances of paths between two arguments of one head. Each new code's label is added to `labels`."""
    for meetings in meetings_in_parses(locator.content_mentions(segment), None):
        if _is_between_arguments(meetings.frame):
            codes = pattern_codes(meetings, locator.lemma_terms(segment, meetings.words), [True])
            occurrences = Occurrences(codes, codes, [(meetings, (True,))])
            distinct_codes, firsts = np.unique(codes, return_index=True)
            for code, first in zip(distinct_codes.tolist(), firsts.tolist(), strict=True):
                labels.setdefault(code, occurrences.label(first))
            spans = np.minimum(meetings.last - meetings.first, _LONGEST_SPAN)
            yield _instances(
                code=codes, left=meetings.left, right=meetings.right, place=meetings.first, gap=spans, length=spans
            )


def _instances(**columns: Array) -> Array:
    instances = np.zeros(len(columns["code"]), INSTANCE)
    for name, column in columns.items():
        instances[name] = column
    return instances


def _forms_ending_in(segment: Segment, endings: tuple[str, ...]) -> Array:
    """Return, for each of the segment's forms, whether it has one of the endings."""
    return np.array([key.endswith(endings) for key in segment.keys], bool)


def _is_between_arguments(frame: Frame) -> bool:
    relations = [part.strip("<>") for part in frame if part]
    return len(relations) > 1 and all(name in _ARGUMENTS or name.startswith("prep_") for name in relations)
