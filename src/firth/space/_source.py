"""What a space asks of the text that it was counted from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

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

    def quote(self, item: str, context: str, *, is_counted: bool) -> Quotation | None:
        """A line where the item has the context. `is_counted` says that the counts show there was one."""

    def warn_if_stale(self) -> None:
        """Say, once, if the text has changed since it was counted."""

    def recipe(self, steps: Sequence[Step]) -> Any:
        """The recipe that counts this way and then takes these steps."""
