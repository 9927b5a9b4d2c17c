"""The built-in tokeniser, for a corpus and for a query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._report import note
from firth._base._settings import Settings
from firth.text import _scan
from firth.text._characters import CharacterKinds
from firth.text._fold import language_code
from firth.text._tokens import MAX_TOKEN_BYTES, Layer, Tokens, carry_breaks

VERSION = 1
METHODS = ("unicode", "whitespace", "segmenter")

_ASCII_CODE_POINTS = 0x80
_ALL_CODE_POINTS = 0x110000
# These write an ordinal with a full stop: 3. Mai.
_ORDINALS_WITH_STOPS = ("de", "tr")

# Titles and the like, which come before a capital or a number without ending a sentence.
_ABBREVIATIONS = {
    "de": "abb bd bzw ca dr evtl fr ggf hl hr inkl jh mio mrd nr prof sog st usw vgl",
    "en": "approx ca capt cf col dr fig ft gen gov hon jr lt messrs mr mrs ms mt pp prof rev sen sgt st vol vs",
    "es": "av dr dra núm pág prof sr sra srta ud uds",
    "fr": "av cf dr mgr mlle mm mme pp st ste",
    "it": "avv dott ing pag prof sig",
    "nl": "bijv blz dhr dr mevr mr nr prof",
    "pt": "av dr dra pág prof sr sra",
    "ru": "гг им проф св см стр ул",
    "tr": "bkz doç dr prof sn",
}


@dataclass(frozen=True)
class Tokeniser(Settings):
    """How a store's text is cut up. A store records this, so that its queries are cut up in the same way.

    - `method`: one of `METHODS`, or `custom` if a function from Python did it.
    - `rejoin_hyphens`: a word that is hyphenated at the end of a line is one token.
    - `version`: that of the rules.
    """

    language: str = "en"
    method: str = "unicode"
    rejoin_hyphens: bool = False
    version: int = VERSION

    def __post_init__(self) -> None:
        self.set_field("language", language_code(self.language))
        self.check_choice("method", (*METHODS, "custom"))

    @cached_property
    def _character_kinds(self) -> CharacterKinds:
        return CharacterKinds(self.language, pretokenised=self.method in ("whitespace", "custom"))

    def split(self, query: str) -> list[tuple[str, int]]:
        """Return the words of a short text, each with the break before it. Nothing is compiled."""
        if self.method == "segmenter":
            from firth.text._annotators import segmenter

            words = segmenter(self.language)(query).forms
            return [(word, _scan.PUNCTUATION) for word in words if self.holds_word(word)]
        return self._scan_uncompiled(query)

    def words_of_all(self, queries: Sequence[str]) -> list[list[str]]:
        """Return for each of many texts the words that `split` would give, but by the compiled scanner."""
        if self.method == "segmenter":
            return [[word for word, _ in self.split(query)] for query in queries]
        passages = [query.encode(errors="replace") for query in queries]
        tokens = self.tokenise(passages, ["A query"] * len(queries))
        words = list(map(tokens.forms.values.__getitem__, tokens.forms.ids.tolist()))
        return [words[start:end] for start, end in pairwise(tokens.passage_tokens.tolist())]

    def holds_word(self, text: str) -> bool:
        """Return whether any character of the text can start a token: a letter, a digit or an emoji."""
        return any(self._character_kinds[ord(character)] <= _scan.FLAG for character in text)

    def _scan_uncompiled(self, query: str) -> list[tuple[str, int]]:
        text = query.encode(errors="replace")
        starts = [0] * len(text)
        ends = [0] * len(text)
        breaks = [0] * len(text)
        bounds = [0, len(text)]
        firsts = [0, 0]
        count = _scan.scan(text, bounds, self._character_kinds, self.rejoin_hyphens, starts, ends, breaks, firsts)
        words = []
        for token in range(count):
            word = text[starts[token] : ends[token]].decode()
            break_before = _scan.SENTENCE if breaks[token] == _scan.FULL_STOP else breaks[token]
            words.append((word, break_before))
        return words

    def tokenise(self, passages: Sequence[bytes], ids: Sequence[str]) -> Tokens:
        """Cut up many passages of UTF-8 at once, and return their tokens. `ids` name their documents in notes."""
        from firth.text import _kernels

        text = np.frombuffer(b"".join(passages), np.uint8)
        bounds = offsets_of(list(map(len, passages)))
        # Room for a token at every byte: pages that are never touched cost nothing.
        starts = np.empty(len(text), np.uint32)
        ends = np.empty(len(text), np.uint32)
        breaks = np.empty(len(text), np.uint8)
        firsts = np.empty_like(bounds)
        count = _kernels.scan(text, bounds, self._kinds_in(text), self.rejoin_hyphens, starts, ends, breaks, firsts)
        starts = starts[:count]
        ends = ends[:count]
        breaks = breaks[:count]
        lengths = ends - starts
        if count and lengths.max() > MAX_TOKEN_BYTES:
            _note_too_long(lengths, firsts, ids)
            kept = np.flatnonzero(lengths <= MAX_TOKEN_BYTES)
            # Breaks are carried by strength, and `FULL_STOP` has no place in that order.
            breaks = carry_breaks(np.where(breaks == _scan.FULL_STOP, _scan.SENTENCE, breaks), kept)
            starts = starts[kept]
            ends = ends[kept]
            lengths = lengths[kept]
            firsts = np.searchsorted(kept, firsts)
        forms = Layer.of_spans(text, starts, ends)
        self._settle_full_stops(forms, breaks)
        return Tokens(
            text=text,
            passage_bytes=bounds,
            passage_tokens=firsts,
            forms=forms,
            starts=starts,
            lengths=lengths.astype(np.uint16),
            breaks=breaks,
        )

    def _kinds_in(self, text: Array) -> Array:
        """Return a table of kinds by code point, filled in only for ASCII and the characters of `text`.

        Looking up all of Unicode takes seconds.
        """
        from firth.text import _kernels

        table = np.zeros(_ALL_CODE_POINTS, np.uint8)
        table[:_ASCII_CODE_POINTS] = 1
        _kernels.mark_code_points(text, table)
        codes = np.flatnonzero(table)
        table[codes] = [self._character_kinds[code] for code in codes.tolist()]
        return table

    def _settle_full_stops(self, forms: Layer, breaks: Array) -> None:
        """Change each `FULL_STOP` in `breaks` to mere punctuation after an abbreviation, else to a sentence's end."""
        stops = np.flatnonzero(breaks == _scan.FULL_STOP)
        forms_before, form_of_stop = np.unique(forms.ids[stops - 1], return_inverse=True)
        abbreviations = set(_ABBREVIATIONS.get(self.language, "").split())

        def is_abbreviation(word: str) -> bool:
            is_initial = len(word) == 1 and word.lower() != word.upper()
            is_ordinal = self.language in _ORDINALS_WITH_STOPS and word.isdigit() and len(word) < 3
            return is_initial or is_ordinal or word.lower() in abbreviations

        is_abbreviated = np.array([is_abbreviation(forms.values[form]) for form in forms_before.tolist()], bool)
        breaks[stops] = np.where(is_abbreviated[form_of_stop], _scan.PUNCTUATION, _scan.SENTENCE)


def _note_too_long(lengths: Array, passage_tokens: Array, ids: Sequence[str]) -> None:
    too_long = np.flatnonzero(lengths > MAX_TOKEN_BYTES)
    for passage in np.unique(np.searchsorted(passage_tokens, too_long, "right") - 1):
        note(too_long_note(ids[passage]))


def too_long_note(document: str) -> str:
    """Return the note for a document with a token that is too long to store."""
    return (
        f"{document} holds a run of over {MAX_TOKEN_BYTES:,} bytes with no space. "
        "Its text is kept, but it is not counted as a word."
    )
