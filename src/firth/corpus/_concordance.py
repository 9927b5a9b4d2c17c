"""Concordances: `violin`, `ice hockey`, `viol*`, `wom?n`, `{run}` for a lemma, `run/VERB` for a tag."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import partial
from itertools import compress

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._lines import Span
from firth.corpus._matching import Matches, Pattern, TokenSlot, among, find
from firth.corpus._segment import Segment
from firth.text._fold import fold

MAX_QUERY_CHARACTERS = 10_000
_QUOTES = ('""', "“”", "„“", "«»")


@dataclass(frozen=True)
class Line:
    """One hit. `start` and `end` are character offsets into the document's `field`."""

    id: str
    left: str
    match: str
    right: str
    field: str
    start: int
    end: int


def search(lexicon: CorpusLexicon, query: str) -> list[Matches]:
    """`lexicon` must be one of words, not of stems or lemmas."""
    query = query.strip()
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A query may have up to {MAX_QUERY_CHARACTERS:,} characters.")
    if len(query) > 1 and query[0] + query[-1] in _QUOTES:
        query = query[1:-1].strip()
    parts = [_QueryPiece.of(lexicon, part) for part in query.split()]
    if any(part.is_special for part in parts):
        lemmas = CorpusLexicon(lexicon.index, replace(lexicon.terms, form="lemma"))
        pattern: Pattern = [slot for part in parts for slot in part.slots(lexicon, lemmas)]
        return list(find(lexicon.index, [pattern])) if pattern else []
    words = [word for word, _ in lexicon.index.tokeniser.split(query)]
    if not words:
        note("The query holds no words; punctuation and symbols are not indexed.")
        return []
    found = lexicon.find(query)
    if not found and len(words) == 1 and words[0] != query and (found := lexicon.find(words[0])):
        note(f"Symbols are not indexed, so these are the lines for {words[0]!r}.")
    return found


def lines(found: Iterable[Matches], width: int) -> Iterator[Line]:
    for matches in found:
        passage = counted = characters = -1
        for first, last in zip(matches.starts.tolist(), matches.ends.tolist(), strict=True):
            span = Span.of(matches.segment, first, last)
            if span.passage != passage:
                passage, counted, characters = span.passage, span.low, 0
            characters += int(np.count_nonzero(span.segment.text[counted : span.start] & 0xC0 != 0x80))
            counted = span.start
            end = characters + len(span.text(span.start, span.end))
            id_ = span.segment.ids[span.document]
            yield Line(id_, span.left(width), span.match(), span.right(width), span.field, characters, end)


@dataclass(frozen=True)
class _QueryPiece:
    """What stands between two spaces of a query."""

    word: str
    is_lemma: bool
    has_wildcard: bool
    tag: str

    @classmethod
    def of(cls, lexicon: CorpusLexicon, text: str) -> "_QueryPiece":
        word, _, tag = text.rpartition("/")
        if not word or not tag or not _is_tag(lexicon, word, tag):
            word, tag = text, ""
        is_lemma = len(word) > 2 and word[0] + word[-1] == "{}"
        # A question mark at the end is far more often a question's.
        has_wildcard = not is_lemma and ("*" in word or bool(re.search(r"\?\w", word)))
        return cls(word[1:-1] if is_lemma else word, is_lemma, has_wildcard, tag)

    @property
    def is_special(self) -> bool:
        return self.is_lemma or self.has_wildcard or bool(self.tag)

    def slots(self, words: CorpusLexicon, lemmas: CorpusLexicon) -> list[TokenSlot]:
        if self.has_wildcard:
            slots = [TokenSlot(partial(_wildcard_positions, words, self.word))]
        else:
            lexicon = lemmas if self.is_lemma else words
            patterns = [options[0] for options in lexicon.patterns(self.word)]
            occurring = (pattern for pattern in patterns if any(find(lexicon.index, [pattern])))
            slots = next(occurring, patterns[-1] if patterns else [])
        if self.tag and slots:
            slots[-1] = replace(slots[-1], positions=partial(_tagged, slots[-1].positions, self.tag))
        return slots


def glob(pattern: str) -> Callable[[str], object]:
    return re.compile(translate(pattern.replace("[", "[[]"))).match


def _wildcard_positions(words: CorpusLexicon, typed: str, segment: Segment) -> Array:
    if typed == "*":
        return np.arange(len(segment.tokens))
    pattern = fold(typed, words.index.language)
    candidates = segment.keys.starting_with(re.split(r"[*?]", pattern)[0])
    keys = list(segment.keys) if len(candidates) > 2000 else segment.keys
    matches = glob(pattern)
    forms = [form for form in candidates if matches(keys[form])]
    if words.terms.keep_case:
        cased = words.map.keys([segment.forms[form] for form in forms])
        forms = list(compress(forms, map(glob(words.map.keys([typed])[0]), cased)))
    return segment.positions(forms)


def _tag_values(segment: Segment, tag: str) -> dict[str, list[int]]:
    matches = glob(tag)
    layers = (name for name in segment.layer_names if name != "lemma")
    found = {name: [i for i, v in enumerate(segment.layer_values(name)) if v and matches(v)] for name in layers}
    return {name: values for name, values in found.items() if values}


def _is_tag(lexicon: CorpusLexicon, word: str, tag: str) -> bool:
    """Tells `run/VERB` from `and/or` and `AC/DC`."""
    if any(_tag_values(segment, tag) for segment in lexicon.index.segments):
        return True
    if (tag.isupper() and not word.isupper()) and not lexicon.find(f"{word}/{tag}"):
        has_tags = any(segment.layer_names for segment in lexicon.index.segments)
        note(f"No word has the tag {tag}." if has_tags else "This store has no tags: build it with --annotate.")
    return False


def _tagged(positions: Callable[[Segment], Array], tag: str, segment: Segment) -> Array:
    found = positions(segment)
    has_tag = np.zeros(len(found), bool)
    for name, values in _tag_values(segment, tag).items():
        has_tag |= among(segment.arrays[f"layer.{name}"][found], np.array(values))
    tagged: Array = found[has_tag]
    return tagged
