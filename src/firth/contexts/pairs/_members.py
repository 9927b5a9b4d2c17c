"""The members of pairs, and where the text mentions them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, Strings, prefixed, under
from firth._base._errors import InputError
from firth.corpus._analyser import FUNCTION_WORDS, Analyser, places_in
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.text._fold import fold
from firth.text._scan import PUNCTUATION
from firth.text._terms import language_stop_words

Pair = tuple[str, str]
# The terms of its words.
Member = tuple[int, ...]

MAX_MEMBER_CHARACTERS = 200
# Numbers of two content words fit in 32 bits.
_MOST_CONTENT_WORDS = 1 << 16
_MORE_FUNCTION_WORDS = {
    "en": """across after against along although among around because before behind below beside between beyond despite
    down during however including inside just like many more most much near now off often once only onto other others
    out over per several since sometimes still therefore though thus toward towards under unlike until up usually via
    whereas within without yet s always never rarely seldom cannot"""
}


def members_of(typed: object, size: int = 2) -> tuple[str, ...]:
    """From `mason:stone`, or a sequence of strings. A `size` of 0 allows two or more."""
    parts = typed.replace("：", ":").split(":") if isinstance(typed, str) else typed
    members = tuple(parts) if isinstance(parts, Sequence | np.ndarray) else ()
    is_sound = all(isinstance(member, str) and 0 < len(member.strip()) <= MAX_MEMBER_CHARACTERS for member in members)
    if not is_sound or len(members) < 2 or size not in (0, len(members)):
        raise InputError(f"A pair is two terms of up to 200 characters, as in mason:stone, not {repr(typed)[:80]}.")
    return tuple(" ".join(member.split()) for member in members)


def pair_of(typed: object) -> Pair:
    first, second = members_of(typed)
    return first, second


@dataclass(frozen=True)
class Mentions:
    """Runs of tokens in a segment, from `starts`, which are in order, to `ends`; and which member each is."""

    segment: Segment
    starts: Array
    ends: Array
    members: Array


@dataclass(frozen=True)
class ContentWords:
    """The commonest terms that are not function words or numbers. `terms` are sorted."""

    terms: Array
    labels: Strings
    frequencies: Array


class Locator:
    """Finds members in an index, by their stems if that is the analyser's `form`."""

    def __init__(self, index: Index, analyser: Analyser) -> None:
        self.index, self.analyser = index, analyser

    @classmethod
    def of(cls, index: Index, form: str | None = None) -> "Locator":
        analyser = Analyser.of(index.language, form)
        return index.memo.get((cls, analyser), lambda: cls(index, analyser))

    def terms(self, segment: Segment) -> Array:
        """One for each form."""
        return segment.cached(("terms", self.analyser.settings), lambda: {"": self.analyser.terms_in(segment)})[""]

    def lemma_terms(self, segment: Segment, positions: Array) -> Array:
        """Of the tokens' lemmas, where they have some, and else of their forms."""
        terms: Array = self.terms(segment)[segment.tokens[:][positions]]
        if "lemma" not in segment.layer_names:
            return terms
        key, values = ("lemma terms", self.analyser), lemmas_of(segment)
        lemmas, own = (
            segment.pack.memo.get(key, lambda: self.analyser.terms(values)),
            segment.arrays["layer.lemma"][:][positions],
        )
        return np.where(own == (values.index("") if "" in values else -1), terms, lemmas[own])

    def members(self, texts: Sequence[str]) -> list[Member]:
        split = [[text] if text.isascii() and text.isalpha() else self._words(text) for text in texts]
        terms = iter(self.analyser.terms([word for words in split for word in words]).tolist())
        return [tuple(next(terms) for _ in words) for words in split]

    def _words(self, text: str) -> list[str]:
        key = fold(text, self.index.language)
        if any(segment.layer_names and segment.keys.equal_to(key) for segment in self.index.segments):
            return [text]  # An annotator left it whole.
        return [word for word, _ in self.index.tokeniser.split(text.replace("_", " "))]

    def mentions(self, segment: Segment, members: Sequence[Member]) -> Mentions:
        """`members` must be distinct."""
        terms, tokens = self.terms(segment), segment.tokens[:]
        single = np.array([(member[0], n) for n, member in enumerate(members) if len(member) == 1], np.uint64)
        wanted, numbers = single.reshape(-1, 2)[np.argsort(single.reshape(-1, 2)[:, 0])].T
        places, is_wanted = places_in(wanted, terms)
        starts = segment.positions(np.flatnonzero(is_wanted).tolist())
        found = [(starts, starts, numbers[places[tokens[starts]]].astype(np.int64))]
        for n, member in enumerate(members):
            if len(member) > 1:
                starts = _runs(segment, terms, member)
                found.append((starts, starts + len(member) - 1, np.full(len(starts), n)))
        starts, ends, numbers = map(np.concatenate, zip(*found, strict=True))
        kept = np.argsort(starts, kind="stable") if len(found) > 1 else np.arange(len(starts))
        if segment.live is not None:
            kept = kept[segment.live[segment.documents_at(starts[kept])]]
        return Mentions(segment, starts[kept], ends[kept], numbers[kept])

    def content_mentions(self, segment: Segment) -> Mentions:
        """Members are numbered as in `content`."""
        numbers = self.content_numbers(segment).take(segment.tokens[:])
        starts = segment.live_among(np.flatnonzero(numbers >= 0))
        return Mentions(segment, starts, starts, numbers[starts].astype(np.int64))

    def content_numbers(self, segment: Segment) -> Array:
        """Each form's number in `content`, or -1."""
        places, is_content = places_in(self.content.terms, self.terms(segment))
        return np.where(is_content & ~self.is_function_word(segment), places, -1).astype(np.int32)

    def content_words_in(self, text: str) -> int:
        (words,) = Locator.of(self.index, "word").members([text])
        return int(np.isin(np.array(words, np.uint64), self.function_words, invert=True).sum())

    def is_function_word(self, segment: Segment) -> Array:
        """For each form."""
        return np.isin(Locator.of(self.index, "word").terms(segment), self.function_words)

    @cached_property
    def function_words(self) -> Array:
        language = self.index.language
        listed = f"{FUNCTION_WORDS.get(language, '')} {_MORE_FUNCTION_WORDS.get(language, '')}".split()
        return Analyser(language, "word").terms(listed or language_stop_words(language))

    @cached_property
    def content(self) -> ContentWords:
        arrays = self.index.cached(("content terms", self.analyser.settings), self._content)
        return ContentWords(arrays["terms"], Strings(under("labels", arrays)), arrays["frequencies"])

    def _content(self) -> dict[str, Array]:
        """A term's label is its commonest spelling."""
        if not self.index.segments:
            raise InputError("The store holds no documents.")
        plain, parts = Locator.of(self.index, "word"), []
        for n, segment in enumerate(self.index.segments):
            counts, keys = segment.form_counts(), list(segment.keys)
            is_word = np.fromiter((key[:1].isalpha() for key in keys), bool, len(keys))
            forms = np.flatnonzero(is_word & ~self.is_function_word(segment) & (counts > 0))
            parts.append((self.terms(segment)[forms], plain.terms(segment)[forms], counts[forms], forms * 0 + n, forms))
        terms, words, counts, segments, forms = map(np.concatenate, zip(*parts, strict=True))
        _, firsts, which = np.unique(words, return_index=True, return_inverse=True)
        counts = np.bincount(which, counts).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        terms, leaders, which = np.unique(terms[firsts[order]], return_index=True, return_inverse=True)
        frequencies = np.bincount(which, counts[order]).astype(np.int64)
        kept = np.sort(np.argsort(-frequencies, kind="stable")[:_MOST_CONTENT_WORDS])
        places = firsts[order[leaders[kept]]]
        keys_in = [list(segment.keys) for segment in self.index.segments]
        labels = Strings.of(keys_in[n][form] for n, form in zip(segments[places], forms[places], strict=True))
        return {"terms": terms[kept], "frequencies": frequencies[kept], **prefixed("labels", labels.arrays)}  # type: ignore[dict-item]


def lemmas_of(segment: Segment) -> list[str]:
    return segment.pack.memo.get("lemmas", lambda: segment.layer_values("lemma"))


def _runs(segment: Segment, terms: Array, member: Member) -> Array:
    """Where a member of several words starts."""
    offsets, forms = segment.arrays["posting_offsets"][:], [np.flatnonzero(terms == np.uint64(t)) for t in member]
    rarest = min(range(len(member)), key=lambda at: (offsets[forms[at] + 1] - offsets[forms[at]]).sum())
    starts: Array = segment.positions(forms[rarest].tolist()) - rarest
    starts = starts[(starts >= 0) & (starts + len(member) <= len(segment.tokens))]
    for at, term in enumerate(member):
        starts = starts[terms[segment.tokens[:][starts + at]] == np.uint64(term)]
        starts = starts[segment.breaks[:][starts + at] <= PUNCTUATION] if at else starts
    return starts
