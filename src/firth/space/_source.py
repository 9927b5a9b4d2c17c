"""What a space asks of the text that it was counted from."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from firth._base._errors import InputError
from firth.space._step import Step


@dataclass(frozen=True)
class Quotation:
    """A line of `text`, and the `id` of the document that it is from."""

    id: str
    text: str


class Source(Protocol):
    """The text behind a space. It is a corpus (`contexts._source.CorpusSource`) or `NoText`."""

    language: str

    def keys(self, item: str) -> list[str]:
        """Return the keys that a typed item may have, likeliest first."""

    def why_absent(self, item: str) -> str:
        """Return why an item has no row, in a few words."""

    def quote(self, item: str, context: str, slot: str, *, is_counted: bool) -> Quotation | None:
        """Return a line where the item has the context, in any slot if none is named, or None if there is none.

        `is_counted` says that the counts show there to be such a line.
        """

    def warn_if_stale(self) -> None:
        """Say, once, if the text has changed since it was counted."""

    def recipe(self, steps: Sequence[Step], measure: str) -> Any:
        """Return the `Recipe` that counts this way and then takes these steps."""


@dataclass
class NoText:
    """The source of counts or vectors that came from outside. Their keys are their labels."""

    language: str = "en"

    def keys(self, item: str) -> list[str]:
        """Return the item as typed, then trimmed, in each Unicode form, with underscores for spaces, in lower case."""
        trimmed = item.strip()
        spellings = [item, trimmed, unicodedata.normalize("NFC", trimmed), unicodedata.normalize("NFD", trimmed)]
        spellings += [spelling.replace(" ", "_") for spelling in spellings]
        spellings += [spelling.lower() for spelling in spellings]
        return list(dict.fromkeys(spellings))

    def why_absent(self, item: str) -> str:
        """Return `absent`, since nothing more is known."""
        return "absent"

    def quote(self, item: str, context: str, slot: str, *, is_counted: bool) -> Quotation | None:
        """Return None, since there is nothing to quote."""
        return None

    def warn_if_stale(self) -> None:
        """Say nothing, since there is no text to change."""

    def recipe(self, steps: Sequence[Step], measure: str) -> Any:
        """Refuse, since no recipe could make this space again."""
        raise InputError("This space was not counted from the store's text, so it has no recipe.")
