"""What a space asks of the text that it was counted from."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from firth._base._errors import InputError
from firth.space._step import Step


@dataclass(frozen=True)
class Quotation:
    id: str
    text: str


class Source(Protocol):
    language: str

    def keys(self, item: str) -> list[str]:
        """The keys that a typed item may have, likeliest first."""

    def why_absent(self, item: str) -> str:
        """Why an item has no row, in a few words."""

    def quote(self, item: str, context: str, slot: str, *, is_counted: bool) -> Quotation | None:
        """A line where the item has the context, in any slot if none is named. The counts show one if `is_counted`."""

    def warn_if_stale(self) -> None:
        """Say, once, if the text has changed since it was counted."""

    def recipe(self, steps: Sequence[Step], measure: str) -> Any:
        """The recipe that counts this way and then takes these steps."""


@dataclass
class NoText:
    """The source of counts or vectors that came from outside. Their keys are their labels."""

    language: str = "en"

    def keys(self, item: str) -> list[str]:
        typed = item.strip()
        spellings = [item, typed, *(unicodedata.normalize(form, typed) for form in ("NFC", "NFD"))]
        spellings += [spelling.replace(" ", "_") for spelling in spellings]
        return list(dict.fromkeys([*spellings, *map(str.lower, spellings)]))

    def why_absent(self, item: str) -> str:
        return "absent"

    def quote(self, item: str, context: str, slot: str, *, is_counted: bool) -> Quotation | None:
        return None

    def warn_if_stale(self) -> None:
        """Nothing here follows a text."""

    def recipe(self, steps: Sequence[Step], measure: str) -> Any:
        raise InputError("This space was not counted from the store's text, so it has no recipe.")
