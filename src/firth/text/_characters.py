"""Sorting Unicode's characters into the few kinds that the tokeniser's rules, in `_scan`, tell apart."""

import unicodedata
from collections.abc import Callable
from functools import cache

from firth.text import _scan as kinds
from firth.text._fold import APOSTROPHES, HYPHENS

# Here an apostrophe stands between two words (l'eau), or between a name and its ending (İzmir'de).
_SPLIT_AT_APOSTROPHES = {"ca", "fr", "it", "oc", "tr", "az"}

_LISTED = {
    character: kind
    for characters, kind in [
        ("\n\x85\u2028", kinds.NEWLINE),
        ("\f\u2029", kinds.PAGE),
        ("\u200b", kinds.BLANK),
        ("\u200d", kinds.JOINER),
        ("\u00ad", kinds.SOFT_HYPHEN),
        (APOSTROPHES, kinds.APOSTROPHE),
        (HYPHENS, kinds.HYPHEN),
        ("_", kinds.UNDERSCORE),
        (",٫٬", kinds.COMMA),
        (".", kinds.PERIOD),
        ("!?…‼⁇⁈⁉\u037e։؟۔።᠃", kinds.TERMINAL),
        ("。！？｡।॥။។", kinds.WIDE_TERMINAL),
        ("₀₁₂₃₄₅₆₇₈₉", kinds.DIGIT),
        ("\u0640", kinds.MARK),
    ]
    for character in characters
}
# The first of these that matches a character gives its kind.
_BY_PROPERTY = [
    (r"[\p{Word_Break=Extend}--\p{Cf}]", kinds.MARK),
    (r"[\U000e0020-\U000e007f]", kinds.MARK),
    (r"\p{Regional_Indicator}", kinds.FLAG),
    (r"[\p{Emoji_Presentation}[\p{Extended_Pictographic}--[\x00-\u25ff]]]", kinds.EMOJI),
    (r"[\p{Word_Break=Katakana}&&\p{L}]", kinds.KATAKANA),
    (r"[[\p{Han}\p{Hiragana}\p{Ideographic}\p{Line_Break=Complex_Context}]--[\p{P}\p{Nd}]]", kinds.SINGLE),
    (r"\p{No}", kinds.SINGLE),
    (r"\p{Nd}", kinds.DIGIT),
    (r"\p{Ll}", kinds.LOWER),
    (r"[\p{Lu}\p{Lt}]", kinds.UPPER),
    # Editions of old texts keep rare letters in the private-use area.
    (r"[\p{L}\p{Nl}\p{Co}]", kinds.CASELESS),
    (r"\p{Cf}", kinds.INVISIBLE),
]


@cache
def kind_of(character: str) -> int:
    """Return a character's kind, whatever the language."""
    if character in _LISTED:
        return _LISTED[character]
    if character.isspace() or unicodedata.category(character) == "Cc":
        return kinds.BLANK
    if character.isascii():  # These need no tables of properties, which are slow to load.
        if character.isalpha():
            return kinds.LOWER if character.islower() else kinds.UPPER
        return kinds.DIGIT if character.isdigit() else kinds.OTHER
    return next((kind for matches, kind in _property_tests() if matches(character)), kinds.OTHER)


@cache
def _property_tests() -> list[tuple[Callable[[str], object], int]]:
    import regex

    return [(regex.compile(test, regex.V1).match, kind) for test, kind in _BY_PROPERTY]


def is_unspaced(character: str) -> bool:
    """Return whether this is a letter of a script that puts no spaces between words."""
    return not character.isascii() and character.isalpha() and kind_of(character) == kinds.SINGLE


class CharacterKinds(dict[int, int]):
    """A map from code points to their kinds in one language, which fills itself as it is asked.

    In `pretokenised` text only white space parts tokens, so every visible character counts as a letter.
    """

    def __init__(self, language: str, *, pretokenised: bool) -> None:
        self._language = language
        self._pretokenised = pretokenised

    def __missing__(self, code: int) -> int:
        kind = kind_of(chr(code))
        if self._pretokenised and kind not in (kinds.BLANK, kinds.NEWLINE, kinds.PAGE, kinds.INVISIBLE):
            kind = kinds.CASELESS
        elif kind == kinds.APOSTROPHE and self._language in _SPLIT_AT_APOSTROPHES:
            kind = kinds.OTHER
        self[code] = kind
        return kind
