"""The members of pairs, and where the text mentions them.

A *term* here is what an `Analyser` makes of a word: a 64-bit hash, usually of its stem.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, Strings, prefixed, under
from firth._base._errors import InputError
from firth.contexts._segment_search import rarest_of
from firth.corpus._analyser import FUNCTION_WORDS, Analyser, places_in
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.text._fold import fold
from firth.text._scan import PUNCTUATION
from firth.text._terms import language_stop_words
from firth.text._typed_lists import Members, clean_members, split_members

Pair = tuple[str, str]
# A member as it is searched for: the terms of its words.
Member = tuple[int, ...]

# Numbers of two content words fit in 32 bits.
CONTENT_WORD_BITS = 16
_MOST_CONTENT_WORDS = 1 << CONTENT_WORD_BITS
# A search for documents keeps these, but they make poor members.
_MORE_FUNCTION_WORDS = {
    "en": """across after against along although among around because before behind below beside between beyond despite
    down during however including inside just like many more most much near now off often once only onto other others
    out over per several since sometimes still therefore though thus toward towards under unlike until up usually via
    whereas within without yet s always never rarely seldom cannot"""
}


def members_of(typed: object, size: int = 2) -> Members:
    """Return the members of `mason:stone`, or of a sequence of strings, with their white space tidied.

    There must be `size` of them. A `size` of 0 allows two or more.
    """
    members = None
    if isinstance(typed, str):
        members = split_members(typed)
    elif isinstance(typed, Sequence | np.ndarray) and all(isinstance(member, str) for member in typed):
        members = clean_members(typed)
    if members is None or size not in (0, len(members)):
        raise InputError(f"A pair is two terms of up to 200 characters, as in mason:stone, not {repr(typed)[:80]}.")
    return members


def pair_of(typed: object) -> Pair:
    """Return the pair that a user gave as `mason:stone` or as two strings."""
    first, second = members_of(typed)
    return first, second


@dataclass(frozen=True)
class Mentions:
    """Runs of tokens in a segment, in order: the first and last token of each, and the number of its member."""

    segment: Segment
    starts: Array
    ends: Array
    members: Array


@dataclass(frozen=True)
class ContentWords:
    """The commonest terms that are not function words or numbers. A term's place in `terms` is its *content number*.

    `terms` are sorted, and a term's label is its commonest spelling.
    """

    terms: Array
    labels: Strings
    frequencies: Array


class _ContentForms(NamedTuple):
    """Forms of content words, as parallel arrays: the term, the unstemmed term, the count, and where it is listed."""

    terms: Array
    spellings: Array
    counts: Array
    segment_numbers: Array
    form_numbers: Array


class Locator:
    """Finds members in an index, by their stems if that is the analyser's `form`. Get one from `Locator.of`."""

    def __init__(self, index: Index, analyser: Analyser) -> None:
        self.index = index
        self.analyser = analyser

    @classmethod
    def of(cls, index: Index, form: str | None = None) -> "Locator":
        """Return the index's shared locator for `word`, `stem` or `lemma`: by default, stems if there are any."""
        analyser = Analyser.of(index.language, form)
        return index.memo.get((cls, analyser), lambda: cls(index, analyser))

    def terms(self, segment: Segment) -> Array:
        """Return the term of each of the segment's forms."""
        return segment.cached(("terms", self.analyser.settings), lambda: {"": self.analyser.terms_in(segment)})[""]

    def lemma_terms(self, segment: Segment, positions: Array) -> Array:
        """Return for the token at each position the term of its lemma, or of its form if it has no lemma."""
        form_terms: Array = self.terms(segment)[segment.tokens[:][positions]]
        if "lemma" not in segment.layer_names:
            return form_terms
        lemmas = lemmas_of(segment)
        term_of_lemma = segment.pack.memo.get(("lemma terms", self.analyser), lambda: self.analyser.terms(lemmas))
        lemma_ids = segment.arrays["layer.lemma"][:][positions]
        no_lemma = lemmas.index("") if "" in lemmas else -1
        return np.where(lemma_ids == no_lemma, form_terms, term_of_lemma[lemma_ids])

    def members(self, texts: Sequence[str]) -> list[Member]:
        """Return each typed word or phrase as the terms of its words."""
        # A run of ASCII letters is one word under any rules, and tokenising is slow.
        word_lists = [[text] if text.isascii() and text.isalpha() else self._words(text) for text in texts]
        terms = iter(self.analyser.terms([word for words in word_lists for word in words]).tolist())
        return [tuple(next(terms) for _ in words) for words in word_lists]

    def _words(self, text: str) -> list[str]:
        key = fold(text, self.index.language)
        if any(segment.layer_names and segment.keys.equal_to(key) for segment in self.index.segments):
            return [text]  # An annotator left it whole.
        return [word for word, _ in self.index.tokeniser.split(text.replace("_", " "))]

    def mentions(self, segment: Segment, members: Sequence[Member]) -> Mentions:
        """Return the members' mentions in the segment's live documents. Members, all distinct, go by their index."""
        form_terms = self.terms(segment)
        parts = [_mentions_of_words(segment, form_terms, members)]
        for number, member in enumerate(members):
            if len(member) > 1:
                starts = _starts_of_phrase(segment, form_terms, member)
                parts.append(Mentions(segment, starts, starts + len(member) - 1, np.full(len(starts), number)))
        starts = np.concatenate([part.starts for part in parts])
        ends = np.concatenate([part.ends for part in parts])
        numbers = np.concatenate([part.members for part in parts])
        order = np.argsort(starts, kind="stable") if len(parts) > 1 else np.arange(len(starts))
        if segment.live is not None:
            order = order[segment.live[segment.documents_at(starts[order])]]
        return Mentions(segment, starts[order], ends[order], numbers[order])

    def content_mentions(self, segment: Segment) -> Mentions:
        """Return the mentions of every content word in the segment. Members go by their content numbers."""
        numbers = self.content_numbers(segment).take(segment.tokens[:])
        starts = segment.live_among(np.flatnonzero(numbers >= 0))
        return Mentions(segment, starts, starts, numbers[starts].astype(np.int64))

    def content_numbers(self, segment: Segment) -> Array:
        """Return for each of the segment's forms its number in `content`, or -1."""
        places, is_content = places_in(self.content.terms, self.terms(segment))
        return np.where(is_content & ~self.is_function_word(segment), places, -1).astype(np.int32)

    def content_words_in(self, text: str) -> int:
        """Return how many words of a typed text are not function words."""
        (words,) = self._unstemmed().members([text])
        return int(np.isin(np.array(words, np.uint64), self.function_words, invert=True).sum())

    def is_function_word(self, segment: Segment) -> Array:
        """Return for each of the segment's forms whether it is a function word."""
        return np.isin(self._unstemmed().terms(segment), self.function_words)

    def _unstemmed(self) -> "Locator":
        return Locator.of(self.index, "word")

    @cached_property
    def function_words(self) -> Array:
        """The unstemmed terms of the language's function words, or of its stop list where firth lists none."""
        language = self.index.language
        words = [*FUNCTION_WORDS.get(language, "").split(), *_MORE_FUNCTION_WORDS.get(language, "").split()]
        return Analyser(language, "word").terms(words or language_stop_words(language))

    @cached_property
    def content(self) -> ContentWords:
        """The index's content words."""
        arrays = self.index.cached(("content terms", self.analyser.settings), self._find_content_words)
        return ContentWords(arrays["terms"], Strings(under("labels", arrays)), arrays["frequencies"])

    def _find_content_words(self) -> dict[str, Array]:
        """Return the arrays of `content`."""
        if not self.index.segments:
            raise InputError("The store holds no documents.")
        forms = self._content_forms()
        # Merge the forms that are spelled alike, and put the commonest spelling first.
        _, examples, spelling_of_form = np.unique(forms.spellings, return_index=True, return_inverse=True)
        spelling_counts = np.bincount(spelling_of_form, forms.counts).astype(np.int64)
        order = np.argsort(-spelling_counts, kind="stable")
        examples = examples[order]
        # Merge the spellings of each term. Its first, and so its commonest, will be its label.
        terms, leaders, term_of_spelling = np.unique(forms.terms[examples], return_index=True, return_inverse=True)
        frequencies = np.bincount(term_of_spelling, spelling_counts[order]).astype(np.int64)
        kept = np.sort(np.argsort(-frequencies, kind="stable")[:_MOST_CONTENT_WORDS])

        examples = examples[leaders[kept]]
        keys_by_segment = [list(segment.keys) for segment in self.index.segments]
        places = zip(forms.segment_numbers[examples], forms.form_numbers[examples], strict=True)
        labels = Strings.of(keys_by_segment[number][form] for number, form in places)
        return {"terms": terms[kept], "frequencies": frequencies[kept], **prefixed("labels", labels.arrays)}  # type: ignore[dict-item]

    def _content_forms(self) -> _ContentForms:
        """Return, from all the segments, the live forms that start with a letter and are not function words."""
        parts = []
        for number, segment in enumerate(self.index.segments):
            counts = segment.form_counts()
            is_word = np.fromiter((key[:1].isalpha() for key in segment.keys), bool, len(segment.keys))
            forms = np.flatnonzero(is_word & ~self.is_function_word(segment) & (counts > 0))
            part = _ContentForms(
                terms=self.terms(segment)[forms],
                spellings=self._unstemmed().terms(segment)[forms],
                counts=counts[forms],
                segment_numbers=np.full(len(forms), number),
                form_numbers=forms,
            )
            parts.append(part)
        return _ContentForms(
            terms=np.concatenate([part.terms for part in parts]),
            spellings=np.concatenate([part.spellings for part in parts]),
            counts=np.concatenate([part.counts for part in parts]),
            segment_numbers=np.concatenate([part.segment_numbers for part in parts]),
            form_numbers=np.concatenate([part.form_numbers for part in parts]),
        )


def lemmas_of(segment: Segment) -> list[str]:
    """Return the values of the segment's layer of lemmas, which are decoded only once."""
    return segment.pack.memo.get("lemmas", lambda: segment.layer_values("lemma"))


def _mentions_of_words(segment: Segment, form_terms: Array, members: Sequence[Member]) -> Mentions:
    """Return the mentions, live or not, of those members that are single words, all found at once."""
    numbers = np.array([number for number, member in enumerate(members) if len(member) == 1], np.int64)
    terms = np.array([member[0] for member in members if len(member) == 1], np.uint64)
    order = np.argsort(terms)
    places, is_wanted = places_in(terms[order], form_terms)
    starts = segment.positions(np.flatnonzero(is_wanted).tolist())
    return Mentions(segment, starts, starts, numbers[order][places[segment.tokens[:][starts]]])


def _starts_of_phrase(segment: Segment, form_terms: Array, member: Member) -> Array:
    """Return where a member of several words starts, with all its words in one sentence."""
    forms_by_word = [np.flatnonzero(form_terms == np.uint64(term)) for term in member]
    rarest = rarest_of(segment, forms_by_word)
    starts: Array = segment.positions(forms_by_word[rarest].tolist()) - rarest
    starts = starts[(starts >= 0) & (starts + len(member) <= len(segment.tokens))]
    for offset, term in enumerate(member):
        starts = starts[form_terms[segment.tokens[:][starts + offset]] == np.uint64(term)]
        if offset:
            starts = starts[segment.breaks[:][starts + offset] <= PUNCTUATION]
    return starts
