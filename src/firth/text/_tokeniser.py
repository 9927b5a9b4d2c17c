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
    """How a store's text is cut up. The method `custom` means that a function from Python did it."""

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
        """The words of a short text, each with the break before it. Nothing is compiled."""
        if self.method == "segmenter":
            from firth.text._annotators import segmenter

            words = segmenter(self.language)(query).forms
            return [(word, _scan.PUNCTUATION) for word in words if self.holds_word(word)]
        return self._scan(query)

    def words_of_all(self, queries: Sequence[str]) -> list[list[str]]:
        """The words that `split` gives, but compiled."""
        if self.method == "segmenter":
            return [[word for word, _ in self.split(query)] for query in queries]
        tokens = self.tokenise([query.encode(errors="replace") for query in queries], ["A query"] * len(queries))
        words = list(map(tokens.forms.values.__getitem__, tokens.forms.ids.tolist()))
        return [words[start:end] for start, end in pairwise(tokens.passage_tokens.tolist())]

    def holds_word(self, text: str) -> bool:
        return any(self._character_kinds[ord(character)] <= _scan.FLAG for character in text)

    def _scan(self, query: str) -> list[tuple[str, int]]:
        text = query.encode(errors="replace")
        starts, ends, breaks = ([0] * len(text) for _ in range(3))
        count = _scan.scan(
            text, [0, len(text)], self._character_kinds, self.rejoin_hyphens, starts, ends, breaks, [0, 0]
        )
        return [
            (
                text[starts[i] : ends[i]].decode(),
                _scan.SENTENCE if breaks[i] == _scan.FULL_STOP else breaks[i],
            )
            for i in range(count)
        ]

    def tokenise(self, passages: Sequence[bytes], ids: Sequence[str]) -> Tokens:
        """Cut up many passages of UTF-8 at once. `ids` name their documents in notes."""
        from firth.text import _kernels

        text = np.frombuffer(b"".join(passages), np.uint8)
        bounds = offsets_of(list(map(len, passages)))
        # Room for a token at every byte: pages that are never touched cost nothing.
        starts, ends = np.empty(len(text), np.uint32), np.empty(len(text), np.uint32)
        breaks, firsts = np.empty(len(text), np.uint8), np.empty_like(bounds)
        count = _kernels.scan(text, bounds, self._table(text), self.rejoin_hyphens, starts, ends, breaks, firsts)
        starts, ends, breaks = starts[:count], ends[:count], breaks[:count]
        lengths = ends - starts
        if count and lengths.max() > MAX_TOKEN_BYTES:
            too_long = np.flatnonzero(lengths > MAX_TOKEN_BYTES)
            for passage in np.unique(np.searchsorted(firsts, too_long, "right") - 1):
                note(too_long_note(ids[passage]))
            kept = np.flatnonzero(lengths <= MAX_TOKEN_BYTES)
            breaks = carry_breaks(np.where(breaks == _scan.FULL_STOP, _scan.SENTENCE, breaks), kept)
            starts, ends, lengths, firsts = (
                starts[kept],
                ends[kept],
                lengths[kept],
                np.searchsorted(kept, firsts),
            )
        forms = Layer.of_spans(text, starts, ends)
        self._settle_full_stops(forms, breaks)
        return Tokens(text, bounds, firsts, forms, starts, lengths.astype(np.uint16), breaks)

    def _table(self, text: Array) -> Array:
        """The kinds of just the characters in `text`, since looking up all of Unicode takes seconds."""
        from firth.text import _kernels

        table = np.zeros(0x110000, np.uint8)
        table[:0x80] = 1
        _kernels.mark_code_points(text, table)
        codes = np.flatnonzero(table)
        table[codes] = [self._character_kinds[code] for code in codes.tolist()]
        return table

    def _settle_full_stops(self, forms: Layer, breaks: Array) -> None:
        stops = np.flatnonzero(breaks == _scan.FULL_STOP)
        before, which = np.unique(forms.ids[stops - 1], return_inverse=True)
        listed = set(_ABBREVIATIONS.get(self.language, "").split())

        def is_abbreviation(word: str) -> bool:
            is_initial = len(word) == 1 and word.lower() != word.upper()
            is_ordinal = self.language in ("de", "tr") and word.isdigit() and len(word) < 3
            return is_initial or is_ordinal or word.lower() in listed

        abbreviated = np.array([is_abbreviation(forms.values[form]) for form in before.tolist()], bool)
        breaks[stops] = np.where(abbreviated[which], _scan.PUNCTUATION, _scan.SENTENCE)


def too_long_note(document: str) -> str:
    return (
        f"{document} holds a run of over {MAX_TOKEN_BYTES:,} bytes with no space. "
        "Its text is kept, but it is not counted as a word."
    )
