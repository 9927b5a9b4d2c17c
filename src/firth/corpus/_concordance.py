"""Concordances: `violin`, `ice hockey`, `viol*`, `wom?n`, `{run}` for a lemma, `run/VERB` for a tag."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import partial

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._lines import Span
from firth.corpus._matching import Matches, TokenSlot, among, find
from firth.corpus._segment import Segment
from firth.text._fold import fold

MAX_QUERY_CHARACTERS = 10_000
_QUOTES = ('""', "“”", "„“", "«»")
# To test more keys than this, it is quicker to decode all of them at once.
_MOST_KEYS_READ_SINGLY = 2000


@dataclass(frozen=True)
class Line:
    """One row of `Corpus.concordance`: a `match` in the document `id`, with the text to its `left` and `right`.

    `start` and `end` are the match's offsets, in characters, into the document's `field`.
    """

    id: str
    left: str
    match: str
    right: str
    field: str
    start: int
    end: int


def search(lexicon: CorpusLexicon, query: str) -> list[Matches]:
    """Return the query's matches in each segment that has some. `lexicon` must be of words, not stems or lemmas."""
    query = query.strip()
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A query may have up to {MAX_QUERY_CHARACTERS:,} characters.")
    if len(query) > 1 and query[0] + query[-1] in _QUOTES:
        query = query[1:-1].strip()
    pieces = [_QueryPiece.of(lexicon, text) for text in query.split()]
    if not any(piece.is_special for piece in pieces):
        return _search_plain_words(lexicon, query)
    lemmas = CorpusLexicon(lexicon.index, replace(lexicon.terms, form="lemma"))
    pattern = [slot for piece in pieces for slot in piece.slots(lexicon, lemmas)]
    return list(find(lexicon.index, [pattern])) if pattern else []


def _search_plain_words(lexicon: CorpusLexicon, query: str) -> list[Matches]:
    words = [word for word, _ in lexicon.index.tokeniser.split(query)]
    if not words:
        note("The query holds no words; punctuation and symbols are not indexed.")
        return []
    matches = lexicon.find(query)
    is_word_with_symbols = len(words) == 1 and words[0] != query
    if is_word_with_symbols and not matches:
        matches = lexicon.find(words[0])
        if matches:
            note(f"Symbols are not indexed, so these are the lines for {words[0]!r}.")
    return matches


def lines(found: Iterable[Matches], width: int) -> Iterator[Line]:
    """Yield a line for each match, with up to `width` characters on each side."""
    for matches in found:
        segment = matches.segment
        # Matches come in order, so a passage's characters are counted only once, from one match to the next.
        passage = counted_to = start = -1
        for first, last in zip(matches.starts.tolist(), matches.ends.tolist(), strict=True):
            span = Span.of(segment, first, last)
            if span.passage != passage:
                passage = span.passage
                counted_to = span.low
                start = 0
            # In UTF-8, every byte begins a character unless its top bits are 10.
            start += int(np.count_nonzero(segment.text[counted_to : span.start] & 0xC0 != 0x80))
            counted_to = span.start
            end = start + len(span.text(span.start, span.end))
            id_ = segment.ids[span.document]
            yield Line(id_, span.left(width), span.match(), span.right(width), span.field, start, end)


@dataclass(frozen=True)
class _QueryPiece:
    """What stands between two spaces of a query. `word` has lost its braces and its `tag`, which may be empty."""

    word: str
    is_lemma: bool
    has_wildcard: bool
    tag: str

    @classmethod
    def of(cls, lexicon: CorpusLexicon, text: str) -> "_QueryPiece":
        word, _, tag = text.rpartition("/")
        if not word or not tag or not _is_tag(lexicon, word, tag):
            word = text
            tag = ""
        if len(word) > 2 and word.startswith("{") and word.endswith("}"):
            return cls(word[1:-1], is_lemma=True, has_wildcard=False, tag=tag)
        # A question mark at the end is far more often a question's.
        has_wildcard = "*" in word or bool(re.search(r"\?\w", word))
        return cls(word, is_lemma=False, has_wildcard=has_wildcard, tag=tag)

    @property
    def is_special(self) -> bool:
        return self.is_lemma or self.has_wildcard or bool(self.tag)

    def slots(self, words: CorpusLexicon, lemmas: CorpusLexicon) -> list[TokenSlot]:
        """Return a slot for each of the piece's tokens. The tag applies to the last."""
        if self.has_wildcard:
            slots = [TokenSlot(partial(_wildcard_positions, words, self.word))]
        else:
            slots = _first_occurring_pattern(lemmas if self.is_lemma else words, self.word)
        if self.tag and slots:
            last = slots[-1]
            slots[-1] = replace(last, positions=partial(_tagged_positions, last.positions, self.tag))
        return slots


def _first_occurring_pattern(lexicon: CorpusLexicon, word: str) -> list[TokenSlot]:
    """Return the pattern of the word's first reading that occurs in the text, or else that of its last."""
    patterns = [options[0] for options in lexicon.patterns(word)]
    for pattern in patterns:
        if any(find(lexicon.index, [pattern])):
            return pattern
    return patterns[-1] if patterns else []


def glob(pattern: str) -> Callable[[str], object]:
    """Return a test of whether a whole string fits a pattern, in which only `*` and `?` are special."""
    return re.compile(translate(pattern.replace("[", "[[]"))).match


def forms_that_may_fit(segment: Segment, pattern: str) -> range:
    """Return the forms whose keys start as a folded pattern does, before its first wildcard."""
    prefix = re.split(r"[*?]", pattern)[0]
    return segment.keys.starting_with(prefix)


def _wildcard_positions(words: CorpusLexicon, typed: str, segment: Segment) -> Array:
    if typed == "*":
        return np.arange(len(segment.tokens))
    pattern = fold(typed, words.index.language)
    candidates = forms_that_may_fit(segment, pattern)
    keys = list(segment.keys) if len(candidates) > _MOST_KEYS_READ_SINGLY else segment.keys
    fits = glob(pattern)
    forms = [form for form in candidates if fits(keys[form])]
    if words.terms.keep_case:
        cased_keys = words.map.keys([segment.forms[form] for form in forms])
        fits_with_case = glob(words.map.keys([typed])[0])
        forms = [form for form, key in zip(forms, cased_keys, strict=True) if fits_with_case(key)]
    return segment.positions(forms)


def _values_of_tag(segment: Segment, tag: str) -> dict[str, list[int]]:
    """Return, for each layer that has any, the numbers of its values that fit the tag, which may have wildcards."""
    fits = glob(tag)
    by_layer = {}
    for name in segment.layer_names:
        if name == "lemma":
            continue
        numbers = [number for number, value in enumerate(segment.layer_values(name)) if value and fits(value)]
        if numbers:
            by_layer[name] = numbers
    return by_layer


def _is_tag(lexicon: CorpusLexicon, word: str, tag: str) -> bool:
    """Tell `run/VERB` from `and/or` and `AC/DC`. Give a note if it looks like a tag that no word has."""
    segments = lexicon.index.segments
    if any(_values_of_tag(segment, tag) for segment in segments):
        return True
    looks_like_tag = tag.isupper() and not word.isupper()
    if looks_like_tag and not lexicon.find(f"{word}/{tag}"):
        has_tags = any(segment.layer_names for segment in segments)
        note(f"No word has the tag {tag}." if has_tags else "This store has no tags: build it with --annotate.")
    return False


def _tagged_positions(word_positions: Callable[[Segment], Array], tag: str, segment: Segment) -> Array:
    positions = word_positions(segment)
    has_tag = np.zeros(len(positions), bool)
    for name, numbers in _values_of_tag(segment, tag).items():
        has_tag |= among(segment.arrays[f"layer.{name}"][positions], np.array(numbers))
    tagged: Array = positions[has_tag]
    return tagged
