"""Making one string of the spellings that a reader sees as one word.

`tidy` gives the form to show, and `fold` the key to compare by. Both work on many words at once when the
words are joined by zero bytes.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import compress, count
from operator import not_

from firth._base._errors import InputError

APOSTROPHES = "'’‘ʼ＇´`"
HYPHENS = "-‐‑¬⸗"

_LINE_END_HYPHEN = f"[{HYPHENS}\u00ad][^\\S\n]*\n\\s*"
# Soft hyphens, direction marks, word joiners and variation selectors; the Arabic stretching line; and
# the vowel signs of Arabic and Hebrew, which are mostly left out.
_OPTIONAL = (
    "[\u00ad\u034f\u061c\u180b-\u180f\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0100-\U000e01ef\u0640\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"
)
# An acute accent on a Cyrillic letter. The accent comes first in the pattern, which makes the search quick.
_CYRILLIC_STRESS = "\u0301(?<=[\u0400-\u04ff]\u0301)"
# By language, letters that writers use in place of others.
_INTERCHANGEABLE = {
    "ar": {"أ": "ا", "إ": "ا", "آ": "ا", "ٱ": "ا"},
    "fa": {"ي": "ی", "ك": "ک"},
    "ro": {"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
    "ru": {"ё": "е", "Ё": "Е"},
}


def language_code(language: str) -> str:
    """Return the bare code of a language, such as `pt` for `pt-BR`."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", str(language).strip().lower())
    if not match:
        raise InputError(f"The language must be a code such as en, de or zh, not {language!r}.")
    return match[1]


def tidy(text: str, language: str, *, keep_case: bool = False) -> str:
    """Return the text as it is fit to show: in NFKC and lower case, with one kind of apostrophe.

    Hyphens at the ends of lines are taken out, and so are the marks that writers may or may not put in.
    """
    if "\n" in text:
        text = re.sub(_LINE_END_HYPHEN, "", text)
    if not text.isascii():
        for apostrophe in APOSTROPHES[1:-1]:  # The first and the last are ASCII.
            text = text.replace(apostrophe, "'")
        text = re.sub(_OPTIONAL, "", unicodedata.normalize("NFKC", text))
        text = re.sub(_CYRILLIC_STRESS, "", unicodedata.normalize("NFC", text))
    text = text.replace("`", "'")
    if keep_case:
        return text
    if language in ("tr", "az"):
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def fold(text: str, language: str, *, keep_case: bool = False) -> str:
    """Return the key to compare the text by: `tidy`'s result, with case and interchangeable letters folded away."""
    text = tidy(text, language, keep_case=keep_case)
    if text.isascii():
        return text
    # Joiners change how a word is drawn, but not which word it is.
    for variant, usual in {"\u200c": "", "\u200d": "", **_INTERCHANGEABLE.get(language, {})}.items():
        text = text.replace(variant, usual)
    if not keep_case:
        text = text.casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", text)


def change_all(change: Callable[..., str], words: Iterable[str], language: str, keep_case: bool = False) -> list[str]:
    """Return every word as `change`, which is `tidy` or `fold`, makes it.

    It is called only twice: for the ASCII words, which are the most and need far less work, and for the rest.
    """

    def change_together(batch: Iterable[str]) -> list[str]:
        return change("\0".join(batch), language, keep_case=keep_case).split("\0")

    words = list(words)
    if not words:
        return []
    other_words = {place: words[place] for place in _places_beyond_ascii(words)}
    for place in other_words:
        words[place] = ""
    changed = change_together(words)
    for place, word in zip(other_words, change_together(other_words.values()), strict=False):
        changed[place] = word
    return changed


def _places_beyond_ascii(words: list[str]) -> Iterable[int]:
    """Return the places of the words that are not ASCII, with no Python loop over a whole vocabulary."""
    are_ascii = map(str.isascii, words)
    return compress(count(), map(not_, are_ascii))
